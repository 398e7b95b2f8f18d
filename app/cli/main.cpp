#include "commands.h"
#include "manual.h"

#include "workflow/grading.h"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace kiln::cli {
namespace {

class CommandLine {
public:
    CommandLine() {
        m_app.set_version_flag("--version", "kiln-cli " KILN_VERSION);
        m_app.add_flag_callback(
            "--man-page", [this] { throw CLI::CallForVersion(manPageOf(m_app), 0); },
            "Print the man page");
        m_app.add_flag_callback(
            "--bash-completion", [this] { throw CLI::CallForVersion(bashCompletionOf(m_app), 0); },
            "Print a script for bash to source");
        m_app.require_subcommand(1);
        m_app.add_flag("--json", m_options.json, "Print one JSON object");
        m_app.footer("Exit status: 0 ok; 1 build error, fault, crash, timeout or mismatch; 2 "
                     "invalid; 3 no device. capture exits as its command did.");

        add("devices", "List platforms, devices and their properties", listDevices)
            ->add_flag("--brief", m_options.brief, "Only the summary of each device");
        addSourceCommands();
        addWithFile("init", "Write the guessed project beside a source file", init)
            ->add_flag("--force", m_options.force, "Replace a project that exists");

        CLI::App* running = addWithFile("run", "Build, run, verify, check bounds and time", run);
        repeatable(
            running->add_option("--save", m_options.saves,
                                "Write a buffer to .npy, .csv, .tsv, .txt, .bin, .png or .jpg"),
            "BUFFER=FILE");
        running->add_option("--trace", m_options.trace, "Write the timeline as Chrome trace JSON")
            ->type_name("FILE");
        running
            ->add_option("--save-binary", m_options.binary,
                         "Write the program binary that the driver built")
            ->type_name("FILE");

        CLI::Option* unchecked =
            running->add_flag("--no-check", m_options.unchecked, "Leave out the bounds check");
        addItem(running, "Show only what this work-item prints")->excludes(unchecked);

        addCheck();
        addStudies();
        addRecording("debug", "List the steps and values of one work-item", debug);
        addRecording("warps", "Show a group's coalescing, bank conflicts and divergence", showWarps)
            ->add_option("--width", m_options.model.width, "Work-items in a warp; 32 by default")
            ->check(CLI::IsMember({32, 64}));
        addTeaching();
        addTraces();

        CLI::App* exporting = addWithFile("export", "Write a standalone host program", exportHost);
        const std::map<std::string, HostLanguage> languages{
            {"c", HostLanguage::C}, {"cpp", HostLanguage::Cpp}, {"pyopencl", HostLanguage::Python}};
        exporting
            ->add_option_function<std::string>(
                "--to",
                [this, languages](const std::string& name) {
                    m_options.language = languages.at(name);
                },
                "The language")
            ->required()
            ->transform(CLI::IsMember(languages, CLI::ignore_case));
        exporting->add_option("-o,--output", m_options.folder, "The folder to write into")
            ->required()
            ->type_name("DIR");
    }

    int execute(int argc, char** argv) {
        Findings findings;
        try {
            m_app.parse(argc, argv);
            findings = m_command(m_options);
        } catch (const CLI::Success& request) {
            return m_app.exit(request);
        } catch (const CLI::ParseError& error) {
            m_options.json = std::any_of(argv, argv + argc,
                                         [](std::string_view word) { return word == "--json"; });
            findings.refuse(Code::Usage, std::string(error.what()) + ". See `kiln-cli --help`.");
        }
        (m_options.json ? printJson : printText)(findings);
        return findings.exitStatus.value_or(exitStatusOf(findings.status));
    }

private:
    using Command = Findings (*)(const Options&);

    static void repeatable(CLI::Option* option, const char* valueName) {
        option->type_name(valueName)->allow_extra_args(false);
    }

    CLI::Option* addItem(CLI::App* app, const char* description) {
        return app->add_option("--item", m_options.item, description)->type_name("ID");
    }

    CLI::App* addRecording(const char* name, const char* description, Command command) {
        CLI::App* app = addWithFile(name, description, command);
        addItem(app, "A work-item's global id, such as 17 or 3,4; the first by default");
        app->add_option("--launch", m_options.launch,
                        "Which launch of a pass; the first by default")
            ->type_name("NUMBER")
            ->check(CLI::Range(std::uint64_t{1}, mostCommands).description(""));
        return app;
    }

