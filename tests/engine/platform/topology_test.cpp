#include "engine/platform/topology.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "engine/platform/host_limits.h"
#include "engine/platform/write_file.h"
#include "engine/runners/runner_environment.h"
#include "engine/schedule/candidates.h"
#include "tests/support/temporary_folder.h"

namespace breakeven::platform {
namespace {

using testing::ElementsAre;

/// hwloc describes the machine that the environment gives it.
Topology topology_with(const char* variable, const std::string& value, const std::vector<int>& processors) {
    setenv(variable, value.c_str(), 1);
    Topology topology = read_topology(processors);
    unsetenv(variable);
    return topology;
}

TEST(Topology, AddsUpTheCachesOfTheDiesThatMayBeUsed) {
    const std::string two_dies = "pack:1 l3:2(size=32000000) l2:2(size=1000000) core:1 pu:2";
    const Topology all = topology_with("HWLOC_SYNTHETIC", two_dies, {0, 1, 2, 3, 4, 5, 6, 7});
    EXPECT_EQ(all.last_cache_bytes, 64'000'000);
    EXPECT_EQ(all.core_cache_bytes, 1'000'000);
    EXPECT_EQ(all.cores.size(), 4);
    EXPECT_EQ(all.fast_cores, 0);
    EXPECT_EQ(runners::places_of(all), "cores");
    EXPECT_EQ(topology_with("HWLOC_SYNTHETIC", two_dies, {0, 2}).last_cache_bytes, 32'000'000);
}

TEST(Topology, PutsFastCoresFirstAndTriesThemAlone) {
    const auto sets = [](unsigned mask) {
        return fmt::format(R"(cpuset="{0:#x}" complete_cpuset="{0:#x}" nodeset="0x1" complete_nodeset="0x1")", mask);
    };
    const auto core = [&](const std::vector<int>& threads) {
        unsigned mask = 0;
        std::string inside;
        for (const int thread : threads) {
            mask |= 1U << thread;
            inside += fmt::format(R"(<object type="PU" os_index="{}" {}/>)", thread, sets(1U << thread));
        }
        return fmt::format(R"(<object type="Core" os_index="{}" {}>{}</object>)", threads.front(), sets(mask), inside);
    };
    const auto kind = [](unsigned mask, int rank, const char* type) {
        return fmt::format(
            R"(<cpukind cpuset="{:#x}" forced_efficiency="{}"><info name="CoreType" value="{}"/></cpukind>)", mask,
            rank, type);
    };
    const test::TemporaryFolder folder;
    // Two slow cores, and two fast ones whose top frequencies differ.
    write_file(
        folder / "machine.xml",
        fmt::format(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE topology SYSTEM \"hwloc2.dtd\">\n"
            R"(<topology version="2.0"><object type="Machine" os_index="0" {0} allowed_cpuset="0x3f" allowed_nodeset="0x1">)"
            R"(<object type="NUMANode" os_index="0" {0}/>{1}</object>{2}</topology>)",
            sets(0x3f), core({0}) + core({1}) + core({2, 3}) + core({4, 5}),
            kind(0x3, 0, "IntelAtom") + kind(0xc, 1, "IntelCore") + kind(0x30, 2, "IntelCore")));
    const Topology mixed = topology_with("HWLOC_XMLFILE", folder / "machine.xml", {0, 1, 2, 3, 4, 5});
    EXPECT_EQ(mixed.fast_cores, 2);
    EXPECT_EQ(runners::places_of(mixed), "{2,3},{4,5},{0},{1}");
    EXPECT_EQ(topology_with("HWLOC_XMLFILE", folder / "machine.xml", {2, 4}).fast_cores, 0)
        << "only one kind is allowed";

    EXPECT_THAT(schedule::searched_threads(14, 6), ElementsAre(14, 6, 4, 1));
    EXPECT_THAT(schedule::searched_threads(4, 6), ElementsAre(4, 2, 1)) << "a quota allows fewer";
}

TEST(Throttling, ReadsTheQuotaAndTheHeat) {
    const test::TemporaryFolder root;
    const auto put = [&](const std::string& file, const std::string& text) {
        std::filesystem::create_directories((root / file).parent_path());
        write_file(root / file, text);
    };
    put("proc/self/cgroup", "0::/job\n");
    put("sys/fs/cgroup/job/cpu.stat", "nr_throttled 4\nthrottled_usec 1500000\n");
    put("sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_total_time_ms", "250\n");
    EXPECT_EQ(read_throttling(root.path()).quota_seconds, 1.5);
    EXPECT_EQ(read_throttling(root.path()).thermal_seconds, 0.25);
}

} // namespace
} // namespace breakeven::platform
