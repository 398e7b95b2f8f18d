#include "check/touches.h"
#include "check/warps.h"
#include "support/ondevice.h"

namespace kiln::test {
namespace {

using namespace testing;

class Warps : public OnDevice {
protected:
    /// One group of 64 runs `body`.
    std::vector<std::string> verdictsOn(const std::string& body, check::WarpModel model = {}) {
        const kiln::Setup setup =
            load("__kernel void k(__global float* a) {\n__local float s[2112]; const int i = "
                 "get_local_id(0);\n" +
                     body + "\n}",
                 "buffers.a = { shape = [4096], fill = 1 }\nsteps = [{ kernel = 'k', global = "
                 "[64], local = [64], args.a = 'a' }]");
        recording = record(setup, device(), pool(), WorkItem(), {}).value().recording;
        std::vector<std::string> verdicts;
        for (const check::WarpSite& site : check::warpSitesOf(*recording, model))
            verdicts.push_back(site.verdict());
        return verdicts;
    }

    std::shared_ptr<const check::Recording> recording;
};

TEST_F(Warps, CountTransactions) {
    const std::string body = "a[i] = 0; a[2 * i] = 0; a[32 * i] = 0; a[i + 1] = 0; a[0] = 0; "
                             "vstore4((float4)0, i, a); ((__global float4*)a)[i].x = 0;";
    EXPECT_THAT(verdictsOn(body),
                ElementsAre("coalesced: 4 transactions", "8 transactions, not 4",
                            "32 transactions, not 4", "5 transactions, not 4",
                            "coalesced: 1 transaction", "coalesced: 16 transactions",
                            "16 transactions, not 4"));
    EXPECT_THAT(verdictsOn(body, {64}), Contains("64 transactions, not 4"));
}

TEST_F(Warps, CountBankConflictsAndDivergence) {
    EXPECT_THAT(verdictsOn("s[i] = 0; s[2 * i] = 0; s[32 * i] = 0; s[33 * i] = 0; s[5] = 0; if (i "
                           "% 2) return; if (i < 32) return;"),
                ElementsAre("no bank conflict", "bank conflicts: 2 turns, not 1",
                            "bank conflicts: 32 turns, not 1", "no bank conflict",
                            "no bank conflict", "diverges in 2 of 2 warp visits",
                            "all lanes agree"));
    EXPECT_THAT(verdictsOn("s[i] = 0; if (i < 32) return;", {64}),
                ElementsAre("no bank conflict", HasSubstr("diverges")));
}

TEST_F(Warps, TellWhatAWorkItemTouches) {
    verdictsOn("for (int j = 0; j < 3; ++j) a[100 + i] += a[1000 + 64 * j + i];");
    const auto touches = check::touchesOf(*recording, 5, 6);
    ASSERT_THAT(touches, SizeIs(1));
    EXPECT_THAT(touches.begin()->second.read, ElementsAre(105, 1005, 1069, 1133));
    EXPECT_THAT(touches.begin()->second.written, ElementsAre(105));
}

} // namespace
} // namespace kiln::test
