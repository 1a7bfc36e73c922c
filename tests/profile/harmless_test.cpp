// A profiled program behaves as it does alone.
#include "tests/profile/profiling.h"

namespace breakeven::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Profiling, TheProgramKeepsItsStreamsArgumentsAndStatus) {
    EXPECT_EQ(
        shell(
            R"(echo in | breakeven-cli profile -- sh -c 'cat; printf "<%s>" "$@"; echo err >&2; exit 7' sh '' -- '[a,b]' -o)"),
        7);
    EXPECT_EQ(out, "in\n<><--><[a,b]><-o>");
    EXPECT_THAT(err, StartsWith("err\n\nProfile of sh"));
    EXPECT_THAT(err, HasSubstr("exited with status 7"));
}

TEST_F(Profiling, TheProgramInheritsTheSameSignalsAndDescriptors) {
    const std::string look = "sh -c 'grep -E \"^Sig(Ign|Blk)\" /proc/self/status; ls /proc/self/fd'";
    ASSERT_EQ(shell("trap '' HUP; env --default-signal=PIPE " + look), 0);
    const std::string alone = out;
    ASSERT_EQ(shell("trap '' HUP; breakeven-cli profile -- " + look), 0);
    EXPECT_EQ(out, alone);
}

TEST_F(Profiling, SamplesInterruptNoWaitAndCutNoTransferShort) {
    EXPECT_EQ(run("subject-O2 poll"), 0);
    EXPECT_EQ(run("sh -c 'dd if=/dev/urandom bs=8M count=8 | wc -c'"), 0);
    EXPECT_EQ(out, "67108864\n");
}

TEST_F(Profiling, ACrashLeavesAPartialProfileWithItsLine) {
    EXPECT_EQ(run("subject-O2 crash"), 128 + SIGSEGV);
    EXPECT_FALSE(saved().complete);
    EXPECT_THAT(saved().notes, Contains(HasSubstr("partial")));
    EXPECT_EQ(first_finding().site.line, line_that("sorts"));
}

TEST_F(Profiling, ASignalToUsIsTheProgramsToHandle) {
    EXPECT_EQ(shell("breakeven-cli profile -o run.breakeven -- sh -c 'trap \"exit 9\" TERM; touch up; while :; do "
                    "sleep 0.02; done' &\n"
                    "until [[ -e up ]]; do sleep 0.01; done; kill -TERM $!; wait $!"),
              9);
    EXPECT_EQ(saved().exit_status, 9);
}

TEST_F(Profiling, ASignalToTheWholeGroupComesOnceAndEndsTheComparisonWithTheCpu) {
    platform::write_file(folder / "count.c", R"(#include <signal.h>
        #include <stdio.h>
        #include <unistd.h>
        volatile int signals;
        void count(int number) { ++signals; }
        int main() {
            signal(SIGTERM, count);
            fclose(fopen("up", "w"));
            while (signals == 0) {}
            for (int turn = 0; turn < 10; ++turn) usleep(10000);
            printf("%d ", signals);
        })");
    ASSERT_EQ(
        shell("cc count.c -o count; for turn in 1 2 3 4 5; do rm -f up\n"
              "setsid breakeven-cli profile --with-cpu -o run.breakeven -- ./count &\n"
              // The profiler's second child, which tells a group's signal from its own, starts after the program.
              "until [[ -e up && $(grep -lsx PPid:.$! /proc/[0-9]*/status | wc -l) -ge 2 ]]; do sleep 0.01; done\n"
              "kill -TERM -- -$!; wait $!; done"),
        0);
    EXPECT_EQ(out, "1 1 1 1 1 ");
    EXPECT_FALSE(saved().complete);
    EXPECT_FALSE(saved().cpu_wall_seconds);
}

TEST_F(Profiling, ALimitInterruptsTheProgramAndItsChildren) {
    EXPECT_EQ(
        shell("env --default-signal=INT breakeven-cli profile -o run.breakeven --for 200ms -- sh -c 'sleep 30; true'"),
        128 + SIGINT);
    EXPECT_LT(saved().wall_seconds, 4);
    EXPECT_FALSE(saved().complete);
    EXPECT_THAT(err, HasSubstr("interrupted after 200 ms"));
}

TEST_F(Profiling, NothingIsLeftInTheTemporaryFolder) {
    ASSERT_EQ(shell("breakeven-cli profile -- true && ls"), 0);
    EXPECT_EQ(out, "");
}

TEST_F(Profiling, AnotherToolsInjectionIsLeftInPlace) {
    ASSERT_EQ(
        shell("CUDA_INJECTION64_PATH=theirs breakeven-cli profile -o run.breakeven -- printenv CUDA_INJECTION64_PATH"),
        0);
    EXPECT_EQ(out, "theirs\n");
    EXPECT_EQ(profile::analyse(saved()).gpu_used, std::nullopt);
}

} // namespace
} // namespace breakeven::test
