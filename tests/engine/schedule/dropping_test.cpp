#include <gmock/gmock.h>

#include "engine/schedule/dropping.h"
#include "tests/support/builtin.h"

namespace breakeven::schedule {
namespace {

class Dropping : public testing::Test {
protected:
    static Case lu(const char* implementation, int threads, Index size) {
        return {{operation_named("lu"), {swept_size}, {}, catalogue::f64},
                size,
                Device::cpu,
                implementation_named(implementation),
                {},
                threads};
    }

    static Case on_gpu(const char* implementation, Transfer transfer) {
        return {lu("eigen", 1, 512).series, 512, Device::gpu, implementation_named(implementation), transfer};
    }

    void add(const char* implementation, int threads, const predict::History::Times& times) {
        for (const auto& [size, seconds] : times) {
            history.add(lu(implementation, threads, size), seconds);
        }
    }

    [[nodiscard]] bool drops(const char* implementation, int threads, Index size,
                             Droppable droppable = Droppable::for_any_rival) const {
        return is_dropped({lu(implementation, threads, size), droppable}, history);
    }

    [[nodiscard]] bool trims(const char* implementation, int threads, Index size, bool is_reference = false) const {
        return is_dropped({.to_measure = lu(implementation, threads, size),
                           .droppable = Droppable::for_libraries,
                           .may_be_trimmed = true,
                           .is_reference = is_reference},
                          history);
    }

