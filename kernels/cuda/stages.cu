#include "kernels/cuda/stages.h"

#include <algorithm>
#include <cmath>

#include "kernels/cuda/launch.cuh"

namespace breakeven::cuda {
namespace {

/// Each slice costs a few launches, and the first and last cannot be hidden: the best count grows as the root of the
/// bytes.
Index slices_worth_making(const Problem& problem) {
    constexpr double bytes_copied_in_a_slices_overhead = 400e3;
    constexpr Index most_slices = 32;
    return std::clamp<Index>(
        std::llround(std::sqrt(work_of(problem).moved_bytes() / bytes_copied_in_a_slices_overhead)), 1, most_slices);
}

/// Adds the slices' results, which lie `pitch` elements apart, into the first.
template <class T>
void sum_parts(const Context& gpu, T* parts, Index count, Index pitch, Index slices) {
    for_each_index(gpu, count, [=] __device__(Index i) {
        T sum = 0;
        for (Index slice = 0; slice < slices; ++slice) {
            sum += parts[slice * pitch + i];
        }
        parts[i] = sum;
    });
}

void place_divided(Context& gpu, std::vector<Stage>& stages, const std::vector<operations::Slice>& slices, Copy copy,
                   operations::Role role) {
    for (std::size_t index = 0; index < stages.size(); ++index) {
        copy.region = slices[index].regions[copy.operand];
        copy.device = stages[index].on_device.address.at(copy.operand) =
            gpu.take(copy.bytes() + (slices[index].problem.checked_closely ? measure::guard_bytes : 0));
        if (operations::is_input(role)) {
            stages[index].uploads.push_back(copy);
        }
        if (operations::is_output(role)) {
            stages[index].downloads.push_back(copy);
        }
    }
}

void place_whole(Context& gpu, std::vector<Stage>& stages, Copy copy) {
    copy.device = gpu.take(copy.bytes());
    stages.front().uploads.push_back(copy);
    for (Stage& stage : stages) {
        stage.on_device.address.at(copy.operand) = copy.device;
    }
}

/// Returns what the last stage must do after its own routine.
std::function<void()> place_summed(Context& gpu, std::vector<Stage>& stages, Copy copy, const Precision& precision) {
    const Index slices = std::ssize(stages);
    const Index pitch_bytes = platform::round_up(copy.bytes(), 256);
    copy.device = gpu.take(slices * pitch_bytes);
    stages.back().downloads.push_back(copy);
    for (Index index = 0; index < slices; ++index) {
        stages[index].on_device.address.at(copy.operand) = copy.device + index * pitch_bytes;
    }
    return operations::with_float_or_double(precision, [&]<class T>(T) -> std::function<void()> {
        constexpr Index bytes = sizeof(T);
        return [=, &gpu] {
            sum_parts(gpu, reinterpret_cast<T*>(copy.device), copy.bytes() / bytes, pitch_bytes / bytes, slices);
        };
    });
}

} // namespace

std::vector<Stage> make_stages(Context& gpu, const ImplementationRow& implementation, const measure::Workload& workload,
                               bool sliced) {
    const Problem& problem = workload.problem();
    operations::Axis axis = sliced ? operations::slicing_axis(problem).value() : operations::Axis::batch;
    const std::vector<operations::Slice> slices =
        operations::slice_along(problem, axis, sliced ? slices_worth_making(problem) : 1);
    // One slice has all of every operand to itself.
    axis = slices.size() == 1 ? operations::Axis::batch : axis;

    std::vector<Stage> stages(slices.size());
    std::vector<std::function<void()>> sums;
    for (std::size_t index = 0; index < workload.operands().size(); ++index) {
        const operations::Operand& operand = workload.operands()[index];
        const Copy copy{
            .operand = index, .host = workload.working().address.at(index), .region = slices.front().regions[index]};
        switch (operations::sharing_of(operand, axis)) {
            case operations::Sharing::divided:
                place_divided(gpu, stages, slices, copy, operand.role);
                break;
            case operations::Sharing::whole:
                place_whole(gpu, stages, copy);
                break;
            case operations::Sharing::summed:
                sums.push_back(place_summed(gpu, stages, copy, problem.precision));
                break;
        }
    }
    for (std::size_t index = 0; index < stages.size(); ++index) {
        stages[index].routine = implementation.prepare(gpu, slices[index].problem, stages[index].on_device);
    }
    for (const std::function<void()>& sum : sums) {
        auto& launch = stages.back().routine.launch;
        launch = [launch, sum](const Buffers& buffers) {
            launch(buffers);
            sum();
        };
    }
    return stages;
}

} // namespace breakeven::cuda
