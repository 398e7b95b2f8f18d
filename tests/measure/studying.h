#pragma once

#include "support/ondevice.h"
#include "workflow/compare.h"
#include "workflow/tune.h"

namespace kiln::test {

/// Doubles `a` into `c`. `ROUNDS` only costs time; `MODE` 1 is wrong, 2 does not build, 3 crashes,
/// 4 never ends, and 5 is quick and right, but reads past the end.
constexpr std::string_view doubling = R"(#ifndef MODE
#define MODE 0
#endif
#if MODE == 2
#error not this one
#endif
__kernel void k(__global const int* a, __global int* c, int n, int rounds) {
    const int i = get_global_id(0);
    if (i >= n) return;
    volatile uint spent = MODE == 5 ? a[i + 1] : 0;
    for (int j = 0; j < (MODE == 0 ? rounds : 0) || (MODE == 4 && a[0] == 0); ++j) spent += j ^ (spent >> 3);
    if (MODE == 3) c[i + ((long)n << 34)] = 1;
    c[i] = 2 * a[i] + (MODE == 1 && i == 7) + (spent == 0xfffffff1);
}
__kernel void adding(__global const int* a, __global int* c) { c[get_global_id(0)] = a[get_global_id(0)] + a[get_global_id(0)]; }
__kernel void tripling(__global const int* a, __global int* c) { c[get_global_id(0)] = 3 * a[get_global_id(0)]; }
)";

/// With these further parameters, and `rest` at the top level.
inline std::string doublingProject(const std::string& parameters = "ROUNDS = 1",
                                   const std::string& rest = {}) {
    return rest + "\nparams = { N = 1024, " + parameters + R"( }
buffers = { a = { shape = ["N"], fill = { expr = "i" } }, c = { shape = ["N"] } }
steps = [{ kernel = "k", global = ["N"], args = { a = "a", c = "c", n = "N", rounds = "ROUNDS" } }]
)";
}

class Studying : public OnDevice {
protected:
    Study compare(const kiln::Setup& setup, const CompareRequest& wanted = {}) {
        CompareRequest request = wanted;
        request.devices.insert(request.devices.begin(), device());
        request.inventory = request.devices;
        request.budget = std::chrono::milliseconds(300);
        return kiln::compare(setup, request, pool(), {});
    }

    Study tune(const kiln::Setup& setup, TuneRequest request = {},
               const StudyControl& control = {}) {
        if (request.devices.empty())
            request.devices.push_back(device());
        request.inventory = request.devices;
        return kiln::tune(std::make_shared<const kiln::Setup>(setup), request, pool(), control);
    }

    static std::vector<Status> statusesOf(const Study& study) {
        std::vector<Status> statuses;
        std::ranges::transform(study.results, std::back_inserter(statuses), &Measurement::status);
        return statuses;
    }

    /// How many of the results of `later` have the very samples that `earlier` has for them.
    static std::ptrdiff_t keptOf(const Study& earlier, const Study& later) {
        return std::ranges::count_if(later.results, [&](const Measurement& result) {
            const auto old =
                std::ranges::find(earlier.results, result.position, &Measurement::position);
            return old != earlier.results.end() && old->timing && result.timing &&
                   old->timing->samples == result.timing->samples;
        });
    }
};

} // namespace kiln::test
