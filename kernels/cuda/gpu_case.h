#pragma once

#include "engine/measure/fresh_outputs.h"
#include "kernels/cuda/prepared_case.h"
#include "kernels/cuda/stages.h"

namespace breakeven::cuda {

/// What the transfer modes share: the stages, tracing, and the work outside the clock.
class GpuCase : public measure::PreparedCase {
public:
    GpuCase(DeviceResources& resources, const Case& to_measure, const measure::Workload& workload,
            std::vector<Stage> stages);

    ~GpuCase() override;

    [[nodiscard]] std::string routine() const override { return stages_.front().routine.name; }
    [[nodiscard]] bool looped() const override { return stages_.front().routine.looped; }

    void poison() override;

    void prepare(Index /*calls*/) final;

    void run(Index calls) final;

    std::optional<Trace> trace() override;

    [[nodiscard]] bool has_tracer_attached() const final { return resources_.tracer.is_attached(); }
    void detach_tracer() final { resources_.tracer.finish(); }

    void collect() override;

    void annotate(Result& result) const final { result.planning_seconds = stages_.front().routine.planning_seconds; }

    operations::Accuracy accuracy(const measure::Workload& workload) final;

    std::vector<Disturbance> disturbances() final;

protected:
    virtual void enqueue() = 0;
    virtual void wait() { gpu_.synchronise(); }
    Trace trace_copying(measure::OperandCopies copies);

    template <class Enqueue>
    void in_phase(Phase phase, cudaStream_t stream, const Enqueue& enqueue_phase) {
        resources_.tracer.in_phase(phase, stream, stages_.size() == 1, enqueue_phase);
    }

    void launch(const Stage& stage);

    /// The stage's uploads for Phase::h2d, its downloads for Phase::d2h.
    void transfer(const Stage& stage, Phase phase, cudaStream_t stream);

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
    [[nodiscard]] std::vector<std::byte*> guards() const;

    /// The waits around it are dropped if it keeps to streams that are in order with our copies.
    void find_streams_of_user_code();

    /// Copies now the inputs that are on the GPU before the clock starts, and takes them out of the stages.
    void keep_inputs(const Situation& situation);

    void enqueue_copy(const Copy& copy, std::byte* operand_on_host, bool up, cudaStream_t stream, bool staged);

    Transfer transfer_;
    bool fresh_;
    bool by_user_;
    int times_poisoned_ = 0;
    measure::FreshOutputs fresh_outputs_{workload_};
    std::vector<Spare> spares_;
    std::byte* flush_memory_ = nullptr;
    Index flush_bytes_ = 0;
};

} // namespace breakeven::cuda
