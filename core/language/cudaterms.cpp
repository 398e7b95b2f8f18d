#include "language/cudaterms.h"

#include "data/text.h"
#include "language/reference.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::cuda {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

const Pairs indexNames{{"threadIdx", "get_local_id"},
                       {"blockIdx", "get_group_id"},
                       {"blockDim", "get_local_size"},
                       {"gridDim", "get_num_groups"}};

const Pairs sameWords{{"__global__", "__kernel"},
                      {"__shared__", "__local"},
                      {"__constant__", "__constant"},
                      {"__restrict__", "restrict"}};

/// By the start of the name.
const Pairs wordsWithout{
    {"__shfl",
     "OpenCL C 1.2 has no warp shuffles. Exchange the values through local memory, with barriers."},
    {"__ballot", "OpenCL C 1.2 has no warp votes. Use an atomic in local memory."},
    {"__any_sync", "OpenCL C 1.2 has no warp votes. Use an atomic in local memory."},
    {"__all_sync", "OpenCL C 1.2 has no warp votes. Use an atomic in local memory."},
    {"__activemask", "OpenCL C 1.2 has no warps."},
    {"__syncwarp", "OpenCL C 1.2 has no warps. Use a barrier that the whole group reaches."},
    {"warpSize", "OpenCL C 1.2 has no warps, and no work-items run in step."},
    {"__syncthreads_", "A barrier gives no result. Use an atomic in local memory."},
    {"__threadfence_system",
     "Nothing orders memory between groups within a launch. Use a second launch."},
    {"atomicInc", "`atomic_inc` does not wrap round at a limit. Use a loop with `atomic_cmpxchg`, "
                  "or `atomic_inc` if the limit is never met."},
    {"atomicDec", "`atomic_dec` does not wrap round at a limit. Use a loop with `atomic_cmpxchg`, "
                  "or `atomic_dec` if zero is never met."},
    {"sincosf", "Write `*s = sincos(x, c)`."},
    {"__sincosf", "Write `*s = sincos(x, c)`."},
    {"tex1D", "Take an image as an argument, and use `read_imagef`."},
    {"tex2D", "Take an image as an argument, and use `read_imagef`."},
    {"tex3D", "Take an image as an argument, and use `read_imagef`."},
    {"cooperative_groups", "OpenCL C has no cooperative groups."},
    {"curand", "OpenCL C has no random numbers of its own."},
    {"__half", "Store halves in a buffer of `half`, and use `vload_half` and `vstore_half`."}};

std::vector<Function> listFunctions() {
    std::vector<Function> all;
    const auto add = [&](const std::string& name, std::string_view types,
                         const std::string& opening, const std::string& closing = ")") {
        all.push_back({name, split(types, " "), opening, closing});
    };
    const auto addMath = [&](std::string_view names, std::string_view ofFloat,
                             std::string_view ofDouble) {
        for (const std::string& name : split(names, " ")) {
            add(name + "f", ofFloat, name + "(");
            add(name, fmt::format("{} {}", ofFloat, ofDouble), name + "(");
        }
    };
    addMath("sin cos tan sinpi cospi asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 "
            "exp10 expm1 log log2 log10 log1p logb "
            "sqrt rsqrt cbrt fabs floor ceil trunc round rint erf erfc tgamma lgamma",
            "float(float)", "double(double)");
    addMath("atan2 pow hypot fmin fmax fdim fmod remainder copysign nextafter",
            "float(float,float)", "double(double,double)");
    addMath("fma", "float(float,float,float)", "double(double,double,double)");
    addMath("ldexp", "float(float,int)", "double(double,int)");
    addMath("frexp", "float(float,int*)", "double(double,int*)");
    addMath("modf", "float(float,float*)", "double(double,double*)");
    for (const std::string& name : split("sin cos tan exp exp10 log log2 log10", " "))
        add(fmt::format("__{}f", name), "float(float)", fmt::format("native_{}(", name));
    for (const std::string& name : split("isnan isinf isfinite signbit", " "))
        add(name, "int(float) int(double)", name + "(");
    for (const std::string& name : split("min max", " ")) {
        add(name,
            "int(int,int) uint(uint,uint) long(long,long) ulong(ulong,ulong) uint(uint,int) "
            "uint(int,uint) ulong(ulong,long) ulong(long,ulong)",
            name + "(");
        add(name,
            "float(float,float) double(double,double) double(float,double) double(double,float)",
            fmt::format("f{}(", name));
    }
    // OpenCL's is unsigned.
    add("abs", "int(int)", "(int)abs(");
    add("abs", "long(long)", "(long)abs(");
    add("abs", "float(float) double(double)", "fabs(");
    for (const char* name : {"labs", "llabs"})
        add(name, "long(long)", "(long)abs(");
    for (const char* name : {"rint", "round"})
        add(fmt::format("l{}f", name), "long(float)", fmt::format("(long){}(", name));
    add("__powf", "float(float,float)", "native_powr(");
    add("__fdividef", "float(float,float)", "native_divide(");
    add("fdividef", "float(float,float)", "native_divide(");
    add("__fmaf_rn", "float(float,float,float)", "fma(");
    add("__saturatef", "float(float)", "fmin(fmax(", ", 0.0f), 1.0f)");
    add("__mul24", "int(int,int)", "mul24(");
    add("__umul24", "uint(uint,uint)", "mul24(");
    add("__mulhi", "int(int,int)", "mul_hi(");
    add("__umulhi", "uint(uint,uint)", "mul_hi(");
    add("__popc", "int(uint)", "(int)popcount(");
    add("__popcll", "int(ulong)", "(int)popcount(");
    add("__clz", "int(int)", "clz(");
    add("__clzll", "int(long)", "(int)clz(");
    for (const auto& [name, type] : Pairs{{"float_as_int", "int(float)"},
                                          {"float_as_uint", "uint(float)"},
                                          {"int_as_float", "float(int)"},
                                          {"uint_as_float", "float(uint)"},
                                          {"double_as_longlong", "long(double)"},
                                          {"longlong_as_double", "double(long)"}})
        add("__" + name, type, fmt::format("as_{}(", type.substr(0, type.find('('))));
    for (const auto& [theirs, ours] :
         Pairs{{"rn", "rte"}, {"rz", "rtz"}, {"ru", "rtp"}, {"rd", "rtn"}}) {
        add("__float2int_" + theirs, "int(float)", fmt::format("convert_int_sat_{}(", ours));
        add("__float2uint_" + theirs, "uint(float)", fmt::format("convert_uint_sat_{}(", ours));
        add("__int2float_" + theirs, "float(int)", fmt::format("convert_float_{}(", ours));
    }
    for (const auto& [theirs, ours] : Pairs{{"Add", "add"},
                                            {"Sub", "sub"},
                                            {"Exch", "xchg"},
                                            {"Min", "min"},
                                            {"Max", "max"},
                                            {"And", "and"},
                                            {"Or", "or"},
                                            {"Xor", "xor"}}) {
        add("atomic" + theirs, "int(int*,int) uint(uint*,uint)", fmt::format("atomic_{}(", ours));
        add("atomic" + theirs, "ulong(ulong*,ulong)", fmt::format("atom_{}(", ours));
    }
    add("atomicExch", "float(float*,float)", "atomic_xchg(");
    add("atomicAdd", "float(float*,float)", "atomic_add_float(");
    add("atomicCAS", "int(int*,int,int) uint(uint*,uint,uint)", "atomic_cmpxchg(");
    add("atomicCAS", "ulong(ulong*,ulong,ulong)", "atom_cmpxchg(");
    add("__syncthreads", "void()", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE");
    add("__threadfence_block", "void()", "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE");
    for (const std::string& scalar :
         split("char uchar short ushort int uint long ulong float double", " ")) {
        for (std::string parameters = scalar, lanes = "2"; lanes < "5"; ++lanes[0])
            add(fmt::format("make_{}{}", scalar, lanes),
                fmt::format("{}{}({})", scalar, lanes, parameters += "," + scalar),
                fmt::format("({}{})(", scalar, lanes));
    }
    return all;
}

} // namespace

