#include "language/signature.h"

#include "data/text.h"
#include "language/layout.h"
#include "language/tracer.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace kiln {
namespace {

KernelArgument argumentOf(const Cursor& parameter, CXType declared) {
    KernelArgument argument{.name = parameter.name()};
    CXType type = clang_getCanonicalType(declared);
    const bool pointer = type.kind == CXType_Pointer;
    std::string extents;
    if (pointer) {
        type = clang_getPointeeType(type);
        argument.space = spaceOf(type);
        argument.pointsToConst =
            clang_isConstQualifiedType(type) != 0 || argument.space == AddressSpace::Constant;
        for (; type.kind == CXType_ConstantArray; type = clang_getElementType(type))
            extents += fmt::format("[{}]", clang_getNumElements(type));
    }
    // Clang takes a type that it does not know for an int.
    if (clang_isInvalidDeclaration(parameter.handle()) != 0) {
        argument.typeName = "unknown";
        return argument;
    }
    argument.type = layoutOf(type, argument.enumerators);
    const bool spelt = !argument.type || type.kind == CXType_Enum;
    argument.typeName =
        spelt ? take(clang_getTypeSpelling(clang_getUnqualifiedType(type))) : argument.type->name;
    if (pointer) {
        argument.typeName += extents.empty() ? "*" : " (*)" + extents;
        if (argument.type || type.kind == CXType_Void)
            argument.kind =
                argument.space == AddressSpace::Local ? ArgumentKind::Local : ArgumentKind::Buffer;
    } else if (const auto image = imageKindOf(argument.typeName)) {
        argument.kind = ArgumentKind::Image;
        argument.image = *image;
        argument.space = AddressSpace::Global;
        argument.usage.loads = !argument.typeName.starts_with("__write_only");
        argument.usage.stores = !argument.typeName.starts_with("__read_only");
        argument.typeName = nameOf(*image);
    } else if (type.kind == CXType_OCLSampler) {
        argument.kind = ArgumentKind::Sampler;
    } else if (argument.type) {
        argument.kind = ArgumentKind::Value;
    }
    return argument;
}

/// The words of the declaration as clang prints it, with macros expanded and constants evaluated.
/// The C API has no other way to the `__kernel` qualifier and to attributes' values.
std::vector<std::string> declarationWords(const Cursor& function) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function.handle());
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    const std::string printed = take(clang_getCursorPrettyPrinted(function.handle(), policy));
    clang_PrintingPolicy_dispose(policy);
    return split(printed, " (),*\n");
}

} // namespace

std::string_view nameOf(AddressSpace space) {
    constexpr std::array<std::string_view, 5> names{"private", "global", "constant", "local",
                                                    "generic"};
    return names.at(static_cast<std::size_t>(space));
}

std::string KernelArgument::declaration() const {
    if (kind == ArgumentKind::Image)
        return fmt::format("{} {}",
                           usage.stores ? (usage.loads ? "read_write" : "write_only") : "read_only",
                           typeName);
    return space == AddressSpace::Private ? typeName
                                          : fmt::format("__{} {}", nameOf(space), typeName);
}

bool isKernel(const Cursor& function) {
    const std::vector<std::string> words = declarationWords(function);
    return std::ranges::count(words, "kernel") + std::ranges::count(words, "__kernel") > 0;
}

std::optional<Kernel> readKernel(const Cursor& function) {
    if (!isKernel(function))
        return std::nullopt;
    const std::vector<std::string> words = declarationWords(function);
    Kernel kernel{function.name(), function.location()};
    if (const auto attribute = std::ranges::find(words, "reqd_work_group_size");
        words.end() - attribute > 3) {
        for (const std::string& size : std::span(attribute + 1, 3))
            std::from_chars(size.data(), size.data() + size.size(),
                            kernel.requiredLocal.emplace_back());
    }
    // The function's type has arrays already turned into pointers; the parameters' types do not.
    for (const Cursor& parameter : function.arguments()) {
        const auto index = static_cast<unsigned>(kernel.arguments.size());
        kernel.arguments.push_back(argumentOf(parameter, clang_getArgType(function.type(), index)));
        if (kernel.arguments.back().name.empty())
            kernel.arguments.back().name = fmt::format("arg{}", index);
    }
    const std::vector<Cursor> parts = function.children();
    // Local memory is declared only in a kernel's outermost block.
    for (const Cursor& statement : (parts.empty() ? parts : parts.back().children())) {
        for (const Cursor& variable :
             statement.kind() == CXCursor_DeclStmt ? statement.children() : std::vector<Cursor>()) {
            if (variable.kind() == CXCursor_VarDecl &&
                spaceOf(variable.type()) == AddressSpace::Local)
                kernel.localVariables.push_back(
                    {variable.name(), static_cast<std::uint64_t>(sizeOf(variable.type()))});
        }
    }
    Tracer(kernel).trace(function);
    return kernel;
}

} // namespace kiln
