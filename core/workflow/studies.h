#pragma once

#include "workflow/compare.h"
#include "workflow/explain.h"
#include "workflow/tune.h"
#include "workflow/workbench.h"

namespace kiln {

/// Compares, tunes and explains the active project as the workbench's job, and keeps each
/// project's latest results.
class Studies : public QObject {
    Q_OBJECT
public:
    template <class Value>
    struct Kept {
        /// Null until there is anything.
        std::shared_ptr<const Value> value;
        /// What was measured, for a report.
        std::shared_ptr<const RunRecord> subject;
        std::uint64_t revision = 0;
        bool underWay = false;
    };

    struct Results {
        Kept<Study> comparison;
        Kept<Study> tuning;
        Kept<Outcome<Explanation>> explanation;
    };

    explicit Studies(Workbench& bench);

    /// The selected device goes before those of the request.
    void compare(const CompareRequest& request);
    void tune(const TuneRequest& request);
    void explain(Caches caches);

    [[nodiscard]] const Results& results() { return m_results[m_bench.projectFile()]; }
    template <class Value>
    [[nodiscard]] bool isStale(const Kept<Value>& kept) const {
        return kept.revision != m_bench.revision() &&
               (kept.revision < m_bench.lastEdit() || !isAsItStands(kept.subject.get()));
    }

Q_SIGNALS:
    void changed();
    void comparisonRequested();

private:
    /// Files that are not open may have changed while another project was active.
    [[nodiscard]] bool isAsItStands(const RunRecord* subject) const;
    /// `work` gets the job, and a function that shows results so far.
    template <class Value, class Work>
    void start(Kept<Value> Results::* place, const Work& work);

    Workbench& m_bench;
    std::map<std::filesystem::path, Results> m_results;
};

} // namespace kiln
