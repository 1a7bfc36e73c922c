// The collector, inside programs whose CUDA is pretend_cuda.
#include "tests/profile/profiling.h"
#include "tests/support/python.h"

namespace breakeven::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

class Collector : public Profiling {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(driver())) {
            GTEST_SKIP() << "The build found no headers of CUPTI.";
        }
    }

    [[nodiscard]] std::map<int, std::int64_t> launches_by_line() const {
        std::map<int, std::int64_t> launches;
        for (const profile::Kernel& kernel : saved().kernels) {
            EXPECT_EQ(kernel.name, "scale");
            launches[kernel.site.line] += kernel.launches;
        }
        return launches;
    }
};

TEST_F(Collector, EveryLaunchHasItsOwnLineAndAForkedChildAddsNone) {
    for (const char* command : {"subject-O2 fork $DRIVER 40", "subject-O0 fork $DRIVER 40"}) {
        ASSERT_EQ(run(command), 0);
        EXPECT_THAT(launches_by_line(),
                    ElementsAre(Pair(line_that("launches first"), 40), Pair(line_that("launches second"), 40)));
        EXPECT_TRUE(saved().complete) << err;
        EXPECT_EQ(saved().cards.at(0).name, "Pretend card");
    }
}

TEST_F(Collector, PythonsLaunchesHaveTheirLines) {
    const std::string python = python_with("ctypes");
    if (python.empty()) {
        GTEST_SKIP() << "There is no Python.";
    }
    platform::write_file(folder / "train.py", R"(import ctypes, sys, time
driver = ctypes.CDLL(sys.argv[1])
driver.pretend_start()
for step in range(20):
    time.sleep(0.02)
    driver.pretend_launch(100)
    for layer in range(2):
        driver.pretend_launch(100)
)");
    ASSERT_EQ(run(python + " train.py $DRIVER"), 0);
    EXPECT_THAT(launches_by_line(), ElementsAre(Pair(6, 20), Pair(8, 40)));
    EXPECT_EQ(first_finding().cause, profile::Cause::host_work);
    EXPECT_EQ(first_finding().site.line, 5);
    EXPECT_TRUE(first_finding().repeats);
}

TEST_F(Collector, ProcessesAndCardsAreKeptApart) {
    ASSERT_EQ(run("sh -c 'CUDA_VISIBLE_DEVICES=0 subject-O2 run $DRIVER 10 & CUDA_VISIBLE_DEVICES=1 subject-O2 run "
                  "$DRIVER 30; wait'"),
              0);
    const profile::Profile made = saved();
    ASSERT_EQ(made.usages.size(), 2);
    EXPECT_NE(made.usages[0].process, made.usages[1].process);
    EXPECT_NE(made.usages[0].card, made.usages[1].card);
    EXPECT_THAT((std::array{made.usages[0].kernels, made.usages[1].kernels}), testing::UnorderedElementsAre(20, 60));
}

TEST_F(Collector, AKilledProgramLeavesItsKernels) {
    EXPECT_EQ(run("subject-O2 killed $DRIVER 10"), 128 + SIGKILL);
    EXPECT_EQ(saved().usages.at(0).kernels, 20);
    EXPECT_FALSE(saved().complete);
}

TEST_F(Collector, IfCuptiRefusesTheProgramGoesOnAndNothingIsConcluded) {
    ASSERT_EQ(run("env PRETEND_CUPTI_IS_TAKEN=1 subject-O2 run $DRIVER 10"), 0);
    EXPECT_THAT(err, testing::HasSubstr("another tool is using CUPTI"));
    EXPECT_EQ(profile::analyse(saved()).outcome, profile::Answer::Outcome::unknown);
    EXPECT_FALSE(saved().complete);
}

TEST_F(Collector, IfNobodyReadsItsRecordsTheProgramGoesOnAndNothingIsConcluded) {
    // The profiler is stopped between two looks at the program, since one that it stopped in would hold the program
    // too.
    ASSERT_EQ(shell(R"sh(
        await() { until [ -e "$1" ]; do sleep 0.01; done; }
        breakeven-cli profile -o run.breakeven -- \
            sh -c 'touch ready; until [ -e go ]; do sleep 0.01; done; subject-O2 run $DRIVER 100000; touch done' &
        profiler=$!
        is_looking() { ls /proc/$profiler/task | sed 's/^/TracerPid:./' | grep -qsxf - /proc/[0-9]*/status; }
        await ready
        while kill -STOP $profiler; sleep 0.05; is_looking; do kill -CONT $profiler; sleep 0.01; done
        touch go; await done; kill -CONT $profiler; wait $profiler
    )sh"),
              0);
    EXPECT_THAT(err, testing::HasSubstr("some were dropped"));
    EXPECT_EQ(profile::analyse(saved()).outcome, profile::Answer::Outcome::unknown);
}

TEST_F(Collector, ARunThatIgnoresTheHiddenGpuIsNoCpuTime) {
    ASSERT_EQ(run("subject-O2 run $DRIVER 5", "--with-cpu"), 0);
    EXPECT_EQ(saved().cpu_wall_seconds, std::nullopt);
    EXPECT_THAT(err, testing::HasSubstr("used the GPU although"));
}

TEST_F(Collector, ItNeedsOnlyTheCLibraryAndExportsOnlyItsEntryPoints) {
    const std::string library = platform::Folders().runners / "libbreakeven-collector.so";
    ASSERT_EQ(shell(fmt::format("nm -D --defined-only -j '{0}'; objdump -p '{0}' | grep NEEDED | grep -vE "
                                "'lib(c|m|dl|pthread)[.]|ld-linux'; true",
                                library)),
              0);
    EXPECT_EQ(out, "InitializeInjection\nbreakeven_attach\nbreakeven_detach\n");
}

} // namespace
} // namespace breakeven::test