bool isIndexName(std::string_view name) {
    return std::ranges::count(indexNames, name, &Pairs::value_type::first) > 0;
}

const std::vector<Function>& functions() {
    static const std::vector<Function> all = listFunctions();
    return all;
}

std::optional<Counterpart> counterpartOf(std::string_view word) {
    const auto writing = [](const std::string& ours) {
        return Counterpart{ours, fmt::format("In OpenCL, write `{}`.", ours)};
    };
    for (const auto& [theirs, ours] : indexNames) {
        if (word.starts_with(theirs + ".") && word.size() == theirs.size() + 2 &&
            word.back() >= 'x' && word.back() <= 'z')
            return writing(fmt::format("{}({})", ours, word.back() - 'x'));
    }
    if (const auto same = std::ranges::find(sameWords, word, &Pairs::value_type::first);
        same != sameWords.end())
        return writing(same->second);
    if (word == "__device__" || word == "__host__" || word == "__forceinline__")
        return Counterpart{"static", "In OpenCL, a helper function needs no qualifier."};
    if (word == "__threadfence")
        return Counterpart{
            "", "Nothing orders memory between groups within a launch. Use a second launch."};
    for (const auto& [start, advice] : wordsWithout) {
        if (word.starts_with(start))
            return Counterpart{"", advice};
    }
    const Function* function = findNamed(functions(), word);
    if (function == nullptr || reference::find(word) != nullptr)
        return std::nullopt;
    if (function->opening.ends_with('(') && function->closing == ")")
        return writing(function->opening.substr(0, function->opening.size() - 1));
    return Counterpart{"",
                       fmt::format("In OpenCL, write `{}{}{}`.", function->opening,
                                   function->opening.ends_with('(') ? "x" : "", function->closing)};
}

Pairs sideBySide() {
    Pairs terms{{"thread", "work-item"},
                {"block", "work-group"},
                {"grid", "NDRange"},
                {"warp", "sub-group"},
                {"multiprocessor", "compute unit"},
                {"stream", "command queue"},
                {"shared memory", "local memory"},
                {"local memory, registers", "private memory"},
                {"texture", "image"},
                {"k<<<blocks, threads>>>", "global size = blocks × threads, local size = threads"},
                {"blockIdx.x * blockDim.x + threadIdx.x", "get_global_id(0)"},
                {"gridDim.x * blockDim.x", "get_global_size(0)"}};
    for (const auto& [theirs, ours] : indexNames)
        terms.emplace_back(theirs + ".x", ours + "(0)");
    std::ranges::copy(sameWords, std::back_inserter(terms));
    terms.insert(terms.end(), {{"__device__ function", "a plain function"},
                               {"extern __shared__", "a __local pointer argument"},
                               {"long long", "long"},
                               {"float3, of 12 bytes", "float3, of 16; vload3 for packed ones"}});
    for (const char* name :
         {"__syncthreads", "make_float4", "sqrtf", "__expf", "__fdividef", "__mul24", "__popc",
          "__float_as_int", "atomicAdd", "atomicCAS", "atomicExch"}) {
        const Function& function = *findNamed(functions(), name);
        terms.emplace_back(function.name + "()", function.opening + function.closing);
    }
    return terms;
}

} // namespace kiln::cuda
