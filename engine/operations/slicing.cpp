#include "engine/operations/slicing.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace breakeven::operations {
namespace {

/// Libraries work in tiles, so a slice that is long enough ends on a multiple of theirs.
constexpr std::uint64_t tile = 128;

Problem narrowed(Problem problem, Axis axis, IndexRange range) {
    if (axis == Axis::partners) {
        problem.partners = range;
    } else if (axis == Axis::batch) {
        problem.batch = range.count;
    } else if (axis == Axis::inner) {
        problem.inner = range.count;
    } else {
        (axis == Axis::rows ? problem.rows : problem.cols) = range.count;
    }
    return problem;
}

Region region_of(const Problem& problem, const Operand& operand, Axis axis, IndexRange range) {
    const Index bytes = operand_bytes(problem, operand);
    if (sharing_of(operand, axis) != Sharing::divided) {
        return {.run_bytes = bytes, .pitch_bytes = bytes};
    }
    // Only a cut across the rows leaves a part in pieces: one for each column.
    const Index runs = operand.rows == axis ? extent_of(problem, operand.cols) : 1;
    const Index step_bytes = bytes / runs / extent_of(problem, axis);
    return {.offset_bytes = range.first * step_bytes,
            .run_bytes = range.count * step_bytes,
            .runs = runs,
            .pitch_bytes = bytes / runs};
}

/// What cannot flow through the pipeline: the shared operands, and the first slice of the others.
double unhidden_bytes(const Problem& problem, Axis axis) {
    constexpr Index plenty_of_slices = 32;
    const auto slices = static_cast<double>(std::min(extent_of(problem, axis), plenty_of_slices));
    double total = 0;
    for (const Operand& listed : operands_of(problem)) {
        const Operand operand = as_stored(problem, listed);
        const auto bytes = static_cast<double>(operand_bytes(problem, operand));
        switch (sharing_of(operand, axis)) {
            case Sharing::divided: // Copying in pieces is slower.
                total += bytes / slices * (operand.rows == axis && extent_of(problem, operand.cols) > 1 ? 2 : 1);
                break;
            case Sharing::whole:
                total += bytes;
                break;
            case Sharing::summed: // Each slice also writes its own, in device memory.
                total += 2 * bytes;
                break;
        }
    }
    return total;
}

} // namespace

Sharing sharing_of(const Operand& operand, Axis axis) {
    if (axis == Axis::batch || operand.rows == axis || operand.cols == axis) {
        return Sharing::divided;
    }
    return is_output(operand.role) ? Sharing::summed : Sharing::whole;
}

std::optional<Axis> slicing_axis(const Problem& problem) {
    if (problem.batch > 1) {
        return Axis::batch;
    }
    std::vector<Axis> axes = definition_of(problem).sliced_along;
    // Partial sums would be rounded to 16 bits.
    std::erase_if(axes, [&](Axis axis) {
        return problem.precision->accumulated_in && sharing_of(operands_of(problem).back(), axis) == Sharing::summed;
    });
    if (axes.empty()) {
        return std::nullopt;
    }
    return std::ranges::min(axes, {}, [&](Axis axis) { return unhidden_bytes(problem, axis); });
}

std::vector<Slice> slice_along(const Problem& problem, Axis axis, Index wanted) {
    const Index extent = extent_of(problem, axis);
    const Index even = (extent + wanted - 1) / wanted;
    const auto unit = static_cast<Index>(std::min(tile, std::bit_floor(static_cast<std::uint64_t>(even))));
    const Index length = (even + unit - 1) / unit * unit;

    std::vector<Slice> slices;
    for (Index first = 0; first < extent; first += length) {
        const IndexRange range{.first = first, .count = std::min(length, extent - first)};
        Slice& slice = slices.emplace_back(Slice{.problem = narrowed(problem, axis, range)});
        for (const Operand& operand : operands_of(problem)) {
            slice.regions.push_back(region_of(problem, as_stored(problem, operand), axis, range));
        }
    }
    return slices;
}

} // namespace breakeven::operations
