#include "support/randomkernel.h"

#include "data/fill.h"

#include <fmt/core.h>

#include <span>
#include <vector>

namespace kiln::test {
namespace {

constexpr std::string_view helpers = R"(
#define AT(p, i) (p)[(i) % 8]
typedef struct { uint a; uint2 b; uint c[3]; } Bundle;
__constant uint primes[4] = {2, 3, 5, 7};
uint bump(uint* counter) { return ++*counter; }
__global const uint* later(__global const uint* p, uint by) { return by & 1 ? p + by % 9 : &p[1]; }
uint swapped(__local uint* tile, uint value) {
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = tile[7 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value & 1)
        return value / 3;
    return value;
}
)";

/// In the patterns below, $E stands for any expression, $S for statements that a work-item may run
/// alone, $G for statements that its group runs together, and $U for a condition that is the same
/// across a group. $J leaves a loop, and $N is a new name.
class Writer {
public:
    explicit Writer(std::uint64_t seed) : m_seed(seed) {}

    std::string expand(std::string_view pattern, int depth, bool inLoop) {
        const std::string name = fmt::format("i{}", m_drawn++);
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] != '$') {
                text += pattern[at];
                continue;
            }
            const char kind = pattern[++at];
            const bool looping =
                inLoop || pattern.starts_with("for") || pattern.starts_with("{ uint");
            text += kind == 'N' ? name : part(kind, depth, looping);
        }
        return text;
    }

private:
    using Patterns = std::initializer_list<std::string_view>;

    std::string_view pick(Patterns patterns) { return patterns.begin()[draw(patterns.size())]; }
    std::uint64_t draw(std::uint64_t count) { return randomBits(m_seed, m_drawn++) % count; }

    std::string part(char kind, int depth, bool inLoop) {
        if (kind == 'E')
            return fmt::format("({})", expand(expression(depth), depth - 1, inLoop));
        if (kind == 'J')
            return std::string(inLoop ? pick({"break;", "continue;"}) : ";");
        if (kind == 'U')
            return std::string(
                pick({"n > 2", "n > 3", "get_group_id(0) & 1", "(get_global_id(0) / 8) & 2",
                      "in[get_global_id(0) / 8] & 1", "lid < 8", "lid > 8"}));
        std::string text;
        for (std::uint64_t count = 1 + draw(2); count > 0; --count)
            text += expand(kind == 'G' && draw(3) > 0 ? together(depth, inLoop) : alone(depth),
                           depth - 1, inLoop) +
                    "\n";
        return text;
    }

    std::string_view expression(int depth) {
        if (depth <= 0 || draw(3) == 0)
            return pick({"x", "y", "lid", "n", "17u", "*p", "s.b.y", "v.z", "own[2]", "in[lid]"});
        return pick({"$E + $E", "$E * $E", "$E ^ $E >> 3", "$E / ($E | 1)", "$E & 1 ? $E : $E",
                     "(uint)($E & 1 && $E & 2)", "in[$E % 64]", "AT(own, $E)", "primes[$E & 3]",
                     "s.c[$E % 3]", "*later(in, $E)", "vload4($E % 16, in).w",
                     "((__global const uint2*)in + $E % 32)->y", "min($E, $E)",
                     "((uint4)($E) + v).s1", "(uint)sizeof(in[$E])"});
    }

    std::string_view alone(int depth) {
        if (depth <= 0 || draw(2) == 0)
            return pick({"x += $E;", "y = $E;", "AT(own, $E) ^= $E;", "own[bump(&z) % 8]++;",
                         "own[z++ % 8] += $E;", "s.c[$E % 3] = $E;", "v.yz = (uint2)($E, $E);",
                         "vstore2(v.lo, $E % 4, own);", "p = $E & 1 ? in + $E % 64 : later(in, x);",
                         "atomic_add(&own[3], $E);", "((__global uint4*)own)[1].xw += v.zy;",
                         "(*(&s)).b.x -= $E;"});
        return pick({"if ($E & 1) { $S }", "if ($E & 2) { $S } else { $S }",
                     "for (uint $N = lid % 3; $N < 3; ++$N) { $S if ($E & 4) $J $S }",
                     "switch ($E % 4) { case 0: $S case 1: $S break; default: $S }"});
    }

    std::string_view exchange() {
        return pick({"x ^= swapped(tile, $E);", "tile[lid] = $E; barrier(CLK_LOCAL_MEM_FENCE); y "
                                                "+= tile[$E % 8]; barrier(CLK_LOCAL_MEM_FENCE);"});
    }

    std::string_view together(int depth, bool inLoop) {
        // Half of the kernels keep to barriers that the checker leaves as they are.
        if (m_seed % 2 == 1)
            return inLoop || draw(3) == 0
                       ? exchange()
                       : "for (uint $N = get_group_id(0) & 1; $N < n; ++$N) { $G $G }";
        if (depth <= 0 || draw(4) == 0)
            return pick({exchange(), exchange(), "if ($U) $J",
                         "if (lid & 1) { $S if (n == 99) return; }",
                         "if ($U) { $S if ($U) return; }"});
        return pick(
            {"if ($U) { $G }", "if ($U) { $G } else { $G }",
             "for (uint $N = 0; $N < n; ++$N) { $G }",
             "for (uint $N = lid / 8; $N < 2; ++$N) { $G if ($E & 1) continue; own[4] += $E; }",
             "{ uint $N = 0; while ($N++ < 2) { $G } }",
             "{ uint $N = 0; do { $G } while (++$N < n); }"});
    }

    std::uint64_t m_seed;
    std::uint64_t m_drawn = 0;
};

} // namespace

std::string randomKernel(std::uint64_t seed) {
    constexpr int depth = 3;
    return std::string(helpers) + Writer(seed).expand(R"(
__kernel void k(__global const uint* in, __global uint* out, uint n) {
    __local uint tile[8];
    const uint lid = get_local_id(0);
    __global uint* own = out + 8 * get_global_id(0);
    __global const uint* p = in + lid;
    uint x = in[get_global_id(0)], y = 1, z = 0;
    uint4 v = (uint4)(1, 2, 3, 4);
    Bundle s = {1, (uint2)(2, 3), {4, 5, 6}};
    $G $G
    own[0] += x + s.b.x + s.c[1];
    if ($E & 1)
        return;
    own[1] += y + z + v.y + *p;
}
)",
                                                      depth, false);
}

} // namespace kiln::test
