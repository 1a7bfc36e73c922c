#pragma once

namespace breakeven::analysis {

/// The tuned numbers of a verdict. A "span" is a factor between two sizes, and a "lead" a factor between two times.
struct Thresholds {
    /// How far a speed-up's logarithm moves between runs. One run cannot show it: its results share the machine's
    /// state.
    double drift_between_runs = 0.12;
    /// Neighbours further apart than this logarithm, a little over a doubling, say nothing of the size between them.
    double farthest_neighbours = 0.8;
    /// The span that one device must be ahead over. Less is one slow case or one lucky size.
    double least_span = 1.35;
    /// The same where a single size is ahead, as in a list of sizes that are far apart.
    double least_span_of_one_size = 1.8;
    /// The same at either end of the sweep, which may have cut the stretch short.
    double least_span_at_end = 1.12;
    /// The logarithm by which even a steep crossing moves between runs: a slow spell of the machine looks like a cliff.
    double least_half_width = 0.13;
    /// Unclear sizes over more than this span are a range that neither wins, and no longer lone sizes.
    double level_span = 1.3;
    /// So are several sizes within this span that go to the other device: together they are no accident.
    double cluster_span = 4;
    /// With this many measured sizes inside, an interval is wide because the curves stay close, not for want of sizes.
    int sizes_in_tie = 3;
    /// Such an interval is a tie beyond this span, or beyond this growth of the data, which a matrix reaches sooner.
    double tie_span = 2;
    double tie_growth_in_bytes = 3;
    /// Beside a crossing, a device is steadily ahead once it is so over this span, or by this lead. Less can come from
    /// a library that favours round sizes: gemm at a multiple of 64 can be a third faster than at the sizes beside it.
    double steady_span = 2;
    double steady_lead = 2;
    /// Between two sizes that one device wins by this lead, the other is not expected to win any.
    double safe_lead = 1.7;
    /// The GPU's lead below which the CPU may be ahead at a size nearby.
    double near_lead = 1.2;
    /// A verdict rests on the sizes within this span of a crossing, and on those with less than this lead.
    double decisive_span = 1.2;
    double decisive_lead = 1.5;
    /// One doubtful time among many changes nothing, so a doubt counts if it touches one in this many of those sizes.
    int doubtful_one_in = 3;
    /// A verdict can do without one size in this many, where the machine was too busy.
    int busy_one_in = 4;
    /// A sweep that stopped with fewer sizes than this has barely begun.
    int fewest_sizes = 3;
    /// The CPU's lead over the GPU's ceilings that rules out larger sizes. Neither side's figure is exact.
    double lead_over_ceilings = 1.15;
};

inline constexpr Thresholds thresholds;

} // namespace breakeven::analysis
