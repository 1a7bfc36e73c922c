#include "engine/operations/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

namespace breakeven::operations {
namespace {

template <class T>
bool is_poison(T value) {
    const auto bytes = std::bit_cast<std::array<unsigned char, sizeof(T)>>(value);
    return std::ranges::count(bytes, poison_byte) == sizeof(T);
}

template <class T>
std::string not_finite_phrase(const std::string& element, T value, Index count, Index of) {
    const std::string state = std::isnan(value) ? "was not written, or was added to before it was set" : "is infinite";
    const std::string first =
        std::isnan(value) && !is_poison(value) ? "is not a number, as when it is added to before it is set" : state;
    return fmt::format("{} {} ({} of {} elements)", element, first, count, of);
}

std::string name_in_shape(const std::string& name, const std::vector<Index>& shape, Index index) {
    std::vector<Index> place(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
        place[axis] = index % shape[axis];
    }
    return shape.empty() ? name : fmt::format("{}[{}]", name, fmt::join(place, ", "));
}

/// The sides of an output that may be a matrix. A flat one may be if its length is a square.
template <class T>
std::optional<std::pair<Index, Index>> matrix_sides(const ComparedOutput<T>& output) {
    if (output.shape.size() == 2) {
        return std::pair{output.shape[0], output.shape[1]};
    }
    const Index side = std::llround(std::sqrt(std::ssize(output.values)));
    return output.shape.size() == 1 && side * side == std::ssize(output.values) ? std::optional(std::pair{side, side})
                                                                                : std::nullopt;
}

template <class T>
Accuracy find_unwritten(const ComparedOutput<T>& output) {
    const auto first = std::ranges::find_if(output.values, is_poison<T>);
    if (first == output.values.end() && !output.values.empty() &&
        std::ranges::all_of(output.values, [](T value) { return std::isnan(value); })) {
        return {NAN, NAN, output.name + " is not a number in any element"};
    }
    if (first == output.values.end()) {
        return {.compared = false};
    }
    return {NAN, NAN,
            not_finite_phrase(name_in_shape(output.name, output.shape, first - output.values.begin()), *first,
                              std::ranges::count_if(output.values, is_poison<T>), std::ssize(output.values))};
}

/// `place` gives, for an index of the reference, that of the value to set against it.
template <class T, class Place>
Accuracy compare_elements(const ComparedOutput<T>& output, const Place& place) {
    const Index count = std::ssize(output.values);
    double mean = 0;
    for (const T expected : output.reference) {
        mean += std::isfinite(expected) ? std::abs(expected) / static_cast<double>(count) : 0;
    }
    double worst = 0;
    Index worst_index = 0;
    Index differing = 0;
    for (Index index = 0; index < count; ++index) {
        const double value = output.values[place(index)];
        const double expected = output.reference[index];
        if (value == expected || (std::isnan(value) && std::isnan(expected))) {
            continue;
        }
        const double relative = std::abs(value - expected) / std::max(std::abs(expected), mean);
        const double error = std::isnan(relative) ? HUGE_VAL : relative;
        differing += error > output.tolerance ? 1 : 0;
        if (error > worst) {
            worst = error;
            worst_index = index;
        }
    }
    if (differing == 0) {
        return {.error = worst};
    }
    const std::string difference = difference_phrase(name_in_shape(output.name, output.shape, worst_index),
                                                     output.values[place(worst_index)], output.reference[worst_index]);
    return {worst, HUGE_VAL,
            fmt::format("{} by the CPU side; {} of {} elements differ by more than the tolerance of {:.2g}", difference,
                        differing, count, output.tolerance)};
}

template <class T>
Accuracy compare_output(const ComparedOutput<T>& output) {
    Accuracy accuracy = find_unwritten(output);
    if (!accuracy.right() || output.reference.empty()) {
        return accuracy;
    }
    accuracy = compare_elements(output, std::identity{});
    if (const auto sides = accuracy.right() ? std::nullopt : matrix_sides(output)) {
        const auto transposed = [rows = sides->first, cols = sides->second](Index index) {
            return index % cols * rows + index / cols;
        };
        accuracy.where +=
            compare_elements(output, transposed).right() ? ". It is the transpose of the right result: row-major?" : "";
    }
    return accuracy;
}

} // namespace

std::string element_name(const Problem& problem, const Operand& operand, Index index) {
    const Index elements = member_elements(problem, operand);
    const Index within = index % elements;
    const Index leading = extent_of(problem, as_stored(problem, operand).rows);
    std::string name(operand.name);
    if (operand.cols != Axis::one) {
        const std::pair place{within % leading, within / leading};
        name += problem.row_major ? fmt::format("[{}, {}]", place.second, place.first)
                                  : fmt::format("[{}, {}]", place.first, place.second);
    } else if (operand.rows != Axis::one) {
        name += fmt::format("[{}]", within);
    }
    return problem.batch == 1 ? name : fmt::format("{} of member {}", name, index / elements);
}

std::string difference_phrase(const std::string& element, double value, double expected) {
    int digits = 4;
    while (digits < 17 && fmt::format("{:.{}g}", value, digits - 1) == fmt::format("{:.{}g}", expected, digits - 1)) {
        ++digits;
    }
    return fmt::format("{} is {:.{}g}, and should be {:.{}g}", element, value, digits, expected, digits);
}

std::string first_not_finite(const Inputs& inputs, const Buffers& outputs) {
    const Problem& problem = inputs.problem;
    const std::vector<Operand> operands = operands_of(problem);
    std::string phrase;
    for (std::size_t operand = 0; operand < operands.size() && phrase.empty(); ++operand) {
        if (!is_output(operands[operand].role) || operands[operand].element != Element::scalar) {
            continue;
        }
        phrase = with_real_type(problem.precision, [&]<class T>(T) {
            const Index parts = parts_of(problem.precision);
            const std::span<const T> values(outputs.as<T>(operand),
                                            parts * problem.batch * member_elements(problem, operands[operand]));
            const auto is_bad = [](T value) { return !std::isfinite(value); };
            std::atomic<Index> bad = 0;
            inputs.parallel_for(std::ssize(values), 1 << 16, [&](IndexRange range) {
                bad += std::ranges::count_if(values.subspan(range.first, range.count), is_bad);
            });
            if (bad == 0) {
                return std::string();
            }
            const auto first = std::ranges::find_if(values, is_bad);
            return not_finite_phrase(element_name(problem, operands[operand], (first - values.begin()) / parts), *first,
                                     (bad + parts - 1) / parts, std::ssize(values) / parts);
        });
    }
    return phrase;
}

double default_tolerance(double rounding_unit) {
    return 3 * std::sqrt(rounding_unit);
}

template <class T>
Accuracy compare_outputs(const std::vector<ComparedOutput<T>>& outputs) {
    Accuracy all{.compared = false};
    for (const ComparedOutput<T>& output : outputs) {
        Accuracy one = compare_output(output);
        if (!one.right()) {
            return one;
        }
        all = {.error = std::max(all.error, one.error), .compared = all.compared || one.compared};
    }
    return all;
}

template Accuracy compare_outputs(const std::vector<ComparedOutput<float>>&);
template Accuracy compare_outputs(const std::vector<ComparedOutput<double>>&);

} // namespace breakeven::operations
