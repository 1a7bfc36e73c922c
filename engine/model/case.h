#pragma once

#include <compare>
#include <optional>
#include <string>

#include "engine/model/problem.h"

namespace breakeven::inline model {

/// A family of problems that differ only in the swept size: one chart, and one verdict for each transfer mode.
struct Series {
    Shared<Operation> operation;
    Shape shape;
    Extent batch;
    Precision precision;
    Transpose transpose = Transpose::none;
    Situation situation;
    SparseMatrix matrix;

    /// Whether `n` stands in the shape or the batch. If not, there is one size: the first dimension.
    [[nodiscard]] bool swept() const;
    [[nodiscard]] Problem at(Index size) const;
    /// The series whose CPU results this one's GPU results are compared with.
    [[nodiscard]] Series on_cpu() const {
        return {operation, shape, batch, stored_type(precision), transpose, situation, matrix};
    }
    auto operator<=>(const Series&) const = default;
};

/// One thing to measure.
struct Case {
    Series series;
    Index size = 1;
    Device device = Device::cpu;
    Shared<Implementation> implementation;
    std::optional<Transfer> transfer; ///< GPU only.
    std::optional<int> threads;       ///< CPU only.
    bool cold = false;                ///< Caches are emptied before each sample.

    [[nodiscard]] Problem problem() const { return series.at(size); }
    auto operator<=>(const Case&) const = default;
};

/// One way to compute a series: a case without its series and size.
struct Variant {
    Device device = Device::cpu;
    Shared<Implementation> implementation;
    std::optional<Transfer> transfer;
    std::optional<int> threads;

    auto operator<=>(const Variant&) const = default;
};

inline Variant variant_of(const Case& measured) {
    return {measured.device, measured.implementation, measured.transfer, measured.threads};
}

/// "gemm f64 at 512, GPU, cuBLAS, pinned"
std::string describe(const Case& to_measure);

/// When to stop sampling a case that has its least number of samples.
struct Budget {
    double seconds = 0.02;
    /// Half the width of the median's 95% interval, over the median. With 0, the whole budget is spent.
    double tolerance = 0.02;
    /// FFTW estimates its plan, which saves up to seconds and can double its time. For a quick run, or a case that
    /// is not expected to lead clearly.
    bool estimates_plan = false;

    bool operator==(const Budget&) const = default;
};

} // namespace breakeven::inline model
