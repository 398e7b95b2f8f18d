#include "check/rewriter.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

// A barrier that only some work-items reach can hang a device. So a kernel in which that cannot be
// ruled out is turned inside out: it has one real barrier, in a loop around everything. Each of its
// own jumps there, says which it is, and is jumped back to if the whole group said the same.
// Functions with barriers are written out where they are called, so that the jumps can reach them.
namespace kiln::check {

using syntax::Kind;
using syntax::Type;

std::string Rewriter::hoistBarriers(const Node& expression) {
    std::string text;
    if (!m_current.insideOut || !m_flow.waits(expression))
        return text;
    for (const Node& operand : expression.children)
        text += hoistBarriers(operand);
    if (expression.callee != nullptr && m_flow.waits(expression.callee->body))
        return text + writtenOut(expression);
    if (expression.kind != Kind::Call || !isCollective(expression.word))
        return text;

    const Collective call = collective(expression);
    m_hoisted[&expression] = {call.work};
    // Work-items that come to one barrier in different rounds of a loop do not meet there.
    std::string rounds = "0U";
    for (const std::string& counter : m_current.rounds)
        rounds = fmt::format("({} * 257 + {})", rounds, counter);
    return text + call.arrival + fmt::format("kiln_self->rounds = {};\n", rounds) +
           leaveAndResume(call.site + 1, "kiln_wait");
}

// A jump into a loop would give it two entries, which crashes PoCL. So each round begins by way of
// the switch, and it is no loop any more.
std::string Rewriter::beginRound(const Node& loop, std::string& beforeLoop) {
    if (!m_current.insideOut || !m_flow.waits(loop))
        return "";
    const std::string counter = m_current.rounds.emplace_back(freshFlag());
    beforeLoop += counter + " = 0;\n";
    return fmt::format("++{};\n{}", counter, leaveAndResume(mostSites + ++m_names, "kiln_again"));
}

std::string Rewriter::leaveAndResume(std::size_t place, std::string_view label) {
    m_current.resumes.push_back(place);
    return fmt::format("kiln_place = {0};\ngoto {1};\nkiln_resume_{0}:;\n", place, label);
}

std::string Rewriter::writtenOut(const Node& call) {
    const syntax::Function& callee = *call.callee;
    std::string arguments;
    std::string parameters;
    std::string afterwards;
    for (std::size_t index = 0; index < callee.parameters.size(); ++index) {
        const syntax::Variable& parameter = *callee.parameters[index];
        const Node& argument = call.children[index];
        const Value given = value(argument);
        // No variable can hold an image or a sampler.
        if (argument.is(Type::Kind::Image) || argument.is(Type::Kind::Sampler)) {
            if (parameter.name != trimmed(given.text)) {
                parameters += fmt::format("#define {} {}\n", parameter.name, given.text);
                afterwards += fmt::format("#undef {}\n", parameter.name);
            }
        } else {
            const std::string name = freshName();
            const std::regex asArray(fmt::format(R"(\b{}\s*\[[^\]]*\])", parameter.name));
            const bool pointer = argument.is(Type::Kind::Pointer);
            arguments += fmt::format("{0} {1} = ({2});\n", typeOf(argument), name, given.text);
            parameters += fmt::format(
                "{} = {}{};\n",
                std::regex_replace(
                    m_tree.text.substr(parameter.begin, parameter.declarationEnd - parameter.begin),
                    asArray, "(*" + parameter.name + ")"),
                pointer ? fmt::format("({})", "KILN_TYPE(" + parameter.name + ")") : "", name);
        }
        if (hasCompanion(*parameter.type))
            arguments += fmt::format("{} = {};\n", companionOf(parameter), given.companion);
    }

    const Frame outer = std::exchange(m_frame, {&callee, freshName()});
    const std::size_t counter = m_current.counter;
    const std::string result = resultName();
    const std::string body = framedBody();
    m_current.counter = counter;
    m_frame = outer;
    std::string text =
        fmt::format("{{\n{}{{\n{}{}{}}}\n}}\n", arguments, parameters, body, afterwards);
    Value& returned = m_hoisted[&call] = {"(void)0"};
    if (call.is(Type::Kind::Void))
        return text;
    returned = {result, freshFlag()};
    return fmt::format("{} {};\n{}{} = kiln_self->returned;\n", typeOf(call), result, text,
                       returned.companion);
}

std::string Rewriter::aroundOneBarrier(std::string_view body) const {
    std::string cases;
    for (const std::size_t place : m_current.resumes)
        cases += fmt::format("case {0}: goto kiln_resume_{0};\n", place);
    // The place is volatile, or the compiler would see through the switch and bring the loops back.
    return fmt::format("volatile uint kiln_place = 0;\nkiln_next:\nkiln_take_turn(kiln_self);\n"
                       "kiln_again:\nswitch (kiln_place) {{\n{}}}\n{}kiln_place = "
                       "kiln_self->rounds = 0;\nkiln_wait:\n"
                       "if (kiln_goes_on(kiln_self, kiln_place)) goto kiln_next;\n"
                       "kiln_part(kiln_self, kiln_place);\n",
                       cases, body);
}

} // namespace kiln::check
