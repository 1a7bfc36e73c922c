#include "engine/operations/checkers.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <mutex>
#include <numbers>
#include <utility>

#include "engine/operations/elements.h"

namespace breakeven::operations {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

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

/// Unlike std::max, it keeps a NaN from either side.
Wide worse(Wide one, Wide other) {
    return std::isnan(one) || one > other ? one : other;
}

} // namespace

Entry sum_of_terms(const Member& member, Index count, const std::function<Terms(IndexRange)>& add_up) {
    Terms all;
    std::mutex mutex;
    member.parallel_for(count, 1 << 15, [&](IndexRange range) {
        const Terms some = add_up(range);
        const std::scoped_lock lock(mutex);
        all = {all.sum + some.sum, all.imaginary_sum + some.imaginary_sum, all.squares + some.squares};
    });

    // Rounding errors add up as a random walk. The worst-case bound, terms·ε, would let a result of zero pass.
    const Precision& precision = member.problem().precision;
    const auto terms = static_cast<Wide>(count * parts_of(precision));
    const Wide scale = std::sqrt(all.squares);
    Wide tolerance = 6 * epsilon_of(precision) * std::sqrt(terms) * scale;
    if (precision != accumulator_type(precision)) {
        // Tensor cores cut their sums off, which does not average out.
        tolerance += std::min(terms * epsilon_of(precision) / 2, 0x1p-4L) * scale;
        // Either the factors are rounded to fewer bits, or the result is, whose smallest step in f16 is 2⁻²⁴.
        tolerance += precision->stored_as ? 4 * precision->rounding_unit * scale
                                          : precision->rounding_unit * std::abs(all.sum) + 0x1p-24L;
    }
    return {.exact = all.sum, .scale = scale, .tolerance = tolerance, .exact_imaginary = all.imaginary_sum};
}

Entry sum_of_products(const Member& member, const Matrix& left, Index row, const Matrix& right, Index col) {
    const bool complex = member.problem().precision->complex;
    const Matrix left_imaginary = left.imaginary();
    const Matrix right_imaginary = right.imaginary();
    return sum_of_terms(member, left.cols(), [&](IndexRange range) {
        Terms terms;
        for (Index index = range.first; index < range.end(); ++index) {
            const Wide one = left(row, index);
            const Wide other = right(index, col);
            if (complex) {
                const Wide one_imaginary = left_imaginary(row, index);
                const Wide other_imaginary = right_imaginary(index, col);
                terms.add(one * other - one_imaginary * other_imaginary, one * other_imaginary + one_imaginary * other);
            } else {
                terms.add(one * other);
            }
        }
        return terms;
    });
}

namespace {

std::complex<Wide> element_at(const Precision& precision, const Buffers& buffers, std::size_t operand, Index index) {
    return with_real_type(precision, [&]<class T>(T) {
        const T* parts = buffers.as<T>(operand) + parts_of(precision) * index;
        return std::complex<Wide>(parts[0], precision->complex ? static_cast<Wide>(parts[1]) : 0);
    });
}

/// Of a complex entry, it names the part that is further off.
std::string wrong_entry_phrase(const Problem& problem, Index index, std::complex<Wide> value, const Entry& entry) {
    const std::string name = element_name(problem, operands_of(problem).back(), index);
    if (std::abs(value.imag() - entry.exact_imaginary) > std::abs(value.real() - entry.exact)) {
        return difference_phrase("the imaginary part of " + name, static_cast<double>(value.imag()),
                                 static_cast<double>(entry.exact_imaginary));
    }
    return difference_phrase((problem.precision->complex ? "the real part of " : "") + name,
                             static_cast<double>(value.real()), static_cast<double>(entry.exact));
}

} // namespace

Checker check_entries(const Inputs& inputs, Index terms, Entry (*reference)(const Member&, Index, Index)) {
    const Problem& problem = inputs.problem;
    const std::vector<Operand> operands = operands_of(problem);
    const std::size_t output = operands.size() - 1;
    const Index leading = extent_of(problem, as_stored(problem, operands[output]).rows);
    const bool by_rows = problem.row_major && operands[output].cols != Axis::one;
    const Index elements = member_elements(problem, operands[output]);

    std::vector<Index> indices = spread_sample(
        problem.batch * elements, problem.checked_closely ? std::clamp<Index>((1 << 26) / terms, 256, 1 << 18)
                                                          : std::clamp<Index>((1 << 21) / terms, 256, 4096));
    std::vector<Entry> entries = map_samples<Entry>(inputs, indices.size(), [&](Index sample) {
        const Index within = indices[sample] % elements;
        const Member member(inputs, indices[sample] / elements);
        return by_rows ? reference(member, within / leading, within % leading)
                       : reference(member, within % leading, within / leading);
    });

    return [inputs, output, indices = std::move(indices), entries = std::move(entries)](const Buffers& outputs) {
        if (std::string where = first_not_finite(inputs, outputs); !where.empty()) {
            return Accuracy{not_a_number, not_a_number, std::move(where)};
        }
        Wide squared_error = 0;
        Wide squared_scale = 0;
        Wide excess = 0;
        std::string where;
        for (std::size_t sample = 0; sample < indices.size(); ++sample) {
            const Entry& entry = entries[sample];
            const std::complex<Wide> value = element_at(inputs.problem.precision, outputs, output, indices[sample]);
            const Wide error = std::abs(value - std::complex(entry.exact, entry.exact_imaginary));
            squared_error += error * error;
            squared_scale += entry.scale * entry.scale;
            if (where.empty() && error > entry.tolerance) {
                where = wrong_entry_phrase(inputs.problem, indices[sample], value, entry);
            }
            excess = error == 0 ? excess : worse(excess, error / entry.tolerance);
        }
        return Accuracy{.error = squared_error == 0 ? 0 : static_cast<double>(std::sqrt(squared_error / squared_scale)),
                        .excess = static_cast<double>(excess),
                        .where = where};
    };
}

Checker check_residuals(const Inputs& inputs, Residual (*prepare)(const Member&), std::optional<Index> steps) {
    const Problem& problem = inputs.problem;
    const std::vector<Index> members = spread_sample(problem.batch, 256);
    std::vector<Residual> residuals = map_samples<Residual>(
        inputs, members.size(), [&](Index sample) { return prepare(Member(inputs, members[sample])); });
    // LAPACK's tests allow 30·n·ε, under which an f32 factor of order 4096 could lose a column unnoticed.
    // Jacobi's method takes as many sweeps for a tiny matrix as for one of order 16, and reaches 74·ε at order 6.
    const Index roundings = std::max<Index>(steps.value_or(std::max(problem.rows, problem.cols)), 16);
    const Wide limit = 30 * epsilon_of(problem.precision) * std::sqrt(static_cast<Wide>(roundings));

    return [inputs, limit, residuals = std::move(residuals)](const Buffers& outputs) {
        if (std::string where = first_not_finite(inputs, outputs); !where.empty()) {
            return Accuracy{not_a_number, not_a_number, std::move(where)};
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
