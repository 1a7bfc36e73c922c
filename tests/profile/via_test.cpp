// `profile --via`, through launchers on this machine. tests/app/cli has it through ssh.
#include "tests/profile/profiling.h"

namespace breakeven::test {
namespace {

using testing::HasSubstr;

TEST_F(Profiling, ViaKeepsTheProgramsBytesStreamsAndStatus) {
    platform::write_file(folder / "label", "echo Welcome; \"$@\" | sed -u 's/^/0: /'");
    platform::write_file(folder / "program", R"(cat; printf '%s' "$1"; cat bytes; echo ' warned ' >&2; exit 7)");
    std::string bytes;
    for (int index = 0; index < 300'000; ++index) {
        bytes += static_cast<char>(index * 7);
    }
    platform::write_file(folder / "bytes", bytes);
    for (const std::string via : {"env", "sh label"}) {
        EXPECT_EQ(run(R"(sh program $'a "b"\n%41\xff $HOME')", "--via '" + via + "'"), 7) << err;
        EXPECT_TRUE(out == "a \"b\"\n%41\xff $HOME" + bytes) << via;
        EXPECT_THAT(err, testing::AllOf(testing::StartsWith(" warned \n"), HasSubstr("Profile of sh")));
        EXPECT_EQ(saved().exit_status, 7);
    }
}

TEST_F(Profiling, ViaGivesLinesALimitAndARunOnTheCpu) {
    ASSERT_EQ(run("subject-O2 compute", "--via env --with-cpu --source"), 0) << err;
    EXPECT_EQ(first_finding().site.line, line_that("sorts"));
    EXPECT_FALSE(saved().source.empty());
    EXPECT_FALSE(saved().timeline.empty());
    EXPECT_TRUE(saved().cpu_wall_seconds);
    EXPECT_EQ(run("sleep 100", "--via env --for 0.1s"), 130);
    EXPECT_THAT(err, HasSubstr("interrupted after 100 ms"));
}

TEST_F(Profiling, ViaSaysWhatCouldNotBeStarted) {
    EXPECT_EQ(run("./absent", "--via env"), 127);
    EXPECT_THAT(err, HasSubstr("Cannot start ./absent"));
    EXPECT_EQ(run("true", "--via false"), 1);
    EXPECT_THAT(err, HasSubstr("No breakeven-cli answered"));
    EXPECT_FALSE(std::filesystem::exists(folder / "run.breakeven"));
}

TEST_F(Profiling, CtrlCUnderViaInterruptsTheProgramAndNotTheLauncher) {
    // The far side has a session of its own, as on another machine. A shell that is just starting a command can miss
    // Ctrl-C, so the signal waits until the program's child is `sleep`.
    platform::write_file(folder / "sleeper", "ln -s /proc/$$/comm up; exec sleep 100");
    EXPECT_EQ(shell("set -m; breakeven-cli profile -o run.breakeven --via 'setsid -fw' -- "
                    "sh -c 'sh sleeper; exit 1' &\n"
                    "until grep -qsx sleep up; do kill -0 $! || exit 99; sleep 0.01; done; kill -INT -- -$!; wait $!"),
              130)
        << err;
    EXPECT_THAT(saved().notes.at(0), HasSubstr("the program was interrupted"));
}

TEST_F(Profiling, ALostConnectionLeavesTheLastSnapshot) {
    // It passes lines on until a snapshot has ended.
    platform::write_file(folder / "failing", R"("$@" | sed -u -n 'p; /"kind":"snapshot"/,${/^{=/q}')");
    EXPECT_EQ(run("sleep 100", "--via 'sh failing'"), 1);
    EXPECT_THAT(err, HasSubstr("The connection was lost"));
    EXPECT_THAT(saved().notes.at(0), HasSubstr("partial"));
    EXPECT_GT(saved().wall_seconds, 0);
    EXPECT_FALSE(saved().exit_status);
}

} // namespace
} // namespace breakeven::test
