#pragma once

#include "common/widgets.h"

#include <QAbstractTableModel>
#include <QTreeView>

namespace kiln {

/// Rows of text under a header, with columns as wide as their first rows need.
class TextTable : public QTreeView {
public:
    struct Contents {
        /// The first has the columns' names.
        std::vector<std::vector<std::string>> rows;
        /// For each column, `<` or `>`.
        std::string alignment;
        /// For rows after the first that stand out.
        std::map<std::size_t, QColor Colors::*> inks;
    };

    explicit TextTable(const QString& name);
    void setContents(Contents contents);

private:
    class Model;
    Model* m_model;
};

} // namespace kiln
