#include "bench/bench.h"
#include "data/compare.h"
#include "data/fill.h"
#include "data/summary.h"
#include "data/text.h"
#include "support/scratch.h"

#include <algorithm>

namespace kiln::bench {

/// The loops that a worker runs over a buffer of 256 MiB, beside NumPy's.
void arrays() {
    constexpr std::size_t count = std::size_t{1} << 26;
    const std::vector<std::string> numpy = split(
        test::execute(KILN_PYTHON, {KILN_PEERS, "arrays", std::to_string(count)}).output, "\n");
    const DataType type = DataType::of({Scalar::Float});
    Bytes values(count * type.size);
    Bytes nearly(values.size());
    fillRandom(values, {}, RandomReals{0, 1, 1});
    fillRandom(nearly, {}, RandomReals{0, 1.000001, 1});
    const Tolerances tolerances{defaultTolerance(Scalar::Float)};

    auto next = [&, job = std::size_t{0}](const std::string& what,
                                          const std::function<void()>& work) mutable {
        Samples samples(5);
        std::ranges::generate(samples, [&] { return timeOf(work); });
        const Samples peer{std::stod(numpy.at(job++))};
        report("NumPy: " + what, peer);
        report("Kiln: " + what, samples, peer);
    };
    next("verify", [&] { std::ignore = Comparer{type, nearly, values, tolerances}.compareAll(); });
    next("summarise", [&] { std::ignore = summarize(type, values, Poisoned::Yes); });
    next("fill with random numbers", [&] { fillRandom(values, {}, RandomReals{0, 1, 2}); });
}

} // namespace kiln::bench