    void addSourceCommands() {
        addWithFile("lint", "Show diagnostics and kernel signatures; needs no device", lint)
            ->add_flag("--fix", m_options.fixes,
                       "Mend pasted characters and like mistakes in the files");
        addWithFile("generated", "Show the code that the driver builds, by source line",
                    showGenerated);
        CLI::App* app = add("port", "Translate CUDA kernels to OpenCL C", port);
        app->remove_option(app->get_option("--device"));
        app->add_option("FILE", m_options.file, "A .cu file")->required()->type_name("");
        app->add_option("-o,--output", m_options.folder,
                        "The .cl file to write; without one, only the diff is shown")
            ->type_name("FILE");
        app->add_flag("--force", m_options.force, "Replace a file that exists");
    }

    void addTraces() {
        CLI::App* app =
            add("capture", "Record any OpenCL program, and exit as it does", captureProgram);
        app->remove_option(app->get_option("--device"));
        app->add_option("--trace", m_options.trace, "Write its timeline as Chrome trace JSON")
            ->type_name("FILE");
        CLI::Option* folder =
            app->add_option("-o,--output", m_options.folder, "The folder for the project")
                ->type_name("DIR");
        app->add_option("--extract", m_options.launchToExtract,
                        "Make a project of a kernel's first launch, or of that one")
            ->type_name("KERNEL[:NUMBER]")
            ->needs(folder);
        app->add_option("COMMAND", m_options.command, "After --, the program and its arguments")
            ->required()
            ->type_name("");
        app->positionals_at_end();

        app = add("trace", "Summarise a trace, and say what follows from it", showTrace);
        app->remove_option(app->get_option("--device"));
        app->add_option("FILE", m_options.file, "Chrome trace JSON")->required()->type_name("");
        app->add_option("--against", m_options.baseline, "Compare it with another")
            ->type_name("FILE");
        app->add_option("--export", m_options.trace,
                        "Write what could be read in Kiln's own layout")
            ->type_name("FILE");
    }

    void addRecordedTimes(CLI::App* app) {
        app->add_flag("--record", m_options.records,
                      "Keep the results beside the project, for other machines");
        app->add_flag("--recorded", m_options.showsRecorded,
                      "Also show what other devices have recorded");
    }

    void addTeaching() {
        CLI::App* app = add("grade", "Mark answers to a lesson, each in a sandbox", gradeAnswers);
        app->preparse_callback([this](std::size_t) {
            m_options.timeoutSeconds = std::chrono::duration<double>(answerTimeLimit).count();
        });
        app->add_option("LESSON", m_options.file, "A lesson's folder, or a handout")
            ->required()
            ->type_name("");
        app->add_option("FILE", m_options.answers, "The answers")->required()->type_name("");
        repeatable(app->add_option("--export", m_options.exports, "Write the marks as CSV"),
                   "FILE");
        addTimeout(app, "The limit for one pass; 10 by default");

        app = add("handout", "Pack a lesson's folder into one file", handOut);
        app->add_option("LESSON", m_options.file, "A lesson's folder")->required()->type_name("");
        app->add_option("-o,--output", m_options.folder, "NAME.kilnlesson by default")
            ->type_name("FILE");
        app->add_flag("--with-solution", m_options.withSolution, "Leave the solution in");
    }

    void addTimeout(CLI::App* app, const char* description) {
        constexpr double week = 604800;
        app->add_option("--timeout", m_options.timeoutSeconds, description)
            ->type_name("SECONDS")
            ->check(CLI::Range(0.001, week).description(""));
    }

    CLI::App* addStudy(const char* name, const char* description, Command command) {
        CLI::App* app = addWithFile(name, description, command);
        app->add_flag("--cold", m_options.cold, "Empty the caches before each timed pass");
        repeatable(app->add_option("--export", m_options.exports,
                                   "Write the results as .csv, .json, .svg or .html"),
                   "FILE");
        return app;
    }

