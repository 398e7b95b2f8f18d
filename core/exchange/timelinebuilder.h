#pragma once

#include "plan/event.h"

#include <unordered_map>

// For this layer's sources only.
namespace kiln {

/// Makes a timeline whose events share what they have in common, which keeps millions of them
/// small.
class TimelineBuilder {
public:
    explicit TimelineBuilder(Timeline& timeline) : m_timeline(timeline) {}

    /// `key` is any bytes that tell it from all others. `make` is called for a key that is new.
    template <class Make>
    std::uint32_t addCall(const std::string& key, Make make, Nanoseconds start, Nanoseconds end) {
        m_timeline.host.push_back({shared(m_works, key, make), start, end});
        return m_timeline.host.size() - 1;
    }
    template <class Make>
    Event& addEvent(const std::string& key, Make make) {
        return m_timeline.events.emplace_back(Event{shared(m_activities, key, make)});
    }

    /// Has the first moment be 0.
    void startAtZero();

private:
    template <class Value, class Make>
    static const std::shared_ptr<const Value>&
    shared(std::unordered_map<std::string, std::shared_ptr<const Value>>& known,
           const std::string& key, Make make) {
        auto found = known.find(key);
        if (found == known.end())
            found = known.emplace(key, std::make_shared<const Value>(make())).first;
        return found->second;
    }

    Timeline& m_timeline;
    std::unordered_map<std::string, std::shared_ptr<const HostWork>> m_works;
    std::unordered_map<std::string, std::shared_ptr<const Activity>> m_activities;
};

/// Appends the bytes of numbers to a key.
template <class... Numbers>
const std::string& extendKey(std::string& key, const Numbers&... numbers) {
    (key.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return key;
}

/// By the name of an OpenCL function.
[[nodiscard]] HostActivity activityOfCall(std::string_view name);

} // namespace kiln
