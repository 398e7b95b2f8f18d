#pragma once

#include "common/widgets.h"
#include "launch/form.h"

#include <QCheckBox>

namespace kiln {

class HintEdit;

/// Shows one row of the form, and stays while the row keeps its kind and its field.
class RowWidget : public QWidget {
    Q_OBJECT
public:
    explicit RowWidget(FormRow::Kind kind);

    [[nodiscard]] const FormRow& row() const { return m_row; }
    /// With `keepTyped`, a text that is being typed is left as it is.
    void present(const FormRow& row, bool unfolded, bool keepTyped);
    /// What is in the text field; empty if the row has none.
    [[nodiscard]] QString typed() const;
    [[nodiscard]] bool isTyping() const;
    /// Makes a name that is being typed take effect.
    void commit();

Q_SIGNALS:
    void edited(const QString& value);
    void actionChosen(const QString& text);
    void foldToggled();
    void browseRequested();
    void focused();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void createEditor(QHBoxLayout* line);
    void presentMenuAndNote(const FormRow& row);
    void showMenu();

    FormRow m_row;
    bool m_unfolded = false;
    Label* m_label = new Label;
    Label* m_hint = nullptr;
    Label* m_note = nullptr;
    HintEdit* m_edit = nullptr;
    QComboBox* m_choice = nullptr;
    QCheckBox* m_check = nullptr;
    QToolButton* m_menu = nullptr;
    QHBoxLayout* m_line;
};

} // namespace kiln