    void addStudies() {
        CLI::App* app = addStudy("compare", "Time variants and devices in turns", compareAll);
        app->get_option("--kernel")
            ->expected(1, -1)
            ->allow_extra_args(false)
            ->description("A kernel to compare; may repeat");
        CLI::Option* sizes =
            app->add_option("--over", m_options.sizes, "Over sizes: N=64,256 or N=64..4096")
                ->type_name("NAME=SIZES");
        CLI::Option* cores =
            app->add_flag("--cores", m_options.byCores, "Split a CPU, from one core up to all")
                ->excludes(sizes);
        app->add_option("--seconds", m_options.budgetSeconds, "The time for sampling; 2 by default")
            ->check(CLI::Range(0.01, 86400.0).description(""));
        app->add_option("--baseline", m_options.baseline,
                        "Run this saved one too, and fail if slower than it")
            ->type_name("FILE")
            ->excludes(cores);
        app->add_option("--tolerance", m_options.tolerancePercent,
                        "How much slower it may be; 5 by default")
            ->type_name("PERCENT")
            ->needs("--baseline")
            ->check(CLI::Range(0.0, 10000.0).description(""));
        app->add_option("--save-baseline", m_options.savedBaseline,
                        "Save the sources and set-up as a baseline")
            ->type_name("FILE");

        addRecordedTimes(app);

        app = addStudy("slide", "Run every value of one of the lab's sliders", slideThrough);
        app->remove_option(app->get_option("--cold"));
        app->add_option("--slider", m_options.slider,
                        "A parameter, or local_x and the like; the first by default")
            ->type_name("NAME");
        addRecordedTimes(app);

        app = addStudy("tune", "Search the swept parameters, or else local sizes", tuneKernels);
        repeatable(app->add_option("--sweep", m_options.overrides.sweeps, "Sweep a parameter"),
                   "NAME=VALUES");
        app->add_option("--budget", m_options.budget, "Try at most so many configurations")
            ->type_name("COUNT")
            ->check(CLI::Range(1, 1000000).description(""));
        app->add_flag("--resume", m_options.resume,
                      "Keep earlier results that no edit has outdated");
        app->add_flag("--apply", m_options.apply, "Write the winner into the project file");

        addStudy("explain", "Set a run beside what its device can do", explainTime);
        add("profile", "Measure a device's bandwidth, peaks, transfers and latency",
            profileDevices);
    }

    void addCheck() {
        CLI::App* app = addWithFile(
            "check", "Look for bad accesses, races, divergent barriers and more", checkKernels);
        std::map<std::string, Code> codes;
        for (const Code code : check::faultCodes)
            codes.emplace(nameOf(code), code);
        repeatable(app->add_option_function<std::vector<std::string>>(
                          "--only",
                          [this, codes](const std::vector<std::string>& names) {
                              for (const std::string& name : names)
                                  m_options.only.push_back(codes.at(name));
                          },
                          "Look only for these")
                       ->delimiter(',')
                       ->transform(CLI::IsMember(codes, CLI::ignore_case)),
                   "CODE,...");
        app->add_flag("--counts", m_options.counts,
                      "List each line's loads, stores, bytes and arithmetic");
    }

    CLI::App* add(const char* name, const char* description, Command command) {
        CLI::App* app = m_app.add_subcommand(name, description)->callback([this, command] {
            m_command = command;
        });
        app->add_flag("--json", m_options.json, "Print one JSON object");
        repeatable(app->add_option("--device", m_options.devices,
                                   "An index, cpu, gpu or part of a name; may repeat"),
                   "DEVICE");
        return app;
    }

    CLI::App* addWithFile(const char* name, const char* description, Command command) {
        CLI::App* app = add(name, description, command);
        app->add_option("FILE", m_options.file, "A .cl file or a .kiln.toml project")
            ->required()
            ->type_name("");
        repeatable(
            app->add_option("--kernel", m_options.kernels, "The kernel to launch")->expected(1),
            "NAME");
        repeatable(app->add_option("--set", m_options.overrides.values, "Set a parameter"),
                   "NAME=VALUE");
        repeatable(app->add_option("-D", m_options.overrides.macros, "Define a macro"),
                   "NAME[=VALUE]");
        repeatable(
            app->add_option("-I", m_options.overrides.includeFolders, "Add an include folder"),
            "DIR");
        addTimeout(app, "The limit for one pass; 30 by default");
        return app;
    }

    CLI::App m_app{"Runs, verifies and times OpenCL kernels without host code.", "kiln-cli"};
    Options m_options;
    Command m_command = nullptr;
};

} // namespace
} // namespace kiln::cli

int main(int argc, char** argv) {
    try {
        if (argc == 2 && std::string_view(argv[1]) == kiln::attemptCommand)
            return kiln::cli::attemptAnswer();
        return kiln::cli::CommandLine().execute(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "kiln-cli: %s\n", error.what());
        return 2;
    }
}
