#pragma once

#include "language/analysis.h"
#include "plan/plan.h"
#include "project/expression.h"

// A project file's contents, unevaluated. An empty text or list stands for an absent key.
namespace kiln {

constexpr int projectFormat = 1;
constexpr std::string_view projectEnding = ".kiln.toml";

struct Parameter {
    std::string name;
    Expression value;
    Expressions sweep;
    bool define = false;
    bool operator==(const Parameter&) const = default;
};

struct DefaultFill {
    bool operator==(const DefaultFill&) const = default;
};

/// One number for everything, or one for each component of an element.
struct ConstantFill {
    Expressions numbers;
    bool operator==(const ConstantFill&) const = default;
};

struct ValuesFill {
    Expressions numbers;
    bool operator==(const ValuesFill&) const = default;
};

struct RandomFill {
    Expressions range;
    Expression seed;
    bool operator==(const RandomFill&) const = default;
};

/// OpenCL C over the index `i`.
struct CodeFill {
    std::string code;
    bool operator==(const CodeFill&) const = default;
};

struct FileFill {
    std::string path;
    bool operator==(const FileFill&) const = default;
};

using FillSpec =
    std::variant<DefaultFill, ConstantFill, ValuesFill, RandomFill, CodeFill, FileFill>;

struct FieldFill {
    std::string name;
    FillSpec fill;
    bool operator==(const FieldFill&) const = default;
};

struct ContentsSpec {
    FillSpec whole;
    std::vector<FieldFill> fields;
    bool operator==(const ContentsSpec&) const = default;
};

struct BufferSpec {
    std::string name;
    std::optional<ElementType> type;
    Expressions shape;
    ContentsSpec fill;
    std::optional<ImageFormat> image;
    MemoryOptions memory;
    bool operator==(const BufferSpec&) const = default;
};

struct MemberSpec {
    std::string name;
    Expressions numbers;
    bool operator==(const MemberSpec&) const = default;
};

struct LocalCount {
    Expression elements;
    bool operator==(const LocalCount&) const = default;
};

struct ArgumentSpec {
    std::string name;
    /// Numbers, a buffer's name, `null` or a sampler's words; a count; or a struct's members.
    std::variant<Expressions, LocalCount, std::vector<MemberSpec>> value;

    /// The text of a value that is a single one.
    [[nodiscard]] std::string word() const;
    bool operator==(const ArgumentSpec&) const = default;
};

struct LaunchStep {
    std::string kernel;
    Expressions global;
    Expressions local;
    Expressions offset;
    std::vector<ArgumentSpec> arguments;
    bool operator==(const LaunchStep&) const = default;
};

struct CopyStep {
    std::string from;
    std::string to;
    bool operator==(const CopyStep&) const = default;
};

struct FillStep {
    std::string buffer;
    Expressions value;
    bool operator==(const FillStep&) const = default;
};

struct SwapStep {
    std::string one;
    std::string other;
    bool operator==(const SwapStep&) const = default;
};

struct WriteStep {
    std::string buffer;
    bool operator==(const WriteStep&) const = default;
};

struct ReadStep {
    std::string buffer;
    bool operator==(const ReadStep&) const = default;
};

struct Step;

struct RepeatStep {
    Expression count;
    std::string index;
    /// Stops early once the first number of this buffer is `equals`.
    std::string until;
    Expression equals;
    std::vector<Step> steps;
    bool operator==(const RepeatStep&) const;
};

struct Step {
    std::variant<LaunchStep, CopyStep, FillStep, SwapStep, WriteStep, ReadStep, RepeatStep> action;
    std::string queue;
    std::string name;
    std::vector<std::string> after;
    bool operator==(const Step&) const = default;
};

struct QueueSpec {
    std::string name;
    bool outOfOrder = false;
    std::string device;
    bool operator==(const QueueSpec&) const = default;
};

/// A total, or OpenCL C over `i` that is summed for `over` indices.
struct SumSpec {
    std::string term;
    Expression over;
    bool operator==(const SumSpec&) const = default;
};

struct ExpectSpec {
    std::string buffer;
    /// A launch is a reference kernel; what it leaves out comes from the step that it stands for.
    std::variant<ContentsSpec, LaunchStep, SumSpec> source;
    Expression rtol;
    Expression atol;
    Expression ulp;
    bool operator==(const ExpectSpec&) const = default;
};

/// Another way to do the project's job. Whatever it leaves empty stays as the project has it.
struct Variant {
    std::string name;
    std::vector<std::string> sources;
    /// They are added to the project's.
    std::string options;
    std::vector<Parameter> parameters;
    LaunchStep launch;
    bool operator==(const Variant&) const = default;
};

struct Project {
    std::vector<std::string> sources;
    std::vector<std::string> includeFolders;
    std::string options;
    std::string binary;
    /// What a configuration must meet to be tried in tuning.
    Expressions constraints;
    std::vector<Parameter> parameters;
    std::vector<BufferSpec> buffers;
    std::vector<QueueSpec> queues;
    std::vector<Step> steps;
    std::vector<ExpectSpec> expectations;
    std::vector<Variant> variants;
    /// Whether the IDE fills gaps with guesses. An exercise may want them left.
    bool guesses = true;
    OpenClLinkWidths widths;
    bool operator==(const Project&) const = default;
};

/// Calls `visit(step, path)` on every step, and on those in repeats.
template <class Steps, class Visit>
void forEachStep(Steps& steps, Visit visit, const FieldPath& list = {"steps"}) {
    for (std::size_t index = 0; index < steps.size(); ++index) {
        visit(steps[index], list / index);
        if (auto* repeat = std::get_if<RepeatStep>(&steps[index].action))
            forEachStep(repeat->steps, visit, list / index / "steps");
    }
}

/// Calls `visit(launch, path)` on every step that is a launch.
template <class Steps, class Visit>
void forEachLaunch(Steps& steps, Visit visit) {
    forEachStep(steps, [&](auto& step, const FieldPath& path) {
        if (auto* launch = std::get_if<LaunchStep>(&step.action))
            visit(*launch, path);
    });
}

/// `wanted`, or with a number added if a parameter or a buffer has that name.
[[nodiscard]] std::string unusedName(const Project& project, const std::string& wanted);

/// Renames a parameter or a buffer, and every use of it.
void rename(Project& project, const std::string& from, const std::string& to);

} // namespace kiln
