#include "workflow/extraction.h"

#include "data/files.h"
#include "data/text.h"
#include "workflow/setup.h"

#include <QProcess>
#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using CapturedType = spool::Argument::Type;

Expressions expressionsOf(const Extent& sizes) {
    Expressions all;
    std::ranges::transform(sizes, std::back_inserter(all),
                           [](std::uint64_t size) { return Expression{std::to_string(size)}; });
    return all;
}

void adoptOptions(const CapturedLaunch& launch, Project& project, Diagnostics& warnings) {
    const QStringList words =
        QProcess::splitCommand(QString::fromStdString(launch.program.options));
    for (qsizetype index = 0; index < words.size(); ++index) {
        const std::string word = words[index].toStdString();
        const bool takesValue = word.starts_with("-D") || word.starts_with("-I");
        const std::string value = word.size() == 2 && takesValue
                                      ? words.value(++index).toStdString()
                                      : word.substr(std::min<std::size_t>(2, word.size()));
        if (word.starts_with("-I"))
            project.includeFolders.push_back((fs::path(launch.folder) / value).lexically_normal());
        else if (takesValue)
            project.options +=
                fmt::format(" {1}-D{0}{1}", value, value.find(' ') != std::string::npos ? "'" : "");
        else if (word.starts_with("-cl-") || word == "-w")
            project.options += " " + word;
        else
            warnings.push_back(
                {Severity::Warning, Code::Project,
                 fmt::format("the build option `{}` is left out, as OpenCL does not define it.",
                             word)});
    }
    project.options = trimmed(project.options);
    // Drivers look there too.
    if (containsWord(launch.program.source, "include"))
        project.includeFolders.push_back(launch.folder);
}

decltype(ArgumentSpec::value) valueOf(const DataType& type, const std::string& bytes) {
    const Bytes all(bytes.begin(), bytes.end());
    std::vector<MemberSpec> members;
    for (const Component& component : type.components()) {
        const std::string member =
            type.isStruct() ? component.name.substr(0, component.name.find_first_of(".[")) : "";
        if (members.empty() || members.back().name != member)
            members.push_back({member});
        members.back().numbers.push_back(
            {formatScalar(component.scalar, ByteView(all).subspan(component.offset))});
    }
    if (type.isStruct())
        return members;
    return members.front().numbers;
}

class Extractor {
public:
    Extractor(const CapturedLaunch& launch, const Kernel& kernel, Project& project)
        : m_launch(launch), m_kernel(kernel), m_project(project) {}

    /// Of each data file: its name among the spools, its name in the project, and its size.
    std::vector<std::tuple<std::string, std::string, std::uint64_t>> files;

    Result<ArgumentSpec> argumentAt(std::size_t index) {
        const KernelArgument& wanted = m_kernel.arguments[index];
        const auto& [given, bytes] = m_launch.arguments[index];
        const std::uint64_t elementBytes = wanted.type ? wanted.type->size : 1;
        if (wanted.kind == ArgumentKind::Value && wanted.type && bytes.size() == elementBytes)
            return ArgumentSpec{wanted.name, valueOf(*wanted.type, bytes)};
        if (wanted.kind == ArgumentKind::Local && given.type == CapturedType::NoValue)
            return ArgumentSpec{
                wanted.name,
                LocalCount{{std::to_string((given.size + elementBytes - 1) / elementBytes)}}};
        if (wanted.kind == ArgumentKind::Sampler && given.type == CapturedType::Sampler &&
            given.addressing < addressingNames.size())
            return ArgumentSpec{
                wanted.name,
                Expressions{
                    {Sampler{given.normalized != 0,
                             static_cast<Sampler::Addressing>(given.addressing), given.linear != 0}
                         .name()}}};
        if (wanted.kind == ArgumentKind::Buffer && given.type != CapturedType::Unknown &&
            bytes.find_first_not_of('\0') == std::string::npos)
            return ArgumentSpec{wanted.name, Expressions{{"null"}}};
        if (wanted.takesBuffer() && given.type == CapturedType::Memory && given.memory <= index &&
            given.size >= elementBytes && addBuffer(wanted, given, index))
            return ArgumentSpec{wanted.name, Expressions{{m_kernel.arguments[given.memory].name}}};
        return failure(
            fmt::format("the argument `{}` cannot be extracted. A project takes no pipe, shared "
                        "virtual memory, shared graphics object or unusual image format.",
                        wanted.name));
    }

private:
    bool addBuffer(const KernelArgument& wanted, const spool::Argument& given, std::size_t index) {
        const KernelArgument& first = m_kernel.arguments[given.memory];
        const std::uint64_t elementBytes = first.type ? first.type->size : 1;
        const auto fileFor = [&](bool after) {
            const std::string name =
                fmt::format("{}-{}{}.bin", m_kernel.name, first.name, after ? "-expected" : "");
            files.emplace_back(spool::contentsFile(given.memory, after), name,
                               given.size / elementBytes * elementBytes);
            return ContentsSpec{FileFill{name}};
        };
        if (wanted.mayWrite() &&
            std::ranges::count(m_project.expectations, first.name, &ExpectSpec::buffer) == 0)
            m_project.expectations.push_back({first.name, fileFor(true)});
        if (given.memory != index)
            return true;
        BufferSpec& buffer = m_project.buffers.emplace_back(
            BufferSpec{.name = wanted.name,
                       .shape = expressionsOf({given.size / elementBytes}),
                       .fill = fileFor(false)});
        if (wanted.kind == ArgumentKind::Buffer) {
            buffer.type = wanted.type ? std::nullopt : std::optional(ElementType{Scalar::UChar});
            return true;
        }
        buffer.shape = expressionsOf(
            Extent(given.region.rend() - static_cast<std::ptrdiff_t>(rankOf(wanted.image)),
                   given.region.rend()));
        for (const ImageFormat& format : allImageFormats())
            buffer.image = format.orderCode == given.order && format.channelCode == given.channel
                               ? format
                               : buffer.image;
        return buffer.image.has_value();
    }

