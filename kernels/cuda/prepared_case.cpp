#include "kernels/cuda/prepared_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "engine/measure/parallel.h"
#include "engine/measure/sampling.h"
#include "kernels/cuda/stages.h"

namespace breakeven::cuda {
namespace {

/// What the transfer modes share: the stages, tracing, and the work outside the clock.
class GpuCase : public measure::PreparedCase {
public:
    GpuCase(DeviceResources& resources, const Case& to_measure, const measure::Workload& workload,
            std::vector<Stage> stages)
        : resources_(resources),
          gpu_(resources.gpu),
          workload_(workload),
          stages_(std::move(stages)),
          transfer_(*to_measure.transfer) {
        if (to_measure.cold) {
            flush_bytes_ = Index{2} * gpu_.attribute(cudaDevAttrL2CacheSize);
            flush_memory_ = gpu_.take(flush_bytes_);
        }
    }

    [[nodiscard]] std::string routine() const override { return stages_.front().routine.name; }
    [[nodiscard]] bool looped() const override { return stages_.front().routine.looped; }

    void poison() override {
        workload_.poison_outputs();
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

    void prepare(Index /*calls*/) final {
        restore();
        if (flush_memory_ != nullptr) {
            if (transfer_ != Transfer::resident) {
                workload_.flush_caches(measure::default_threads());
            }
            check(cudaMemsetAsync(flush_memory_, 0, flush_bytes_, gpu_.stream()));
        }
        gpu_.synchronise();
    }

    void run(Index calls) final {
        for (Index call = 0; call < calls; ++call) {
            enqueue();
        }
        wait();
    }

    std::optional<Trace> trace() final {
        prepare(1);
        resources_.timeline.start(3 * stages_.size());
        tracing_ = true;
        const double wall_seconds = measure::seconds_of([&] { run(1); });
        tracing_ = false;
        return Trace{.wall_seconds = wall_seconds, .spans = resources_.timeline.spans()};
    }

    void collect() override { gpu_.check_infos(); }

    std::vector<Disturbance> disturbances() final {
        return resources_.monitor.disturbances(transfer_ != Transfer::resident);
    }

protected:
    virtual void enqueue() = 0;
    virtual void wait() { gpu_.synchronise(); }
    /// On one thread, as a program that had just made its data would leave it.
    virtual void restore() { workload_.restore(1); }

    template <class Enqueue>
    void in_phase(Phase phase, cudaStream_t stream, const Enqueue& enqueue_phase) {
        if (tracing_) {
            resources_.timeline.record(phase, stream, stages_.size() == 1, enqueue_phase);
        } else {
            enqueue_phase();
        }
    }

    void launch(const Stage& stage) {
        in_phase(Phase::kernel, gpu_.stream(), [&] { stage.routine.launch(stage.on_device); });
    }

    /// The stage's uploads for Phase::h2d, its downloads for Phase::d2h.
    void transfer(const Stage& stage, Phase phase, cudaStream_t stream) {
        const std::vector<Copy>& copies = phase == Phase::h2d ? stage.uploads : stage.downloads;
        if (copies.empty()) {
            return;
        }
        in_phase(phase, stream, [&] {
            for (const Copy& copy : copies) {
                enqueue_copy(copy, phase == Phase::h2d, stream);
            }
        });
    }

    DeviceResources& resources_;
    Context& gpu_;
    const measure::Workload& workload_;
    std::vector<Stage> stages_;

private:
    void enqueue_copy(const Copy& copy, bool up, cudaStream_t stream) {
        const operations::Region& region = copy.region;
        const cudaMemcpyKind direction = up ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
        std::byte* host = copy.host + region.offset_bytes;
        std::byte* to = up ? copy.device : host;
        const std::byte* from = up ? host : copy.device;
        const Index to_pitch = up ? region.run_bytes : region.pitch_bytes;
        const Index from_pitch = up ? region.pitch_bytes : region.run_bytes;
        if (transfer_ == Transfer::staged) {
            resources_.staging.copy(to, from, copy.bytes(), direction);
        } else if (region.runs > 1 && region.pitch_bytes <= INT_MAX) {
            check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, region.run_bytes, region.runs, direction, stream));
        } else {
            // One run, or a few so far apart that a 2D copy cannot span them.
            for (Index run = 0; run < region.runs; ++run) {
                check(
                    cudaMemcpyAsync(to + run * to_pitch, from + run * from_pitch, region.run_bytes, direction, stream));
            }
        }
    }

