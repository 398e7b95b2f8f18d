#include "workflow/generated.h"

#include "check/preprocess.h"
#include "workflow/tools.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

Outcome<Listing> irIn(std::string_view bitcode, const Setup& setup, const Watch& watch) {
    // PoCL's LLVM is older than this one, which must neither mend its module nor improve it.
    return runTool(KILN_CLANG_PROGRAM,
                   {"-x", "ir", "-S", "-emit-llvm", "-w", "-Xclang", "-disable-llvm-passes",
                    "-Xclang", "-disable-llvm-verifier", "-mllvm",
                    "-disable-auto-upgrade-debug-info", "-o", "-", "-"},
                   bitcode, watch.stop)
        .map([&](const std::string& text) {
            return Listing{
                "LLVM IR", "One work-item's code, before PoCL wraps it in loops over the group.",
                readLlvmIr(text, setup.plan.programs.front(), setup.analysis.globalNames)};
        });
}

/// PoCL compiles a kernel once for each local size, and once for any.
Outcome<Listing> assemblyIn(const std::map<std::string, std::string_view>& files,
                            const Setup& setup, const Watch& watch) {
    Listing listing{"Assembly", "One work-group's code, with its loops over the work-items."};
    std::set<std::string> seen;
    for (const Launch* launch : setup.plan.steps()) {
        Extent local = launch->shape.local;
        local.resize(3, local.empty() ? 0 : 1);
        const std::string folder = fmt::format("/{}/{}", launch->kernel, fmt::join(local, "-"));
        const auto file = std::ranges::find_if(files, [&](const auto& each) {
            return each.first.ends_with(".so") &&
                   (each.first.starts_with(folder + "-") || each.first.starts_with(folder + "/"));
        });
        if (file == files.end() || !seen.insert(folder).second)
            continue;
        const ToolInput object(file->second);
        const auto text = runTool("objdump",
                                  {"-l", "--no-show-raw-insn",
                                   "--disassemble=_pocl_kernel_" + launch->kernel, object.path()},
                                  "", watch.stop);
        if (!text)
            return tl::unexpected(text.error());
        listing.lines.push_back(
            {launch->shape.local.empty()
                 ? fmt::format("// {}, for any local size. Set one to see the code that runs.",
                               launch->kernel)
                 : fmt::format("// {}, for local size {}", launch->kernel,
                               fmt::join(launch->shape.local, " x "))});
        std::ranges::move(readDisassembly(*text, setup.plan.programs.front()),
                          std::back_inserter(listing.lines));
        listing.lines.emplace_back();
    }
    return listing;
}

} // namespace

Outcome<std::vector<Listing>> listGenerated(const Setup& setup, const Device& device,
                                            Worker& worker, const Watch& watch) {
    if (const auto obstacle = obstacleTo(setup))
        return tl::unexpected(*obstacle);
    const bool nvidia = device.platform.starts_with("NVIDIA");
    if (!nvidia && !device.isPocl())
        return fail(
            Status::Invalid, Code::Usage,
            fmt::format("Kiln reads the code of NVIDIA's driver and of PoCL, but not of {}.",
                        device.platform));
    Plan plan = setup.plan;
    plan.programs.front().options += nvidia ? " -nv-line-info" : " -g";
    const auto binary = worker.call(BuildBinary{std::move(plan)}, watch);
    if (!binary)
        return tl::unexpected(binary.error());
    if (nvidia)
        return std::vector{
            Listing{"PTX", "Code for a virtual GPU, which the driver compiles once more.",
                    readPtx(binary->substr(0, binary->find('\0')), setup.plan.programs.front())}};
    const auto files = filesInPoclBinary(*binary);
    if (!files.contains("/program.bc"))
        return fail(Status::Invalid, Code::Driver,
                    "this version of PoCL gave a binary that Kiln cannot read.");
    std::vector<Listing> listings;
    const auto ir = irIn(files.at("/program.bc"), setup, watch);
    const auto assembly = assemblyIn(files, setup, watch);
    for (const Outcome<Listing>* listing : {&ir, &assembly}) {
        if (*listing && !(*listing)->lines.empty())
            listings.push_back(**listing);
    }
    if (listings.empty() && !ir)
        return tl::unexpected(ir.error());
    return listings;
}

} // namespace kiln
