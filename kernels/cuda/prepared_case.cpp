#include "kernels/cuda/prepared_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <ranges>

#include "engine/measure/fresh_outputs.h"
#include "engine/measure/parallel.h"
#include "engine/measure/sampling.h"
#include "kernels/cuda/graph.h"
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
            check(
                cudaMemsetAsync(guard, std::to_integer<int>(measure::guard_byte), measure::guard_bytes, gpu_.stream()));
        }
    }

    ~GpuCase() override {
        resources_.tracer.finish();
        measure::end_idle_threads(); // MAGMA's would spin while the next case is timed.
    }

    [[nodiscard]] std::string routine() const override { return stages_.front().routine.name; }
    [[nodiscard]] bool looped() const override { return stages_.front().routine.looped; }

    void poison() override {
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

    void prepare(Index /*calls*/) final {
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

    void run(Index calls) final {
        for (Index call = 0; call < calls; ++call) {
            if (fresh_) {
                on_host_ = fresh_outputs_.allocate(workload_.working());
            }
            enqueue();
        }
        by_user_ ? wait_for_user_code() : wait();
    }

    std::optional<Trace> trace() override {
        const Work work = work_of(workload_.problem());
        return trace_copying(transfer_ == Transfer::resident
                                 ? measure::OperandCopies{}
                                 : measure::OperandCopies{work.uploaded_bytes(), work.output_bytes});
    }

    void collect() override {
        gpu_.check_infos();
        fresh_outputs_.collect();
    }

    void annotate(Result& result) const final { result.planning_seconds = stages_.front().routine.planning_seconds; }

    operations::Accuracy accuracy(const measure::Workload& workload) final {
        for (const std::byte* on_device : guards()) {
            std::array<std::byte, measure::guard_bytes> guard{};
            check(cudaMemcpy(guard.data(), on_device, guard.size(), cudaMemcpyDeviceToHost));
            if (const auto overrun = measure::overrun_in(guard)) {
                return *overrun;
            }
        }
        return workload.check();
    }

    std::vector<Disturbance> disturbances() final {
        return resources_.monitor.disturbances(transfer_ != Transfer::resident);
    }

protected:
    virtual void enqueue() = 0;
    virtual void wait() { gpu_.synchronise(); }
    Trace trace_copying(measure::OperandCopies copies) {
        copies.of_user_code = by_user_;
        // Events see our stream alone.
        gpu_.waits_around_user_code =
            gpu_.waits_around_user_code || (by_user_ && !resources_.tracer.why_events().empty());
        return resources_.tracer.trace(
            std::move(copies), 3 * stages_.size(), [this] { prepare(1); }, [this] { run(1); });
    }

    template <class Enqueue>
    void in_phase(Phase phase, cudaStream_t stream, const Enqueue& enqueue_phase) {
        resources_.tracer.in_phase(phase, stream, stages_.size() == 1, enqueue_phase);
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

    DeviceResources& resources_;
    Context& gpu_;
    const measure::Workload& workload_;
    std::vector<Stage> stages_;
    /// Where the outputs go.
    Buffers on_host_ = workload_.working();

private:
    /// The device's copy of an input that a call overwrites, and what it is put back from.
    struct Spare {
        std::byte* working;
        const std::byte* pristine;
        Index bytes;
    };

    /// Slices' summed outputs lie side by side, and have none.
    [[nodiscard]] std::vector<std::byte*> guards() const {
        std::vector<std::byte*> all;
        for (const Copy& output : workload_.problem().checked_closely&& stages_.size() == 1 ? stages_.front().downloads
                                                                                            : std::vector<Copy>{}) {
            all.insert(all.end(), output.device + output.bytes());
        }
        return all;
    }

    /// The waits around it are dropped if it keeps to streams that are in order with our copies.
    void find_streams_of_user_code() {
        prepare(1);
        gpu_.waits_around_user_code = resources_.tracer.uses_other_streams(
            {gpu_.stream(), cudaStreamLegacy, resources_.upload_stream.get(), resources_.download_stream.get()},
            [this] { run(1); });
    }

    /// Copies now the inputs that are on the GPU before the clock starts, and takes them out of the stages.
    void keep_inputs(const Situation& situation) {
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

    void enqueue_copy(const Copy& copy, std::byte* operand_on_host, bool up, cudaStream_t stream, bool staged) {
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
                check(
                    cudaMemcpyAsync(to + run * to_pitch, from + run * from_pitch, region.run_bytes, direction, stream));
            }
        }
    }

    Transfer transfer_;
    bool fresh_;
    bool by_user_;
    int times_poisoned_ = 0;
    measure::FreshOutputs fresh_outputs_{workload_};
    std::vector<Spare> spares_;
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

/// `pageable` and `pinned`, for a routine that makes its own copies.
class OwnCopies : public RoundTrip {
public:
    using RoundTrip::RoundTrip;

    /// Events cannot see into such a routine.
    std::optional<Trace> trace() override {
        if (!resources_.tracer.why_events().empty()) {
            return std::nullopt;
        }
        Trace traced = trace_copying({HUGE_VAL, HUGE_VAL});
        return traced.spans.empty() ? std::nullopt : std::optional(std::move(traced));
    }

private:
    void enqueue() override { stages_.front().routine.launch(on_host_); }
};

/// `resident`: the copies happen outside the clock.
class Resident : public GpuCase {
public:
    Resident(DeviceResources& resources, const Case& to_measure, const measure::Workload& workload,
             std::vector<Stage> stages)
        : GpuCase(resources, to_measure, workload, std::move(stages)),
          warm_(!to_measure.cold),
          capturable_(!to_measure.implementation->by_user()) {}

    void poison() override {
        for (const Copy& output : stages_.front().downloads) {
            check(cudaMemsetAsync(output.device, measure::poison_byte, output.bytes(), gpu_.stream()));
        }
        if (workload_.problem().checked_closely) {
            workload_.poison_outputs(); // For the guards on the host, which the check reads too.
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

    std::function<void()> capture_graph(Index calls) override {
        if (!capturable_) {
            return nullptr;
        }
        return graph_of(gpu_, [&] {
            for (Index call = 0; call < calls; ++call) {
                enqueue();
            }
        });
    }

    std::optional<double> seconds_until_return() override {
        if (!queues()) {
            return std::nullopt;
        }
        prepare(1);
        const double seconds = measure::seconds_of([&] { enqueue(); });
        check(cudaDeviceSynchronize());
        return seconds;
    }

private:
    void enqueue() override { launch(stages_.front()); }

    bool warm_;
    /// A user's code may wait, or use other streams, and then a capture fails or leaves work out.
    bool capturable_;
};

} // namespace

std::unique_ptr<measure::PreparedCase> prepare_case(DeviceResources& resources, const ImplementationRow& implementation,
                                                    const Case& to_measure, const measure::Workload& workload) {
    resources.gpu.start_case();
    if (implementation.takes_host_memory) {
        const Stage stage{.routine = implementation.prepare(resources.gpu, workload.problem(), workload.working())};
        return std::make_unique<OwnCopies>(resources, to_measure, workload, std::vector{stage});
    }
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