    Transfer transfer_;
    bool tracing_ = false;
    std::byte* flush_memory_ = nullptr;
    Index flush_bytes_ = 0;
};

/// `pageable`, `pinned` and `staged`: copy in, compute and copy out, one after the other.
class RoundTrip : public GpuCase {
public:
    RoundTrip(DeviceResources& resources, const Case& to_measure, const measure::Workload& workload,
              std::vector<Stage> stages)
        : GpuCase(resources, to_measure, workload, std::move(stages)) {
        if (to_measure.transfer == Transfer::staged) {
            resources.staging.reserve_for(std::ssize(workload.working_bytes()));
        } else if (to_measure.transfer != Transfer::pageable) {
            pinning_ = pin(workload.working_bytes().data(), workload.working_bytes().size());
        }
    }

protected:
    void enqueue() override {
        transfer(stages_.front(), Phase::h2d, gpu_.stream());
        launch(stages_.front());
        transfer(stages_.front(), Phase::d2h, gpu_.stream());
    }

private:
    Pinning pinning_;
};

/// `overlapped`: a stream for each phase, so that one slice is computed while the next arrives and the last leaves.
class Pipeline : public RoundTrip {
public:
    Pipeline(DeviceResources& resources, const Case& to_measure, const measure::Workload& workload,
             std::vector<Stage> stages)
        : RoundTrip(resources, to_measure, workload, std::move(stages)), arrived_(stages_.size()) {
        std::ranges::generate(arrived_, make_signal);
    }

    [[nodiscard]] std::string routine() const override {
        return fmt::format("{}, in {} slices", RoundTrip::routine(), stages_.size());
    }

private:
    void enqueue() override {
        // All the uploads first, since some routines keep the host waiting until they end.
        for (std::size_t index = 0; index < stages_.size(); ++index) {
            transfer(stages_[index], Phase::h2d, resources_.upload_stream.get());
            check(cudaEventRecord(arrived_[index].get(), resources_.upload_stream.get()));
        }
        for (std::size_t index = 0; index < stages_.size(); ++index) {
            check(cudaStreamWaitEvent(gpu_.stream(), arrived_[index].get()));
            launch(stages_[index]);
            check(cudaEventRecord(computed_.get(), gpu_.stream()));
            check(cudaStreamWaitEvent(resources_.download_stream.get(), computed_.get()));
            transfer(stages_[index], Phase::d2h, resources_.download_stream.get());
        }
    }

    void wait() override { check(cudaStreamSynchronize(resources_.download_stream.get())); }

    std::vector<Event> arrived_;
    Event computed_ = make_signal();
};

/// `resident`: the copies happen outside the clock.
class Resident : public GpuCase {
public:
    Resident(DeviceResources& resources, const Case& to_measure, const measure::Workload& workload,
             std::vector<Stage> stages)
        : GpuCase(resources, to_measure, workload, std::move(stages)), warm_(!to_measure.cold) {
        for (const Copy& input : stages_.front().uploads) {
            const bool restored = operations::is_restored(workload.operands()[input.operand].role);
            std::byte* pristine = restored ? gpu_.take(input.bytes()) : input.device;
            resources.staging.copy(pristine, workload.pristine().address.at(input.operand), input.bytes(),
                                   cudaMemcpyHostToDevice);
            if (restored) {
                spares_.push_back({input.device, pristine, input.bytes()});
            }
        }
    }

    void poison() override {
        for (const Copy& output : stages_.front().downloads) {
            check(cudaMemsetAsync(output.device, measure::poison_byte, output.bytes(), gpu_.stream()));
        }
    }

    void collect() override {
        GpuCase::collect();
        for (const Copy& output : stages_.front().downloads) {
            resources_.staging.copy(output.host, output.device, output.bytes(), cudaMemcpyDeviceToHost);
        }
        gpu_.synchronise();
    }

    /// Every routine that keeps the host waiting also destroys its input.
    [[nodiscard]] bool queues() const override {
        return warm_ &&
               std::ranges::none_of(workload_.operands(), operations::is_destroyed, &operations::Operand::role);
    }

    std::optional<double> seconds_until_return() override {
        if (!queues()) {
            return std::nullopt;
        }
        prepare(1);
        const double seconds = measure::seconds_of([&] { enqueue(); });
        wait();
        return seconds;
    }

private:
    struct Spare {
        std::byte* working;
        const std::byte* pristine;
        Index bytes;
    };

    void enqueue() override { launch(stages_.front()); }

    void restore() override {
        for (const Spare& spare : spares_) {
            check(cudaMemcpyAsync(spare.working, spare.pristine, spare.bytes, cudaMemcpyDeviceToDevice, gpu_.stream()));
        }
    }

    bool warm_;
    std::vector<Spare> spares_;
};

} // namespace

std::unique_ptr<measure::PreparedCase> prepare_case(DeviceResources& resources, const ImplementationRow& implementation,
                                                    const Case& to_measure, const measure::Workload& workload) {
    resources.gpu.start_case();
    std::vector<Stage> stages =
        make_stages(resources.gpu, implementation, workload, to_measure.transfer == Transfer::overlapped);
    if (to_measure.transfer == Transfer::resident) {
        return std::make_unique<Resident>(resources, to_measure, workload, std::move(stages));
    }
    if (stages.size() > 1) {
        return std::make_unique<Pipeline>(resources, to_measure, workload, std::move(stages));
    }
    return std::make_unique<RoundTrip>(resources, to_measure, workload, std::move(stages));
}

} // namespace breakeven::cuda
