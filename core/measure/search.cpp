#include "measure/search.h"

#include "data/fill.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kiln {
namespace {

/// These bound the work of a choice: the fit is to the best points so far, and it judges so many.
constexpr std::size_t mostFitted = 160;
constexpr std::size_t mostJudged = 1500;
/// How much of a rank is noise, and how many standard deviations to hope for.
constexpr double noiseVariance = 0.02;
constexpr double hope = 1.0;

} // namespace

Search::Search(std::vector<Point> points, std::size_t budget, std::uint64_t seed)
    : m_points(std::move(points)),
      m_budget(std::min(budget, m_points.size())),
      m_order(m_points.size()),
      m_taken(m_points.size()) {
    std::iota(m_order.begin(), m_order.end(), 0);
    if (m_budget < m_points.size())
        std::ranges::sort(m_order, {},
                          [seed](std::size_t point) { return randomBits(seed, point); });
    for (const Point& point : m_points) {
        m_lengths.resize(point.size(), 1);
        std::ranges::transform(
            point, m_lengths, m_lengths.begin(),
            [](std::size_t at, std::size_t length) { return std::max(length, at + 1); });
    }
}

void Search::take(std::size_t point) {
    m_takenCount += m_taken[point] ? 0 : 1;
    m_taken[point] = true;
}

void Search::learn(std::size_t point, std::optional<double> time) {
    take(point);
    m_known.emplace_back(time.value_or(INFINITY), point);
}

std::vector<std::size_t> Search::next(std::size_t count) {
    count = std::min(count, m_budget - std::min(m_budget, m_takenCount));
    std::vector<std::size_t> chosen;
    if (m_budget < m_points.size() &&
        m_known.size() >= std::clamp<std::size_t>(m_budget / 4, 3, 12))
        chosen = promising(count);
    std::ranges::for_each(chosen, [this](std::size_t point) { take(point); });
    for (auto point = m_order.begin(); chosen.size() < count; ++point) {
        if (!m_taken[*point])
            take(chosen.emplace_back(*point));
    }
    return chosen;
}

double Search::likeness(std::size_t one, std::size_t other) const {
    double distance = 0;
    for (std::size_t axis = 0; axis < m_lengths.size(); ++axis)
        distance += std::abs(static_cast<double>(m_points[one][axis]) -
                             static_cast<double>(m_points[other][axis])) /
                    static_cast<double>(m_lengths[axis]);
    return std::exp(-distance);
}

/// The untried points nearest to the best, and as many from anywhere.
std::vector<std::size_t> Search::shortlist(std::size_t best) {
    std::vector<std::size_t> open = m_order;
    std::erase_if(open, [this](std::size_t point) { return m_taken[point]; });
    if (open.size() > mostJudged) {
        std::ranges::nth_element(open.begin() + mostJudged / 2, open.begin() + mostJudged,
                                 open.end(), std::greater(),
                                 [&](std::size_t point) { return likeness(point, best); });
        open.resize(mostJudged);
    }
    return open;
}

// Conditions the process on one point after another, which is a Cholesky factorisation by columns.
// A chosen point is conditioned on too, at its expected rank, so that a batch spreads out.
std::vector<std::size_t> Search::promising(std::size_t count) {
    std::ranges::sort(m_known);
    const std::size_t fitted = std::min(mostFitted, m_known.size());
    std::vector<std::size_t> points(fitted);
    std::ranges::transform(m_known.begin(), m_known.begin() + fitted, points.begin(),
                           &std::pair<double, std::size_t>::second);
    std::ranges::copy(shortlist(points.front()), std::back_inserter(points));

    std::vector<double> means(points.size());
    std::vector<double> variances(points.size(), 1);
    std::vector<std::vector<double>> columns;
    const auto condition = [&](std::size_t at, double value) {
        std::vector<double> column(points.size());
        std::ranges::transform(points, column.begin(),
                               [&](std::size_t point) { return likeness(point, points[at]); });
        for (const std::vector<double>& earlier : columns)
            std::ranges::transform(
                column, earlier, column.begin(),
                [weight = earlier[at]](double own, double part) { return own - weight * part; });
        const double scale = 1 / std::sqrt(variances[at] + noiseVariance);
        const double surprise = (value - means[at]) * scale;
        for (std::size_t index = 0; index < points.size(); ++index) {
            column[index] *= scale;
            means[index] += column[index] * surprise;
            variances[index] = std::max(0.0, variances[index] - column[index] * column[index]);
        }
        columns.push_back(std::move(column));
    };
    // Even ranks from -√3 to √3 have a variance of 1. All failures rank last.
    for (std::size_t rank = 0; rank < fitted; ++rank)
        condition(rank, std::numbers::sqrt3 *
                            (std::isinf(m_known[rank].first) ? 1 : (2.0 * rank + 1) / fitted - 1));

    std::vector<std::size_t> open(points.size() - fitted);
    std::iota(open.begin(), open.end(), fitted);
    std::vector<std::size_t> chosen;
    while (chosen.size() < count && !open.empty()) {
        const auto best = std::ranges::min_element(
            open, {}, [&](std::size_t at) { return means[at] - hope * std::sqrt(variances[at]); });
        chosen.push_back(points[*best]);
        condition(*best, means[*best]);
        open.erase(best);
    }
    return chosen;
}

} // namespace kiln
