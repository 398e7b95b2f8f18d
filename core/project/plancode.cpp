#include "project/planning.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

/// The built-ins refuse arguments of mixed types, and `i` is a long.
constexpr std::string_view prelude = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#undef min
#undef max
#undef clamp
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define clamp(x, low, high) min(max(x, low), high)
)";

/// Why `code` is more than one expression, if it is. It must not reach outside its brackets.
std::optional<std::string> checkCode(std::string_view code) {
    if (trimmed(code).empty())
        return "an expression is missing here, such as `i % 7`.";
    if (code.size() > longestExpression)
        return fmt::format("an expression has at most {} characters.", longestExpression);
    for (const std::string_view token :
         {";", "{", "}", "#", "\\", "\"", "//", "/*", "<%", "%>", "%:", "??", "_Pragma"}) {
        if (code.find(token) != std::string_view::npos)
            return fmt::format("this must be a single expression, so it cannot hold `{}`.", token);
    }
    int depth = 0;
    for (const char letter : code) {
        depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
        if (depth < 0 || depth > int{deepestExpression})
            break;
    }
    return depth == 0
               ? std::nullopt
               : std::optional(fmt::format("its brackets do not match, or nest more than {} deep.",
                                           deepestExpression));
}

ValueArgument valueOf(const Number& number, Scalar scalar, const std::string& spelling) {
    Bytes bytes(sizeOf(scalar));
    std::ignore = storeNumber(number, scalar, bytes);
    return {bytes, DataType::of({scalar}), {spelling}};
}

/// Without `cl_khr_fp16`, halves can be stored only through a built-in.
std::string storeStatement(ElementType type, const std::string& code) {
    if (type.scalar != Scalar::Half)
        return fmt::format("result_[i] = ({})({});", type.name(), code);
    const std::string lanes = type.lanes == 1 ? "" : std::to_string(type.lanes);
    return fmt::format("vstore{0}_half{1}((float{1})({2}), i, result_);", lanes.empty() ? "" : "a",
                       lanes, code);
}

std::string pointeeOf(const DataType& type) {
    return type.fields.front().type.scalar == Scalar::Half && !type.isStruct() ? "half" : type.name;
}

} // namespace

std::optional<Launch> planCode(Planning& planning, const std::string& code, ElementType type,
                               std::uint64_t count, const std::string& countSpelling,
                               const FieldPath& path) {
    if (const auto problem = checkCode(code))
        return planning.scope.report(path, *problem);
    Plan& plan = planning.plan;
    if (plan.programs.size() == 1)
        plan.programs.emplace_back().append(prelude, {});
    ProgramSource& program = plan.programs.back();

    // Parameters are arguments, so that a change to one needs no build.
    const std::uint64_t group = std::min<std::uint64_t>(64, planning.limits().groupItems);
    Launch launch{1,
                  fmt::format("expression{}", program.stretches.size()),
                  {{roundUp(count, group)}, {group}},
                  {ResultArgument{true}, valueOf(Integer{count}, Scalar::Long, countSpelling)},
                  path};
    launch.globalSpelling = {fmt::format("round_up({}, {})", countSpelling, group)};
    launch.localSpelling = {std::to_string(group)};
    std::vector<std::string> parameters{
        fmt::format("__global {}* result_", pointeeOf(DataType::of(type))), "long count_"};
    std::string text;
    for (const std::string& name : namesIn(code)) {
        const Parameter* parameter =
            name == "i" ? nullptr : findNamed(planning.project.parameters, name);
        const Buffer* buffer = name == "i" ? nullptr : findNamed(plan.buffers, name);
        if (const auto value =
                parameter != nullptr ? planning.scope.parameter(*parameter) : std::nullopt) {
            Scalar scalar = type.scalar == Scalar::Double ? Scalar::Double : Scalar::Float;
            if (const auto* whole = std::get_if<Integer>(&*value))
                scalar = *whole > INT64_MAX ? Scalar::ULong : Scalar::Long;
            parameters.push_back(fmt::format("{} {}", nameOf(scalar), name));
            launch.arguments.emplace_back(valueOf(*value, scalar, name));
        } else if (buffer != nullptr) {
            const std::string pointee = buffer->type.isStruct()
                                            ? fmt::format("{}_{}", launch.kernel, name)
                                            : pointeeOf(buffer->type);
            if (buffer->type.isStruct())
                text += fmt::format("typedef {}{};\n", buffer->type.declaration, pointee);
            parameters.push_back(fmt::format("__global const {}* {}", pointee, name));
            launch.arguments.emplace_back(BufferArgument{
                static_cast<BufferId>(buffer - plan.buffers.data()), true, false, true});
        }
    }
    text += fmt::format("\n__kernel void {}({}) {{\n    const long i = get_global_id(0);\n    if "
                        "(i < count_)\n        {}\n}}\n",
                        launch.kernel, fmt::join(parameters, ", "),
                        storeStatement(type, std::string(trimmed(code))));
    program.append(text, {}, path);
    return launch;
}

} // namespace kiln
