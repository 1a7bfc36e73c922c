#include "engine/operations/checkers.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>
#include <numbers>
#include <utility>

namespace breakeven::operations {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr Accuracy unwritten{.error = not_a_number, .excess = not_a_number};

/// Fewer samples than this for each thread are taken in turn, so that each can use all threads itself.
constexpr Index samples_per_thread = 8;

/// One index from each of `wanted` equal ranges, so that no slice is missed, and the last, where tails go wrong.
std::vector<Index> spread_sample(Index count, Index wanted) {
    const Index ranges = std::min(count, wanted);
    std::vector<Index> indices;
    for (Index part = 0; part < ranges; ++part) {
        const IndexRange range = share_of(count, part, ranges);
        // Multiples of the golden ratio cover the rows evenly when the ranges are columns.
        const double fraction = std::fmod(static_cast<double>(part) * std::numbers::phi, 1);
        indices.push_back(range.first + static_cast<Index>(fraction * static_cast<double>(range.count)));
    }
    if (indices.back() != count - 1) {
        indices.push_back(count - 1);
    }
    return indices;
}

template <class Value, class Function>
std::vector<Value> map_samples(const Inputs& inputs, std::size_t count, const Function& function) {
    std::vector<Value> values(count);
    inputs.parallel_for(static_cast<Index>(count), samples_per_thread, [&](IndexRange range) {
        for (Index sample = range.first; sample < range.end(); ++sample) {
            values[sample] = function(sample);
        }
    });
    return values;
}

bool all_finite(const Inputs& inputs, const Buffers& outputs) {
    const Problem& problem = inputs.problem;
    const std::vector<Operand> operands = operands_of(problem);
    std::atomic<bool> finite = true;
    for (std::size_t operand = 0; operand < operands.size(); ++operand) {
        if (!is_output(operands[operand].role) || operands[operand].element != Element::real) {
            continue;
        }
        with_real_type(problem.precision, [&]<class T>(T) {
            const T* values = outputs.as<T>(operand);
            const Index count = problem.batch * member_elements(problem, operands[operand]);
            inputs.parallel_for(count, 1 << 16, [&](IndexRange range) {
                if (!std::all_of(values + range.first, values + range.end(), [](T x) { return std::isfinite(x); })) {
                    finite = false;
                }
            });
        });
    }
    return finite;
}

/// Unlike std::max, it keeps a NaN from either side.
Wide worse(Wide one, Wide other) {
    return std::isnan(one) || one > other ? one : other;
}

} // namespace

Entry sum_of_products(const Member& member, const Matrix& left, Index row, const Matrix& right, Index col) {
    Wide total = 0;
    Wide total_squares = 0;
    std::mutex mutex;
    member.parallel_for(left.cols(), 1 << 15, [&](IndexRange range) {
        Wide sum = 0;
        Wide squares = 0;
        for (Index index = range.first; index < range.end(); ++index) {
            const Wide term = left(row, index) * right(index, col);
            sum += term;
            squares += term * term;
        }
        const std::scoped_lock lock(mutex);
        total += sum;
        total_squares += squares;
    });

    // Rounding errors add up as a random walk. The worst-case bound, terms·ε, would let a result of zero pass.
    const Precision& precision = member.problem().precision;
    const auto terms = static_cast<Wide>(left.cols());
    Wide relative = 6 * epsilon_of(precision) * std::sqrt(terms);
    if (precision->stored_as) {
        // The factors are rounded to fewer bits, and tensor cores cut their sums off, which does not average out.
        relative += 4 * precision->rounding_unit + std::min(terms * epsilon_of(precision) / 2, 0x1p-4L);
    }
    const Wide scale = std::sqrt(total_squares);
    return {.exact = total, .scale = scale, .tolerance = relative * scale};
}

Checker check_entries(const Inputs& inputs, Index terms, Entry (*reference)(const Member&, Index, Index)) {
    const Problem& problem = inputs.problem;
    const std::vector<Operand> operands = operands_of(problem);
    const std::size_t output = operands.size() - 1;
    const Index rows = extent_of(problem, operands[output].rows);
    const Index elements = member_elements(problem, operands[output]);

    std::vector<Index> indices =
        spread_sample(problem.batch * elements, std::clamp<Index>((1 << 21) / terms, 256, 4096));
    std::vector<Entry> entries = map_samples<Entry>(inputs, indices.size(), [&](Index sample) {
        const Index within = indices[sample] % elements;
        return reference(Member(inputs, indices[sample] / elements), within % rows, within / rows);
    });

    return [inputs, output, indices = std::move(indices), entries = std::move(entries)](const Buffers& outputs) {
        if (!all_finite(inputs, outputs)) {
            return unwritten;
        }
        Wide squared_error = 0;
        Wide squared_scale = 0;
        Wide excess = 0;
        for (std::size_t sample = 0; sample < indices.size(); ++sample) {
            const Entry& entry = entries[sample];
            const Wide value = with_real_type(
                inputs.problem.precision, [&]<class T>(T) -> Wide { return outputs.as<T>(output)[indices[sample]]; });
            const Wide error = std::abs(value - entry.exact);
            squared_error += error * error;
            squared_scale += entry.scale * entry.scale;
            excess = error == 0 ? excess : worse(excess, error / entry.tolerance);
        }
        return Accuracy{.error = squared_error == 0 ? 0 : static_cast<double>(std::sqrt(squared_error / squared_scale)),
                        .excess = static_cast<double>(excess)};
    };
}

Checker check_residuals(const Inputs& inputs, Residual (*prepare)(const Member&)) {
    const Problem& problem = inputs.problem;
    const std::vector<Index> members = spread_sample(problem.batch, 256);
    std::vector<Residual> residuals = map_samples<Residual>(
        inputs, members.size(), [&](Index sample) { return prepare(Member(inputs, members[sample])); });
    // LAPACK's tests allow 30·n·ε, under which an f32 factor of order 4096 could lose a column unnoticed.
    const auto longest_side = static_cast<Wide>(std::max(problem.rows, problem.cols));
    const Wide limit = 30 * epsilon_of(problem.precision) * std::sqrt(longest_side);

    return [inputs, limit, residuals = std::move(residuals)](const Buffers& outputs) {
        if (!all_finite(inputs, outputs)) {
            return unwritten;
        }
        Wide worst = 0;
        for (const Wide residual :
             map_samples<Wide>(inputs, residuals.size(), [&](Index sample) { return residuals[sample](outputs); })) {
            worst = worse(worst, residual);
        }
        return Accuracy{.error = static_cast<double>(worst), .excess = static_cast<double>(worst / limit)};
    };
}

} // namespace breakeven::operations
