#pragma once

#include "common/lazypanel.h"
#include "common/selection.h"
#include "editor/codeeditor.h"
#include "workflow/generated.h"
#include "workflow/workbench.h"

namespace kiln {

/// What the driver makes of the program. The caret's line lights its code, and a click on code goes
/// to its line.
class GeneratedPanel : public LazyPanel {
public:
    GeneratedPanel(Workbench& bench, Selection& selection);
    ~GeneratedPanel() override;

    void setInSight(bool inSight) override;
    [[nodiscard]] bool isUpToDate() const override {
        return LazyPanel::isUpToDate() && m_line.isIdle();
    }

protected:
    void refresh() override;

private:
    void adopt(const Outcome<std::vector<Listing>>& listings);
    void showListing();
    void highlight();
    void revealSource();
    /// Null while there is none.
    [[nodiscard]] const Listing* listing() const;

    Workbench& m_bench;
    Selection& m_selection;
    Segments* m_kind;
    Label* m_note = new Label({}, &Colors::dim);
    CodeEditor* m_text = new CodeEditor(Syntax::Assembly);
    std::vector<Listing> m_listings;
    std::shared_ptr<const Setup> m_listed;
    bool m_revealing = false;
    /// Its own, so that a run never waits for a listing. Only the line's thread uses these two.
    std::shared_ptr<Worker> m_worker;
    DeviceAddress m_address;
    std::stop_source m_stop;
    NewestOnly m_line;
};

} // namespace kiln
