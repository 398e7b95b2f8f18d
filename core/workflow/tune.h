#pragma once

#include "project/space.h"
#include "worker/client/pool.h"
#include "workflow/candidates.h"

namespace kiln {

struct TuneRequest {
    /// Devices of one kind, over which the search is spread; and all that a project's queues may
    /// name.
    std::vector<Device> devices;
    std::vector<Device> inventory;
    /// How many configurations to try at most.
    std::size_t budget = mostConfigurations;
    /// Takes the results of earlier searches, for configurations in which nothing has changed
    /// since.
    bool resumes = false;
    Caches caches = Caches::Warm;
};

/// Searches the project's space. Only a configuration whose result is verified, and that passes
/// the bounds check, can win. It blocks.
[[nodiscard]] Study tune(const std::shared_ptr<const Setup>& setup, const TuneRequest& request,
                         WorkerPool& pool, const StudyControl& control);

/// The project with the values of one of a search's results.
[[nodiscard]] Project withConfiguration(Project project, const Study& study,
                                        const Measurement& result);

} // namespace kiln
