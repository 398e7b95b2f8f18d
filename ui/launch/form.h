#pragma once

#include "workflow/setup.h"

#include <QStringList>

#include <set>

// The form as values: a list of rows made from a project, each knowing how to write itself back.
namespace kiln {

using ProjectEdit = std::function<void(Project&)>;

struct FormAction {
    QString text;
    ProjectEdit apply;
};

struct FormRow {
    enum class Kind : std::uint8_t {
        Section,
        /// Starts a card: a step, a buffer, an expectation or a queue.
        Heading,
        /// Every key that is typed takes effect.
        Text,
        /// Takes effect when it is left, because half a name would rename things on the way.
        Name,
        Choice,
        Check,
        File,
    };

    Kind kind = Kind::Text;
    FieldPath path;
    QString label;
    /// The text or the choice. A check has "1" or nothing.
    QString value;
    std::function<void(Project&, const QString&)> write;
    QStringList choices;
    QString placeholder;
    /// Shown dimly at the right: what an expression comes to, or a type.
    QString hint;
    /// Shown dimly below, unless a problem takes its place.
    QString note;
    QString tip;
    std::vector<FormAction> actions;
    /// The name under which further rows fold out, if there are any.
    QString more;
    /// The buffer that a data file fills if it is dropped or chosen here.
    std::string buffer;
    int depth = 0;
    bool guessed = false;
    std::optional<Severity> problem;
};

/// `project` may be ahead of `setup` by the latest edits. `unfolded` names the cards that show all.
[[nodiscard]] std::vector<FormRow> buildForm(const Project& project, const Setup& setup,
                                             const Diagnostics& problems,
                                             const std::set<QString>& unfolded);

/// The row that stands for a field: its own, one inside it, or else the nearest around it.
[[nodiscard]] FormRow* rowFor(std::vector<FormRow>& rows, const FieldPath& field);

} // namespace kiln
