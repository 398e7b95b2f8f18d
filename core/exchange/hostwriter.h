#pragma once

#include "exchange/phrasebook.h"

// The parts of the host code generator, for its sources only.
namespace kiln {

/// Collects a host program's lines, and puts names, types, numbers and expressions in its language.
class HostWriter {
public:
    HostWriter(const HostInput& input, HostLanguage language);

    [[nodiscard]] const Project& project() const { return m_input.project; }
    [[nodiscard]] const Plan& plan() const { return m_input.plan; }
    [[nodiscard]] bool isPython() const { return m_program.language == HostLanguage::Python; }
    [[nodiscard]] const Phrasebook& book() const { return m_book; }
    [[nodiscard]] HostProgram& program() { return m_program; }

    /// The field that the following lines belong to.
    void setOrigin(FieldPath origin) { m_origin = std::move(origin); }
    void write(std::string_view phrase, const Phrasebook::Slots& slots = {});
    /// An empty text is an empty line.
    void writeText(std::string_view text);
    void indent(int levels) { m_depth += levels; }
    /// Writes `phrase` for a thing named `name`, and remembers to release it when its scope ends.
    void create(std::string_view phrase, std::string_view kind, const std::string& name,
                Phrasebook::Slots slots = {});
    void openScope();
    void closeScope();
    /// Releases what the innermost scope has created, the latest first.
    void releaseAll();

    /// A parameter's or an index's name, changed where the language or the phrases have it.
    [[nodiscard]] std::string nameFor(const std::string& name) const;
    /// Also declares a struct, the first time that it is met.
    [[nodiscard]] std::string typeName(const DataType& type);
    [[nodiscard]] const std::vector<HostLine>& declarations() const { return m_declarations; }
    [[nodiscard]] static std::string memberName(const Field& field);

    // hostexpression.cpp
    [[nodiscard]] std::string expression(const std::string& text,
                                         Arithmetic arithmetic = Arithmetic::C) const;
    /// An expression as a whole number.
    [[nodiscard]] std::string size(const std::string& text) const;
    /// The same, in brackets if it could come apart beside an operator.
    [[nodiscard]] std::string operand(const std::string& text) const;
    /// An expression as a value that can be stored in a `scalar`.
    [[nodiscard]] std::string value(const std::string& text, Scalar scalar) const;
    [[nodiscard]] std::string literal(const Number& number) const;
    [[nodiscard]] std::string literal(Scalar scalar, ByteView bytes) const;
    [[nodiscard]] bool isRealParameter(const std::string& name) const;
    [[nodiscard]] bool isNegativeParameter(const std::string& name) const;

    /// The inside of a string literal that holds exactly these bytes.
    [[nodiscard]] std::string escaped(std::string_view text) const;
    [[nodiscard]] static std::string escapedBytes(ByteView bytes);

private:
    struct Created {
        std::string kind;
        std::string name;
        FieldPath origin;
    };

    const HostInput& m_input;
    const Phrasebook& m_book;
    HostProgram m_program;
    FieldPath m_origin;
    int m_depth = 1;
    std::vector<std::vector<Created>> m_scopes{1};
    std::vector<DataType> m_structs;
    std::vector<HostLine> m_declarations;
};

/// An array on the host: its name, that of its length, and what it holds.
struct HostArray {
    std::string name;
    std::string count;
    DataType type;
};

/// What a command is enqueued on, and how it waits.
struct HostOrder {
    std::string queue;
    std::string order;
};

/// hostcommands.cpp
void createMemory(HostWriter& out, const std::string& name, const Buffer& buffer,
                  const std::string& count);
void writeTransfer(HostWriter& out, std::string_view direction, const std::string& memory,
                   const Buffer& buffer, const HostArray& array, const HostOrder& order);
/// `memoryOf` names the memory behind a `BufferArgument` or a `ResultArgument`.
void writeArguments(HostWriter& out, const std::string& kernel, const Launch& launch,
                    const std::function<std::string(const Argument&)>& memoryOf);
void writeLaunch(HostWriter& out, const std::string& kernel, const Launch& launch,
                 const HostOrder& order);
void createSampler(HostWriter& out, const Sampler& sampler);
[[nodiscard]] std::string samplerName(const Sampler& sampler);
void writePass(HostWriter& out);
[[nodiscard]] std::string queueName(const Plan& plan, std::uint32_t queue);
[[nodiscard]] bool usesTwoDevices(const Project& project);
[[nodiscard]] std::string programName(std::uint32_t program);

/// hostcontents.cpp
[[nodiscard]] HostArray createArray(HostWriter& out, const Buffer& buffer, std::string_view suffix);
[[nodiscard]] HostArray arrayOf(const Buffer& buffer, std::string_view suffix);
void writeContents(HostWriter& out, const Contents& contents, const Buffer& buffer,
                   const HostArray& target);
void writeExpected(HostWriter& out, std::size_t index);
void writeVerification(HostWriter& out, std::size_t index);

} // namespace kiln
