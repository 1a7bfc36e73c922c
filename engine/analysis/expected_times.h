#pragma once

#include <optional>
#include <vector>

#include "engine/analysis/check.h"
#include "engine/predict/time_model.h"

namespace breakeven::analysis {

/// How far apart two times or sizes are, as a logarithm.
double log_distance(double value, double other);

/// What a recording says about a claim, from its results for that operation, precision, transpose and device. The
/// transfer mode is empty on the CPU.
class ExpectedTimes {
public:
    /// The recording must outlive it.
    ExpectedTimes(const Claim& claim, const recording::Recording& recording);

    /// Our best time if we have that very problem; else the model's, corrected by its error on the nearest one.
    [[nodiscard]] std::optional<Expectation> expect(std::optional<Transfer> transfer) const;
    [[nodiscard]] std::optional<Expectation> expect_of_one_thread() const;

    /// A result of that very problem that takes about as long as the claim, and clearly longer than the best.
    [[nodiscard]] std::optional<SimilarResult> similar() const;

    /// What the ceilings allow, or less where we ourselves passed them at this size or near it. Only sound
    /// ceilings count.
    [[nodiscard]] std::optional<double> least_seconds(std::optional<Transfer> transfer) const;

private:
    [[nodiscard]] const Result* nearest_best(std::optional<Transfer> transfer, bool one_thread) const;
    [[nodiscard]] std::optional<Expectation> expect(std::optional<Transfer> transfer, bool one_thread) const;

    Claim claim_;
    predict::TimeModel model_;
    std::vector<const Result*> results_;
};

} // namespace breakeven::analysis
