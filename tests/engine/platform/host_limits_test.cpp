#include "engine/platform/host_limits.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace breakeven::platform {
namespace {

class HostLimits : public testing::Test {
protected:
    void SetUp() override { write("proc/meminfo", "MemTotal: 8000 kB\nMemFree: 1 kB\nMemAvailable:   4000 kB\n"); }
    void TearDown() override { std::filesystem::remove_all(root); }

    void write(const std::string& file, const std::string& text) const {
        std::filesystem::create_directories((root / file).parent_path());
        std::ofstream(root / file) << text;
    }

    std::filesystem::path root = testing::TempDir() + "breakeven-limits-" + std::to_string(getpid());
};

TEST_F(HostLimits, WithoutCgroupsAreTheMachines) {
    EXPECT_EQ(cpu_quota(root), std::nullopt);
    EXPECT_EQ(available_memory_bytes(root), 4000 * 1024);
    EXPECT_EQ(total_memory_bytes(root), 8000 * 1024);
}

TEST_F(HostLimits, OfAParentGroupBindToo) {
    write("proc/self/cgroup", "0::/pod/job\n");
    write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
    write("sys/fs/cgroup/pod/job/memory.max", "max\n");
    write("sys/fs/cgroup/pod/memory.max", "1000\n");
    write("sys/fs/cgroup/pod/memory.current", "700\n");
    write("sys/fs/cgroup/pod/memory.stat", "anon 500\ninactive_file 200\n");
    EXPECT_EQ(cpu_quota(root), 2);
    EXPECT_EQ(available_memory_bytes(root), 500);
}

TEST_F(HostLimits, AQuotaIsNamedOnlyIfItLeavesCoresUnused) {
    EXPECT_EQ(quota_warning(16, root), std::nullopt);
    write("proc/self/cgroup", "0::/\n");
    write("sys/fs/cgroup/cpu.max", "200000 100000\n");
    EXPECT_EQ(quota_warning(2, root), std::nullopt);
    EXPECT_TRUE(quota_warning(16, root).value().starts_with("A CPU quota allows 2 of the 16 cores"));
}

TEST_F(HostLimits, AreReadFromVersionOneGroups) {
    write("proc/self/cgroup", "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n");
    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    EXPECT_EQ(cpu_quota(root), 1);
    EXPECT_EQ(available_memory_bytes(root), 4000 * 1024);

    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cpu_quota(root), std::nullopt);
}

} // namespace
} // namespace breakeven::platform
