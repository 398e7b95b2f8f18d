#pragma once

#include "data/number.h"
#include "plan/event.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>

// One object of a Chrome trace, whatever types its writer has chosen. For this layer's sources
// only.
namespace kiln {

using JsonValue = simdjson::dom::element;

/// `otherwise` where the value is of another type.
template <class Value>
Value valueOr(JsonValue json, Value otherwise) {
    Value value{};
    return json.get(value) == simdjson::SUCCESS ? value : otherwise;
}

inline std::string_view textIn(JsonValue json) {
    return valueOr<std::string_view>(json, "");
}

/// Some writers put numbers in strings.
inline double numberIn(JsonValue json) {
    return json.is_string() ? toDouble(parseNumber(textIn(json)).value_or(double{NAN}))
                            : valueOr<double>(json, NAN);
}

inline std::uint64_t wholeIn(JsonValue json, std::uint64_t otherwise) {
    constexpr double largest = 0x1p63;
    const double number = json.is_uint64() ? NAN : numberIn(json);
    return valueOr(json, number >= 0 && number < largest ? static_cast<std::uint64_t>(number)
                                                         : otherwise);
}

template <class Visit>
void forEachIn(const std::optional<JsonValue>& json, Visit visit) {
    if (simdjson::dom::array list; json && json->get(list) == simdjson::SUCCESS)
        std::for_each(list.begin(), list.end(), visit);
}

/// A process's or a thread's: a number or a text.
struct TraceId {
    double number = 0;
    std::string text;
    auto operator<=>(const TraceId&) const = default;

    void read(JsonValue json) {
        const double value = numberIn(json);
        number = std::isfinite(value) ? value : 0;
        text = std::isfinite(value) ? "" : textIn(json);
    }
    [[nodiscard]] std::string name() const {
        return text.empty() ? fmt::format("{}", number) : text;
    }
};

using TrackId = std::pair<TraceId, TraceId>;

/// One item of the list. Its texts last until the next is read.
struct TraceItem {
    std::string_view phase;
    std::string_view name;
    std::string_view category;
    TrackId track;
    double start = NAN;
    double duration = 0;
    std::uint32_t link = noIndex;

    std::optional<simdjson::dom::object> arguments;
    double queued = NAN;
    double submit = NAN;
    std::uint64_t bytes = 0;
    std::uint32_t program = noIndex;
    std::string_view activity;
    bool trusted = true;
    std::optional<JsonValue> global;
    std::optional<JsonValue> local;
    std::optional<JsonValue> offset;
    std::optional<JsonValue> after;

    explicit TraceItem(simdjson::dom::object object) {
        for (const auto [key, value] : object) {
            if (key == "ph")
                phase = textIn(value);
            else if (key == "name")
                name = textIn(value);
            else if (key == "cat")
                category = textIn(value);
            else if (key == "pid")
                track.first.read(value);
            else if (key == "tid")
                track.second.read(value);
            else if (key == "ts")
                start = numberIn(value);
            else if (key == "dur")
                duration = numberIn(value);
            else if (key == "bind_id")
                link = wholeIn(value, noIndex);
            else if (key == "args" && value.is_object())
                readArguments(arguments.emplace(value.get_object().value_unsafe()));
        }
    }

    void readArguments(simdjson::dom::object object) {
        for (const auto [key, value] : object) {
            if (key == "queued_us")
                queued = numberIn(value);
            else if (key == "submit_us")
                submit = numberIn(value);
            else if (key == "bytes")
                bytes = wholeIn(value, 0);
            else if (key == "activity")
                activity = textIn(value);
            else if (key == "program")
                program = wholeIn(value, noIndex);
            else if (key == "id")
                link = wholeIn(value, link);
            else if (key == "trusted")
                trusted = valueOr(value, true);
            else if (key == "global")
                global = value;
            else if (key == "local")
                local = value;
            else if (key == "offset")
                offset = value;
            else if (key == "after")
                after = value;
        }
    }

    [[nodiscard]] std::optional<JsonValue> argument(std::string_view key) const {
        JsonValue value;
        return arguments && (*arguments)[key].get(value) == simdjson::SUCCESS ? std::optional(value)
                                                                              : std::nullopt;
    }
    [[nodiscard]] std::string textOf(std::string_view key) const {
        const auto value = argument(key);
        return std::string(value ? textIn(*value) : "");
    }
};

} // namespace kiln