    predict::History history{{.cpu = {.threads = 16}}, {}};
};

TEST_F(Dropping, LeavesOutWhatIsPredictedToTakeTwiceAsLong) {
    add("eigen", 1, {{256, 1e-3}, {1024, 64e-3}}); // So 8 ms at 512.
    add("openblas", 16, {{512, 4.1e-3}});
    EXPECT_FALSE(drops("eigen", 1, 512));
    add("openblas", 1, {{512, 3.9e-3}});
    EXPECT_TRUE(drops("eigen", 1, 512));
}

TEST_F(Dropping, TrimsALongCallThatIsLessFarBehindThanAShortOne) {
    add("openblas", 4, {{64, 1e-5}, {256, 64e-5}, {1024, 4096e-5}}); // So 80 µs at 128, and 5.12 ms at 512.
    add("mkl", 16, {{128, 8e-5 / 1.5}, {512, 5.12e-3 / 1.5}});
    EXPECT_FALSE(trims("openblas", 4, 128));
    EXPECT_TRUE(trims("openblas", 4, 512));
    EXPECT_FALSE(drops("openblas", 4, 512));
}

TEST_F(Dropping, TrimsTheReferenceAndTheLastLibraryOnlyOnceTheyAreSlow) {
    add("eigen", 16, {{128, 1e-4}, {4096, 3.2768}});
    add("tuned", 16, {{256, 1e-5}, {512, 1e-4}, {2048, 1e-2}});
    EXPECT_FALSE(trims("eigen", 16, 512, /*is_reference=*/true));
    EXPECT_TRUE(trims("eigen", 16, 2048, /*is_reference=*/true));
    add("openblas", 16, {{256, 1e-5}, {768, 1e-3}});
    EXPECT_FALSE(trims("eigen", 16, 256, /*is_reference=*/true));
    EXPECT_TRUE(trims("eigen", 16, 768, /*is_reference=*/true));
}

TEST_F(Dropping, TimesTheCopiesOfOurKernelOnlyWhereItGainsOnTheLibrarys) {
    const Candidate ours{on_gpu("tuned", Transfer::pageable), Droppable::for_libraries};
    history.add(on_gpu("cusolver", Transfer::resident), 1e-3);
    history.add(on_gpu("tuned", Transfer::resident), 0.6e-3);
    EXPECT_FALSE(is_dropped(ours, history)) << "The library has no time with copies.";
    history.add(on_gpu("cusolver", Transfer::pageable), 10e-3);
    EXPECT_TRUE(is_dropped(ours, history));
    history.add(on_gpu("tuned", Transfer::resident), 0.4e-3);
    EXPECT_FALSE(is_dropped(ours, history));
}

TEST_F(Dropping, TimesTheCopiesOfOnlyTheFasterOfOurKernels) {
    const Candidate direct{on_gpu("direct", Transfer::pinned), Droppable::for_libraries};
    const Candidate product{on_gpu("product", Transfer::pinned), Droppable::for_libraries};
    history.add(on_gpu("direct", Transfer::resident), 44e-6);
    history.add(on_gpu("product", Transfer::resident), 32e-6);
    std::vector candidates{direct, product};
    put_likely_winners_first(candidates, history);
    EXPECT_EQ(candidates.front().to_measure, product.to_measure);
    history.add(direct.to_measure, 105e-6);
    EXPECT_FALSE(is_dropped(product, history));
    history.add(product.to_measure, 86e-6);
    EXPECT_TRUE(is_dropped(direct, history));
}

TEST_F(Dropping, TrimsOneThreadThatLedLongAgoWithoutTimingItAtALargeSize) {
    add("openblas", 1, {{128, 1e-4}, {256, 7e-4}});
    add("openblas", 16, {{256, 8e-4}, {4096, 0.25}});
    EXPECT_TRUE(trims("openblas", 1, 4096));
}

TEST_F(Dropping, KeepsTheLastLeaderWhoseSmallSizesPredictItTooSlow) {
    // Times of inverse on a 16-thread Xeon, where MKL went on to take 0.97 ms at 256, and half OpenBLAS's at 1024.
    add("mkl", 16, {{16, 4.9e-6}, {64, 59.6e-6}});
    add("openblas", 16, {{16, 13.1e-6}, {64, 77e-6}, {256, 1.298e-3}});
    ASSERT_GT(history.predict(lu("mkl", 16, 256)), 1.3 * 1.298e-3);
    EXPECT_FALSE(trims("mkl", 16, 256));
    add("openblas", 16, {{1024, 22.2e-3}});
    EXPECT_FALSE(trims("mkl", 16, 1024));
}

TEST_F(Dropping, ALibraryYieldsOnlyToALibrary) {
    add("openblas", 16, {{256, 1e-3}, {1024, 64e-3}});
    add("tuned", 16, {{512, 1e-3}});
    EXPECT_FALSE(drops("openblas", 16, 512, Droppable::for_libraries));
    add("eigen", 16, {{512, 3e-3}});
    EXPECT_TRUE(drops("openblas", 16, 512, Droppable::for_libraries));
}

TEST_F(Dropping, DoesNotCarryTheCostOfWakingThreadsToFarLargerSizes) {
    add("openblas", 4, {{16, 9e-6}});
    add("openblas", 16, {{64, 1e-6}, {24, 1e-6}});
    EXPECT_FALSE(drops("openblas", 4, 64));
    EXPECT_TRUE(drops("openblas", 4, 24));
}

TEST_F(Dropping, FewThreadsThatWereFarBehindStayOutAtFarLargerSizes) {
    add("openblas", 16, {{256, 1e-3}, {8192, 1}});
    add("openblas", 4, {{256, 1.5e-3}});
    add("openblas", 1, {{256, 3e-3}});
    EXPECT_FALSE(drops("openblas", 4, 8192));
    EXPECT_TRUE(drops("openblas", 1, 8192));
}

TEST_F(Dropping, KeepsManyThreadsHoweverBadlyTheyStart) {
    add("eigen", 1, {{16, 1e-6}, {64, 1e-5}, {256, 1e-4}});
    add("openblas", 16, {{16, 1e-5}, {64, 1e-3}});
    EXPECT_FALSE(drops("openblas", 16, 256));
}

TEST_F(Dropping, NeedsATimeOfItsOwnAndARivalsAtThatSize) {
    add("openblas", 16, {{256, 1e-5}, {512, 1e-4}});
    EXPECT_FALSE(drops("eigen", 1, 512));
    add("eigen", 1, {{256, 1e-3}});
    EXPECT_TRUE(drops("eigen", 1, 512));
    EXPECT_FALSE(drops("eigen", 1, 384));
}

TEST_F(Dropping, KeepsFewThreadsThatLoseOnlyToALibraryNotYetUsingItsOwn) {
    // Times of gemm on a 16-thread Xeon, where Eigen on 4 threads was the best from 104 to 120.
    add("openblas", 16, {{96, 27e-6}, {112, 36e-6}, {128, 46e-6}});
    add("eigen", 4, {{96, 37e-6}, {128, 66e-6}});
    EXPECT_FALSE(drops("eigen", 4, 112));
}

TEST_F(Dropping, KeepsFewThreadsThatAreOnlyJustBehindInLongCalls) {
    // Times of qr on a 16-thread Xeon, where 4 threads went on to win at 768, in 47 ms.
    add("eigen", 16, {{256, 3.8e-3}, {512, 18.1e-3}, {768, 70e-3}});
    add("openblas", 4, {{256, 4.5e-3}, {512, 19.7e-3}});
    EXPECT_FALSE(drops("openblas", 4, 768));
}

TEST_F(Dropping, DoesNotHoldASharedCoreAgainstOneThread) {
    add("openblas", 1, {{256, 1e-3}, {1024, 64e-3}});
    add("openblas", 16, {{512, 3e-3}});
    EXPECT_TRUE(drops("openblas", 1, 512));
    history.add(lu("openblas", 1, 256), 1e-3, /*on_shared_core=*/true);
    EXPECT_FALSE(drops("openblas", 1, 512));
}

TEST_F(Dropping, WhatWasAskedForYieldsOnlyToItsOwnThreadCounts) {
    add("eigen", 1, {{256, 1e-3}, {1024, 64e-3}});
    add("openblas", 16, {{512, 1e-3}});
    EXPECT_FALSE(drops("eigen", 1, 512, Droppable::for_other_threads));
    add("eigen", 16, {{512, 1e-3}});
    EXPECT_TRUE(drops("eigen", 1, 512, Droppable::for_other_threads));
    EXPECT_FALSE(drops("eigen", 1, 512, Droppable::never));
}

TEST_F(Dropping, NeverYieldsToATeachingImplementation) {
    add("naive", 1, {{32, 1e-7}});
    add("openblas", 1, {{16, 1e-6}, {64, 1e-5}});
    EXPECT_FALSE(drops("openblas", 1, 32));
}

} // namespace

} // namespace breakeven::schedule