    const CapturedLaunch& m_launch;
    const Kernel& m_kernel;
    Project& m_project;
};

std::string whyNoLaunch(const WantedLaunch& wanted, const Timeline& timeline) {
    std::set<std::string> names;
    std::uint64_t count = 0;
    for (const Event& event : timeline.events) {
        if (event.what->kind == EventKind::Kernel)
            count += *names.insert(event.what->name).first == wanted.kernel ? 1 : 0;
    }
    if (count == 0)
        return fmt::format("no launch of `{}` ended.{}", wanted.kernel,
                           suggestName(wanted.kernel, std::vector(names.begin(), names.end())));
    return count < wanted.number
               ? fmt::format("`{}` ran only {}.", wanted.kernel, counted(count, "time"))
               : "the launch's buffers could not be copied: the program ended first, or the device "
                 "or the disk has no room.";
}

} // namespace

TracedSource sourceOf(const Trace& trace, const Activity& launch) {
    const TracedProgram& program = trace.timeline.programs.at(launch.program);
    TracedSource source{.name = (isIdentifier(launch.name) ? launch.name : "kernel") + ".cl"};
    source.files[source.name] = program.source;
    Project project{.sources = {source.name}};
    Diagnostics ignored;
    adoptOptions({.program = program, .folder = trace.folder}, project, ignored);
    project.steps = {{LaunchStep{launch.name}}};
    source.files[projectFileFor(source.name)] = writeProject(project);
    const QString text = QString::fromStdString(program.source);
    const QRegularExpression head(R"(kernel\b[^;{}]*?\b\K)" +
                                  QRegularExpression::escape(QString::fromStdString(launch.name)) +
                                  R"(\s*\()");
    source.line += text.left(std::max<qsizetype>(0, text.indexOf(head))).count('\n');
    return source;
}

Result<void> checkRoomFor(const WantedLaunch& wanted) {
    if (!isIdentifier(wanted.kernel) || wanted.number == 0)
        return failure("name a kernel and, from 1, which of its launches: `blur` or `blur:3`.");
    std::error_code ignored;
    for (const fs::path& file : {wanted.folder / (wanted.kernel + ".cl"),
                                 projectFileFor(wanted.folder / (wanted.kernel + ".cl"))}) {
        if (fs::exists(file, ignored))
            return failure(fmt::format("{} exists already. Choose another folder.", file.string()));
    }
    return {};
}

Result<fs::path> extractProject(const WantedLaunch& wanted, const Spooled& spooled,
                                const fs::path& spools, Diagnostics& warnings) {
    if (!spooled.launch)
        return failure(whyNoLaunch(wanted, spooled.trace.timeline));
    const CapturedLaunch& launch = *spooled.launch;
    if (launch.program.source.empty())
        return failure(fmt::format(
            "the program made `{}` from a binary, or by linking, so there is no source to extract.",
            launch.kernel));
    const fs::path source = wanted.folder / (wanted.kernel + ".cl");
    Project project{.sources = {source.filename()}};
    adoptOptions(launch, project, warnings);
    Diagnostics problems;
    const Analysis analysis =
        analyze(sourcesOf(project, wanted.folder, problems), {{source, launch.program.source}}, {});
    const Kernel* kernel = findNamed(analysis.kernels, launch.kernel);
    if (kernel == nullptr || kernel->arguments.size() != launch.arguments.size())
        return failure(fmt::format(
            "Kiln cannot read the signature of `{}`{}.", launch.kernel,
            analysis.diagnostics.empty() ? "" : ": " + analysis.diagnostics.front().message));

    LaunchStep step{launch.kernel, expressionsOf(launch.shape.global),
                    expressionsOf(launch.shape.local), expressionsOf(launch.shape.offset)};
    Extractor extractor(launch, *kernel, project);
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        auto argument = extractor.argumentAt(index);
        if (!argument)
            return failure(argument.error());
        step.arguments.push_back(std::move(*argument));
    }
    project.steps = {{std::move(step)}};
    std::error_code error;
    fs::create_directories(wanted.folder, error);
    for (const auto& [from, to, size] : extractor.files) {
        if (!error)
            fs::resize_file(spools / from, size, error);
        if (!error)
            fs::copy_file(spools / from, wanted.folder / to, error);
    }
    return (error ? failure(error.message()) : writeFile(source, launch.program.source))
        .and_then([&] { return writeFile(projectFileFor(source), writeProject(project)); })
        .map([&] { return projectFileFor(source); })
        .map_error([&](const std::string& reason) {
            return fmt::format("cannot write into {}: {}.", wanted.folder.string(), reason);
        });
}

} // namespace kiln
