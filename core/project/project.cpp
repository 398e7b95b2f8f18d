#include "project/project.h"

#include "data/text.h"

namespace kiln {
namespace {

/// Replaces a name wherever it stands as a word of its own.
struct Renamer {
    const std::string& from;
    const std::string& to;

    void operator()(std::string& code) const {
        for (std::size_t at = 0; (at = code.find(from, at)) != std::string::npos;) {
            const std::size_t end = at + from.size();
            const bool alone =
                (at == 0 || (!isIdentifierLetter(code[at - 1]) && code[at - 1] != '.')) &&
                (end == code.size() || !isIdentifierLetter(code[end]));
            if (alone)
                code.replace(at, from.size(), to);
            at += alone ? to.size() : from.size();
        }
    }
    void operator()(Expression& expression) const { all(expression.text); }
    void operator()(Parameter& parameter) const {
        all(parameter.name, parameter.value, parameter.sweep);
    }
    void operator()(DefaultFill& /*fill*/) const {}
    void operator()(FileFill& /*fill*/) const {}
    void operator()(ConstantFill& fill) const { all(fill.numbers); }
    void operator()(ValuesFill& fill) const { all(fill.numbers); }
    void operator()(RandomFill& fill) const { all(fill.range, fill.seed); }
    void operator()(CodeFill& fill) const { all(fill.code); }
    void operator()(FieldFill& field) const { all(field.fill); }
    void operator()(ContentsSpec& contents) const { all(contents.whole, contents.fields); }
    void operator()(BufferSpec& buffer) const { all(buffer.name, buffer.shape, buffer.fill); }
    void operator()(MemberSpec& member) const { all(member.numbers); }
    void operator()(LocalCount& local) const { all(local.elements); }
    void operator()(ArgumentSpec& argument) const { all(argument.value); }
    void operator()(LaunchStep& step) const {
        all(step.global, step.local, step.offset, step.arguments);
    }
    void operator()(CopyStep& step) const { all(step.from, step.to); }
    void operator()(FillStep& step) const { all(step.buffer, step.value); }
    void operator()(SwapStep& step) const { all(step.one, step.other); }
    void operator()(WriteStep& step) const { all(step.buffer); }
    void operator()(ReadStep& step) const { all(step.buffer); }
    void operator()(RepeatStep& step) const {
        all(step.count, step.until, step.equals, step.steps);
    }
    void operator()(Step& step) const { all(step.action); }
    void operator()(SumSpec& sum) const { all(sum.term, sum.over); }
    void operator()(ExpectSpec& expect) const {
        all(expect.buffer, expect.source, expect.rtol, expect.atol, expect.ulp);
    }
    void operator()(Variant& variant) const { all(variant.parameters, variant.launch); }
    template <class Item>
    void operator()(std::vector<Item>& items) const {
        for (Item& item : items)
            all(item);
    }
    template <class... Cases>
    void operator()(std::variant<Cases...>& value) const {
        std::visit(*this, value);
    }

    template <class... Parts>
    void all(Parts&... parts) const {
        ((*this)(parts), ...);
    }
};

} // namespace

std::string ArgumentSpec::word() const {
    const auto* words = std::get_if<Expressions>(&value);
    return words != nullptr && words->size() == 1 ? std::string(trimmed(words->front().text)) : "";
}

bool RepeatStep::operator==(const RepeatStep&) const = default;

std::string unusedName(const Project& project, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; findNamed(project.parameters, name) != nullptr ||
                         findNamed(project.buffers, name) != nullptr;
         ++number)
        name = wanted + std::to_string(number);
    return name;
}

void rename(Project& project, const std::string& from, const std::string& to) {
    if (!from.empty())
        Renamer{from, to}.all(project.parameters, project.buffers, project.steps,
                              project.expectations, project.constraints, project.variants);
}

} // namespace kiln
