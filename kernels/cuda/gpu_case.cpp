#include "kernels/cuda/gpu_case.h"

#include <climits>
#include <ranges>

#include "engine/measure/parallel.h"

namespace breakeven::cuda {

GpuCase::GpuCase(DeviceResources& resources, const Case& to_measure, const measure::Workload& workload,
                 std::vector<Stage> stages)
    : resources_(resources),
      gpu_(resources.gpu),
      workload_(workload),
      stages_(std::move(stages)),
      transfer_(*to_measure.transfer),
      fresh_(to_measure.series.situation.fresh_output && transfer_ != Transfer::resident),
      by_user_(to_measure.implementation->by_user()) {
    gpu_.waits_around_user_code = by_user_ && transfer_ != Transfer::resident;
    if (to_measure.cold) {
        flush_bytes_ = Index{2} * gpu_.attribute(cudaDevAttrL2CacheSize);
        flush_memory_ = gpu_.take(flush_bytes_);
    }
    keep_inputs(to_measure.series.situation);
    for (std::byte* guard : guards()) {
        check(cudaMemsetAsync(guard, std::to_integer<int>(measure::guard_byte), measure::guard_bytes, gpu_.stream()));
    }
}

GpuCase::~GpuCase() {
    // A user's first call may hold a compiler's work, and is timed with nothing attached.
    by_user_ ? resources_.tracer.finish() : resources_.tracer.pause();
    measure::end_idle_threads(); // MAGMA's would spin while the next case is timed.
}

void GpuCase::poison() {
    // After the first call, so that the time of that one holds the loading.
    if (gpu_.waits_around_user_code && ++times_poisoned_ == 2) {
        find_streams_of_user_code();
    }
    workload_.poison_outputs();
    fresh_outputs_.poison();
    // The inputs too, or a missing copy would pass on what the last case left there.
    for (const Stage& stage : stages_) {
        for (const auto* copies : {&stage.uploads, &stage.downloads}) {
            for (const Copy& copy : *copies) {
                check(cudaMemsetAsync(copy.device, measure::poison_byte, copy.bytes(), gpu_.stream()));
            }
        }
    }
    gpu_.synchronise();
}

void GpuCase::prepare(Index /*calls*/) {
    fresh_outputs_.release();
    if (transfer_ != Transfer::resident) {
        workload_.restore(1); // On one thread, as a program that had just made its data would leave it.
    }
    for (const Spare& spare : spares_) {
        check(cudaMemcpyAsync(spare.working, spare.pristine, spare.bytes, cudaMemcpyDeviceToDevice, gpu_.stream()));
    }
    if (flush_memory_ != nullptr) {
        if (transfer_ != Transfer::resident) {
            workload_.flush_caches(measure::default_threads());
        }
        check(cudaMemsetAsync(flush_memory_, 0, flush_bytes_, gpu_.stream()));
    }
    gpu_.synchronise();
}

void GpuCase::run(Index calls) {
    for (Index call = 0; call < calls; ++call) {
        if (fresh_) {
            on_host_ = fresh_outputs_.allocate(workload_.working());
        }
        enqueue();
    }
    by_user_ ? wait_for_user_code() : wait();
}

std::optional<Trace> GpuCase::trace() {
    const Work work = work_of(workload_.problem());
    return trace_copying(transfer_ == Transfer::resident
                             ? measure::OperandCopies{}
                             : measure::OperandCopies{work.uploaded_bytes(), work.output_bytes});
}

void GpuCase::collect() {
    gpu_.check_infos();
    fresh_outputs_.collect();
}

operations::Accuracy GpuCase::accuracy(const measure::Workload& workload) {
    for (const std::byte* on_device : guards()) {
        std::array<std::byte, measure::guard_bytes> guard{};
        check(cudaMemcpy(guard.data(), on_device, guard.size(), cudaMemcpyDeviceToHost));
        if (const auto overrun = measure::overrun_in(guard)) {
            return *overrun;
        }
    }
    return workload.check();
}

std::vector<Disturbance> GpuCase::disturbances() {
    return resources_.monitor.disturbances(transfer_ != Transfer::resident);
}

Trace GpuCase::trace_copying(measure::OperandCopies copies) {
    copies.of_user_code = by_user_;
    // Events see our stream alone.
    gpu_.waits_around_user_code = gpu_.waits_around_user_code || (by_user_ && !resources_.tracer.why_events().empty());
    return resources_.tracer.trace(std::move(copies), 3 * stages_.size(), [this] { prepare(1); }, [this] { run(1); });
}

void GpuCase::launch(const Stage& stage) {
    in_phase(Phase::kernel, gpu_.stream(), [&] { stage.routine.launch(stage.on_device); });
}

void GpuCase::transfer(const Stage& stage, Phase phase, cudaStream_t stream) {
    const std::vector<Copy>& copies = phase == Phase::h2d ? stage.uploads : stage.downloads;
    if (copies.empty()) {
        return;
    }
    in_phase(phase, stream, [&] {
        const bool up = phase == Phase::h2d;
        const bool ordinary = transfer_ == Transfer::pageable || transfer_ == Transfer::staged || (fresh_ && !up);
        for (const Copy& copy : copies) {
            const auto enqueue_one = [&] {
                enqueue_copy(copy, up ? copy.host : on_host_.address.at(copy.operand), up, stream,
                             transfer_ == Transfer::staged);
            };
            ordinary ? resources_.tracer.in_host_copy(phase, enqueue_one) : enqueue_one();
        }
    });
}

std::vector<std::byte*> GpuCase::guards() const {
    std::vector<std::byte*> all;
    for (const Copy& output :
         workload_.problem().checked_closely&& stages_.size() == 1 ? stages_.front().downloads : std::vector<Copy>{}) {
        all.insert(all.end(), output.device + output.bytes());
    }
    return all;
}

void GpuCase::find_streams_of_user_code() {
    prepare(1);
    gpu_.waits_around_user_code = resources_.tracer.uses_other_streams(
        {gpu_.stream(), cudaStreamLegacy, resources_.upload_stream.get(), resources_.download_stream.get()},
        [this] { run(1); });
}

void GpuCase::keep_inputs(const Situation& situation) {
    const auto is_kept = [&](const Copy& input) {
        return transfer_ == Transfer::resident || situation.keeps(workload_.operands()[input.operand].name);
    };
    for (Stage& stage : stages_) {
        for (Copy input : stage.uploads | std::views::filter(is_kept)) {
            if (operations::is_restored(workload_.operands()[input.operand].role)) {
                std::byte* working = std::exchange(input.device, gpu_.take(input.bytes()));
                spares_.push_back({working, input.device, input.bytes()});
            }
            enqueue_copy(input, workload_.pristine().address.at(input.operand), /*up=*/true, gpu_.stream(),
                         /*staged=*/input.region.runs == 1);
        }
        std::erase_if(stage.uploads, is_kept);
    }
    gpu_.synchronise();
}

void GpuCase::enqueue_copy(const Copy& copy, std::byte* operand_on_host, bool up, cudaStream_t stream, bool staged) {
    const operations::Region& region = copy.region;
    const cudaMemcpyKind direction = up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    std::byte* host = operand_on_host + region.offset_bytes;
    std::byte* to = up ? copy.device : host;
    const std::byte* from = up ? host : copy.device;
    const Index to_pitch = up ? region.run_bytes : region.pitch_bytes;
    const Index from_pitch = up ? region.pitch_bytes : region.run_bytes;
    if (staged) {
        resources_.staging.copy(to, from, copy.bytes(), direction);
    } else if (region.runs > 1 && region.pitch_bytes <= INT_MAX) {
        check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, region.run_bytes, region.runs, direction, stream));
    } else {
        // One run, or a few so far apart that a 2D copy cannot span them.
        for (Index run = 0; run < region.runs; ++run) {
            check(cudaMemcpyAsync(to + run * to_pitch, from + run * from_pitch, region.run_bytes, direction, stream));
        }
    }
}

} // namespace breakeven::cuda
