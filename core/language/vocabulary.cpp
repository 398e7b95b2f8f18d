#include "language/vocabulary.h"

#include "data/text.h"

#include <initializer_list>

namespace kiln::vocabulary {
namespace {

constexpr std::string_view scalars =
    "char uchar short ushort int uint long ulong half float double";
constexpr std::string_view widths = "- 2 3 4 8 16";
constexpr std::string_view roundings = "- _rte _rtz _rtp _rtn";

/// Every word made of one choice from each list; `-` stands for nothing.
std::string combinations(std::initializer_list<std::string_view> lists) {
    std::vector<std::string> words{""};
    for (const std::string_view list : lists) {
        std::vector<std::string> longer;
        for (const std::string& choice : split(list, " ")) {
            for (const std::string& word : words)
                longer.push_back(choice == "-" ? word : word + choice);
        }
        words = std::move(longer);
    }
    std::string text;
    for (const std::string& word : words)
        text.append(" ").append(word);
    return text;
}

} // namespace

std::string keywords() {
    return "break case const continue default do else enum extern for goto if inline restrict "
           "return sizeof static "
           "struct switch typedef union volatile while vec_step __attribute__";
}

std::string qualifiers() {
    return combinations(
        {"- __", "kernel global local constant private generic read_only write_only read_write"});
}

std::string types() {
    return "void bool signed unsigned size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t pipe "
           "cl_mem_fence_flags "
           "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t "
           "memory_order memory_scope" +
           combinations({scalars, widths}) +
           combinations({"atomic_", "int uint long ulong float double flag"});
}

std::string functions() {
    return "barrier work_group_barrier mem_fence read_mem_fence write_mem_fence printf prefetch "
           "wait_group_events "
           "async_work_group_copy async_work_group_strided_copy shuffle shuffle2 select bitselect "
           "any all "
           "abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max min mul_hi rotate "
           "sub_sat upsample popcount "
           "mad24 mul24 degrees mix radians step smoothstep sign cross dot signbit "
           "atan2 atan2pi cbrt ceil copysign erf erfc expm1 fabs fdim floor fma fmax fmin fmod "
           "fract frexp hypot ilogb "
           "ldexp lgamma lgamma_r log1p logb mad maxmag minmag modf nan nextafter pow pown "
           "remainder remquo rint rootn "
           "round sincos tgamma trunc" +
           combinations(
               {"get_",
                "work_dim global_size global_id global_offset global_linear_id local_size local_id "
                "local_linear_id enqueued_local_size num_groups group_id sub_group_id "
                "sub_group_size sub_group_local_id"}) +
           combinations({"- a", "sin cos tan", "- h pi"}) +
           combinations(
               {"- native_ half_", "sin cos tan exp exp2 exp10 log log2 log10 powr sqrt rsqrt"}) +
           combinations({"native_ half_", "divide recip"}) +
           combinations({"- fast_", "distance length normalize"}) +
           combinations({"is", "equal notequal greater greaterequal less lessequal lessgreater "
                               "finite inf nan normal ordered unordered"}) +
           combinations({"atomic_ atom_", "add sub xchg inc dec cmpxchg min max and or xor"}) +
           combinations({"atomic_",
                         "load store exchange fetch_add fetch_sub fetch_min fetch_max "
                         "compare_exchange_strong",
                         "- _explicit"}) +
           combinations({"work_group_ sub_group_", "reduce_ scan_inclusive_ scan_exclusive_",
                         "add min max"}) +
           combinations({"vload vstore", "- _half a_half", widths}) +
           combinations({"vstore", "_half a_half", widths, roundings}) +
           combinations({"convert_", scalars, widths, "- _sat", roundings}) +
           combinations({"as_", scalars, widths}) +
           combinations({"read_image write_image", "f i ui h"}) +
           combinations(
               {"get_image_", "width height depth dim array_size channel_data_type channel_order"});
}

std::string constants() {
    return "true false NULL NAN INFINITY MAXFLOAT HUGE_VALF UINT_MAX ULONG_MAX UCHAR_MAX "
           "USHRT_MAX" +
           combinations({"CLK_", "LOCAL_MEM_FENCE GLOBAL_MEM_FENCE NORMALIZED_COORDS_TRUE "
                                 "NORMALIZED_COORDS_FALSE FILTER_NEAREST "
                                 "FILTER_LINEAR ADDRESS_NONE ADDRESS_CLAMP ADDRESS_CLAMP_TO_EDGE "
                                 "ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT"}) +
           combinations({"CHAR SHRT INT LONG FLT DBL", "_MIN _MAX"}) +
           combinations({"FLT DBL", "_EPSILON"}) +
           combinations(
               {"M_", "E PI PI_2 PI_4 1_PI 2_PI SQRT2 SQRT1_2 LN2 LN10 LOG2E LOG10E", "- _F"});
}

} // namespace kiln::vocabulary
