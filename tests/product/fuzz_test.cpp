#include "data/datafile.h"
#include "data/files.h"
#include "exchange/spoolreader.h"
#include "exchange/tracetables.h"
#include "project/projectfile.h"
#include "support/madetrace.h"
#include "support/scratch.h"
#include "worker/protocol/messages.h"
#include "workflow/setup.h"

#include <gmock/gmock.h>

#include <random>
#include <sstream>

// Each parser gets damaged copies of a sound input. It must take some and refuse others, and never
// throw, hang or crash. `KILN_FUZZ_ROUNDS` makes it longer, as it is under the sanitizers.
namespace kiln::test {
namespace {

std::string damaged(std::string text, std::mt19937& random) {
    using namespace std::string_view_literals;
    constexpr std::array words{"-1"sv,
                               "0"sv,
                               "9223372036854775807"sv,
                               "18446744073709551616"sv,
                               "4294967295"sv,
                               "1e308"sv,
                               "nan"sv,
                               "("sv,
                               ")"sv,
                               "["sv,
                               "]"sv,
                               "{"sv,
                               "}"sv,
                               "\""sv,
                               "'"sv,
                               ","sv,
                               ";"sv,
                               ":"sv,
                               "\n"sv,
                               "<<"sv,
                               "/"sv,
                               "%"sv,
                               "\0"sv,
                               "\xFF\xFF\xFF\xFF"sv,
                               "\xEF\xBB\xBF"sv};
    for (auto changes = 1 + random() % 3; changes > 0 && !text.empty(); --changes) {
        const std::size_t at = random() % text.size();
        const std::size_t size = 1 + random() % 8;
        const std::string_view word = words.at(random() % words.size());
        switch (random() % 6) {
        case 0:
            text[at] = static_cast<char>(random());
            break;
        case 1:
            text.erase(at, random() % 8 == 0 ? text.size() : size);
            break;
        case 2:
            text.insert(at, text.substr(random() % text.size(), size * size));
            break;
        case 3:
            text.replace(at, word.size(), word);
            break;
        default:
            if (const std::size_t digit = text.find_first_of("0123456789", at);
                digit != std::string::npos)
                text.replace(digit, text.find_first_not_of("0123456789.", digit) - digit, word);
        }
    }
    return text;
}

void fuzz(const std::string& sound, const std::function<bool(const std::string&)>& takes) {
    const char* wanted = std::getenv("KILN_FUZZ_ROUNDS");
    const int rounds = wanted != nullptr ? std::stoi(wanted) : 2000;
    ASSERT_TRUE(takes(sound));
    std::mt19937 random(1);
    int taken = 0;
    for (int round = 0; round < rounds; ++round) {
        const std::string text = damaged(sound, random);
        ASSERT_NO_THROW(taken += takes(text) ? 1 : 0) << testing::PrintToString(text);
    }
    EXPECT_THAT(taken, testing::AllOf(testing::Gt(0), testing::Lt(rounds)));
}

TEST(Fuzzing, Expressions) {
    fuzz("round_up(N * 3 / 4, 16) % 7 + (N >> 2 ? -min(N, 0x20) : 1.5f) - (1 << 5) / -1",
         [](const std::string& text) {
             const auto lookUp = [](const std::string&) -> Result<Number> { return Integer{100}; };
             std::ignore = evaluate(Expression{text}, Arithmetic::Real, lookUp);
             return evaluate(Expression{text}, Arithmetic::C, lookUp).has_value();
         });
}

TEST(Fuzzing, DataFiles) {
    Scratch files;
    const DataType type = DataType::of({Scalar::Int});
    Bytes elements(6 * type.size, std::uint8_t{1});
    for (const char* name : {"a.npy", "a.csv"}) {
        ASSERT_TRUE(saveDataFile(files / name, type, {2, 3}, elements));
        fuzz(files.read(name), [&](const std::string& text) {
            std::ignore = shapeOfDataFile(files.write(name, text), type);
            return loadDataFile(files / name, type, {2, 3}, elements).has_value();
        });
    }
}

TEST(Fuzzing, BuildLogs) {
    const auto isPlaced = [](const Diagnostics& found) {
        return !found.empty() && found.front().location.line != 0;
    };
    ProgramSource source;
    source.append("a\nb\nc\n", {"k.cl", 1, 1});
    fuzz("error: /tmp/x.cl:2:5: use of undeclared identifier 'n'\n",
         [&](const std::string& text) { return isPlaced(parseBuildLog(text, source)); });
    fuzz("<kernel>:3:14: warning: unused\n  int n;\n      ^\n",
         [&](const std::string& text) { return isPlaced(parseBuildLog(text, source)); });
    fuzz("Invalid write of size 4 at global memory address 0x10\n\tKernel: k\n\tEntity: "
         "Global(4,0,0) Local(0,0,0) Group(4,0,0)\n\tAt line 2 (column 3) of input.cl:\n",
         [&](const std::string& text) { return isPlaced(parseOclgrindLog(text, source)); });
}

TEST(Fuzzing, Projects) {
    fuzz(readFile(examplePath("life")).value(), [](const std::string& text) {
        const auto project = readProject(text);
        EXPECT_TRUE(!project || readProject(writeProject(*project))) << text;
        return project.has_value();
    });
}

TEST(Fuzzing, Traces) {
    Scratch files;
    std::ostringstream sound;
    writeTrace(sound, madeTrace(8));
    fuzz(sound.str(), [&](const std::string& text) {
        const auto trace = readTrace(files.write("t.json", text));
        if (std::ostringstream again; trace) {
            EXPECT_GT(tableOf(summarize(trace->timeline)).rows.size(), 1);
            writeTrace(again, *trace);
        }
        return trace && trace->gaps.empty();
    });
}

TEST(Fuzzing, TheRecordsOfACapture) {
    Scratch files;
    {
        const Environment layer("OPENCL_LAYERS", std::filesystem::path(KILN_CLI).replace_filename(
                                                     "libkiln-capture.so"));
        const Environment folder(spool::folderVariable, files.folder());
        ASSERT_EQ(execute(KILN_APPLICATION, {"pipeline"}).status, 0);
    }
    const std::string name = std::filesystem::directory_iterator(files.folder())->path().filename();
    const std::string records = files.read(name);
    fuzz(records.substr(0, records.find_last_not_of('\0') + 64), [&](const std::string& text) {
        files.write(name, text);
        const Trace trace = readSpools(files.folder()).trace;
        std::ignore = summarize(trace.timeline);
        return trace.gaps.empty();
    });
}

template <class Value>
void fuzzFrames(const Value& sound) {
    fuzz(encodeFrame(sound), [](const std::string& bytes) {
        FrameReader<Value> reader;
        reader.feed(bytes);
        return reader.next().value_or(std::nullopt).has_value();
    });
}

TEST(Fuzzing, TheProtocol) {
    fuzzFrames<Request>(RunPlan{loadSetup({examplePath("life")}, {}).plan});
    fuzzFrames<Message>(Pass{.timeline = madeTrace(4).timeline});
}

} // namespace
} // namespace kiln::test
