#include "opencl/propertyvalue.h"

#include "data/text.h"
#include "data/units.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace kiln::decode {
namespace {

template <class T>
std::vector<T> arrayOf(ByteView answer) {
    std::vector<T> items(answer.size() / sizeof(T));
    std::copy_n(answer.begin(), items.size() * sizeof(T),
                reinterpret_cast<std::uint8_t*>(items.data()));
    return items;
}

std::uint64_t numberOf(ByteView answer) {
    if (answer.size() == sizeof(cl_uint))
        return arrayOf<cl_uint>(answer).front();
    return answer.size() == sizeof(cl_ulong) ? arrayOf<cl_ulong>(answer).front() : 0;
}

std::string stringOf(ByteView answer) {
    return std::string(trimmed(std::string(answer.begin(), std::ranges::find(answer, 0))));
}

std::string versionText(std::uint64_t packed) {
    return fmt::format("{}.{}.{}", CL_VERSION_MAJOR(packed), CL_VERSION_MINOR(packed),
                       CL_VERSION_PATCH(packed));
}

Decoded list(const std::vector<std::string>& items) {
    return {items, items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "))};
}

template <class Test>
Decoded matching(std::span<const Named> names, Test test) {
    std::vector<std::string> found;
    for (const Named& named : names) {
        if (test(named.value))
            found.emplace_back(named.name);
    }
    return list(found);
}

} // namespace

Decoded text(ByteView answer) {
    return {stringOf(answer), stringOf(answer)};
}

Decoded words(ByteView answer) {
    return list(split(stringOf(answer), " ;"));
}

Decoded versioned(ByteView answer) {
    std::vector<std::string> items;
    for (const cl_name_version& item : arrayOf<cl_name_version>(answer))
        items.push_back(std::string(item.name, strnlen(item.name, sizeof item.name)) + " " +
                        versionText(item.version));
    return list(items);
}

Decoded yesNo(ByteView answer) {
    return {numberOf(answer) != 0, numberOf(answer) != 0 ? "yes" : "no"};
}

Decoded count(ByteView answer) {
    return {numberOf(answer), formatCount(numberOf(answer))};
}

Decoded bytes(ByteView answer) {
    return {numberOf(answer), formatBytes(numberOf(answer))};
}

Decoded hex(ByteView answer) {
    return {numberOf(answer), fmt::format("{:#x}", numberOf(answer))};
}

Decoded version(ByteView answer) {
    return {numberOf(answer), versionText(numberOf(answer))};
}

Decoded extent(ByteView answer) {
    const auto stored = arrayOf<std::size_t>(answer);
    const std::vector<std::uint64_t> sizes(stored.begin(), stored.end());
    return {sizes, formatExtent(sizes)};
}

Decoder unit(const char* name) {
    return [name](ByteView answer) {
        return Decoded{numberOf(answer), fmt::format("{} {}", formatCount(numberOf(answer)), name)};
    };
}

Decoder flags(std::span<const Named> names) {
    return [names](ByteView answer) {
        return matching(names, [&](std::uint64_t bit) { return (numberOf(answer) & bit) != 0; });
    };
}

Decoder choice(std::span<const Named> names) {
    return [names](ByteView answer) {
        const std::string name =
            matching(names, [&](std::uint64_t value) { return value == numberOf(answer); }).text;
        return Decoded{name, name};
    };
}

Decoder choices(std::span<const Named> names) {
    return [names](ByteView answer) {
        const auto given = arrayOf<std::uintptr_t>(answer);
        return matching(names,
                        [&](std::uint64_t value) { return std::ranges::count(given, value) > 0; });
    };
}

} // namespace kiln::decode
