#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace kiln {

/// Chooses which configurations to try when there is no time for all.
///
/// It starts with a few at random. From then on it fits a Gaussian process to the ranks of the
/// times so far, and takes the configurations that could be best by a hopeful estimate. Ranks,
/// because a few very slow configurations would otherwise hide the differences among the fast.
class Search {
public:
    /// For each axis, the position of a value.
    using Point = std::vector<std::size_t>;

    Search(std::vector<Point> points, std::size_t budget, std::uint64_t seed);

    /// The numbers of up to `count` points that have not been given before; none once the budget is
    /// spent. If that covers all, they come in order.
    [[nodiscard]] std::vector<std::size_t> next(std::size_t count);
    /// Without a time, the configuration failed. It counts against the budget, given or not.
    void learn(std::size_t point, std::optional<double> time);

private:
    [[nodiscard]] double likeness(std::size_t one, std::size_t other) const;
    [[nodiscard]] std::vector<std::size_t> promising(std::size_t count);
    [[nodiscard]] std::vector<std::size_t> shortlist(std::size_t best);
    void take(std::size_t point);

    std::vector<Point> m_points;
    std::vector<std::size_t> m_lengths;
    std::size_t m_budget;
    /// All points, shuffled.
    std::vector<std::size_t> m_order;
    std::vector<bool> m_taken;
    std::size_t m_takenCount = 0;
    std::vector<std::pair<double, std::size_t>> m_known;
};

} // namespace kiln
