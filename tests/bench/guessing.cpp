#include "bench/bench.h"
#include "support/scratch.h"

#include <fmt/core.h>

namespace kiln::bench {

void guessing() {
    for (const char* corpus : {"developed-on", "held-out"}) {
        const test::Finished finished =
            test::execute(KILN_PYTHON, {KILN_SOURCE_DIR "/tests/bench/guesses.py", KILN_CLI,
                                        std::filesystem::path(KILN_FETCHED) / corpus});
        fmt::print(" {}\n{}{}", corpus, finished.output, finished.errors);
    }
}

} // namespace kiln::bench
