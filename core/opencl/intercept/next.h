#pragma once

#include <CL/cl_icd.h>

#include <array>
#include <string>

namespace kiln::intercept {

/// The layer or the driver below this one. The layer's own calls go straight there.
inline cl_icd_dispatch next{};

/// Zero if the query fails.
template <class Value, class Query, class Object>
[[nodiscard]] Value infoOf(Query query, Object object, cl_uint which) {
    Value value{};
    query(object, which, sizeof(std::array<Value, 1>), static_cast<void*>(&value), nullptr);
    return value;
}

template <class Query, class Object>
[[nodiscard]] std::string textOf(Query query, Object object, cl_uint which) {
    std::size_t size = 0;
    query(object, which, 0, nullptr, &size);
    std::string text(size, '\0');
    query(object, which, size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

} // namespace kiln::intercept
