#pragma once

#include "language/signature.h"

#include <deque>
#include <functional>
#include <memory>

// A preprocessed program's functions as plain values, free of libclang and of its quirks.
namespace kiln::syntax {

struct Type {
    enum class Kind : std::uint8_t {
        Void,
        Integer,
        Real,
        Pointer,
        Array,
        Record,
        Image,
        Sampler,
        Other
    };

    Kind kind = Kind::Other;
    /// Where an object of this type lies.
    AddressSpace space = AddressSpace::Private;
    bool isConst = false;
    std::uint64_t bytes = 1;
    std::uint64_t alignment = 1;
    /// Of a vector, or the elements of an array; 0 for an array of unknown length.
    std::uint64_t count = 1;
    /// What a pointer points to, or an array holds.
    const Type* inner = nullptr;
    /// Of a number, a vector or a struct; of an array, that of its innermost elements.
    std::optional<DataType> layout;
    std::optional<ImageKind> image;

    [[nodiscard]] bool isNumeric() const { return kind == Kind::Integer || kind == Kind::Real; }
    [[nodiscard]] bool isVector() const { return isNumeric() && count > 1; }
    /// The bytes of one lane, or of a scalar.
    [[nodiscard]] std::uint64_t laneBytes() const { return bytes / (count == 3 ? 4 : count); }
    /// An array's lengths, outermost first.
    [[nodiscard]] Extent extents() const;
};

struct Function;

struct Variable {
    std::string name;
    const Type* type = nullptr;
    /// Null at program scope.
    const Function* function = nullptr;
    /// The offsets between which its name is known.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// Where the text that declares it ends.
    std::uint32_t declarationEnd = 0;
    bool addressTaken = false;
    /// A sampler's flags.
    std::optional<std::int64_t> constant;
};

enum class Kind : std::uint8_t {
    // Statements. `For` always has four children, and `Absent` stands for one that is left out.
    Absent,
    Block,
    Declarations,
    Declaration,
    Evaluation,
    If,
    Switch,
    While,
    Do,
    For,
    /// A case or a named label. Its child is the statement after it.
    Label,
    Return,
    Break,
    Continue,
    Goto,
    /// Inline assembly or a block literal.
    Foreign,
    // Expressions.
    Name,
    Call,
    Subscript,
    Member,
    Swizzle,
    Dereference,
    AddressOf,
    /// `++` or `--`.
    Increment,
    Unary,
    Binary,
    /// `=`, or a compound assignment.
    Assignment,
    Conditional,
    /// Written or implicit.
    Cast,
    Parentheses,
    String,
    StatementValue,
    Other,
};

struct Node {
    Kind kind = Kind::Absent;
    /// Offsets into the program's text.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// Of an expression.
    const Type* type = nullptr;
    /// An operator, a called function's name, or a swizzle's lanes.
    std::string word;
    /// A call's are its arguments.
    std::vector<Node> children;
    /// What a name refers to, or a declaration declares.
    const Variable* variable = nullptr;
    /// What a call calls, if the program defines it.
    const Function* callee = nullptr;
    /// The value of an integer constant that is a divisor or an argument.
    std::optional<std::int64_t> constant;

    [[nodiscard]] bool is(Type::Kind wanted) const {
        return type != nullptr && type->kind == wanted;
    }
    [[nodiscard]] bool isLoop() const { return kind >= Kind::While && kind <= Kind::For; }
    /// Without parentheses and implicit casts.
    [[nodiscard]] const Node& bare() const;
    /// What decides a branch or a loop; null for other nodes.
    [[nodiscard]] const Node* condition() const;
    /// Whether it, or any node in it, passes the test.
    [[nodiscard]] bool contains(const std::function<bool(const Node&)>& test) const;
};

/// The text of a prototype, or of a definition up to its body.
struct Heading {
    const Function* function = nullptr;
    std::uint32_t begin = 0;
    std::uint32_t name = 0;
    /// Of the parenthesis that ends the parameters.
    std::uint32_t closing = 0;
    std::uint32_t end = 0;
    bool defines = false;
};

struct Function {
    std::string name;
    const Type* result = nullptr;
    std::vector<const Variable*> parameters;
    /// All that it declares, the parameters first.
    std::vector<const Variable*> variables;
    Node body;
};

constexpr int deepestNesting = 1000;

struct Tree {
    std::string text;
    std::deque<Type> types;
    std::deque<Variable> variables;
    std::deque<Function> functions;
    /// Of the functions that are defined, in the order of the text.
    std::vector<Heading> headings;

    [[nodiscard]] std::string_view textOf(const Node& node) const {
        return std::string_view(text).substr(node.begin, node.end - node.begin);
    }
};

/// Why there is no tree; `line` is one of the text, or 0.
struct Refusal {
    std::string reason;
    std::uint32_t line = 0;
};

/// `text` has no macros but the standard header's.
[[nodiscard]] tl::expected<std::unique_ptr<const Tree>, Refusal>
parse(std::string text, std::span<const std::string> clangArguments);

} // namespace kiln::syntax
