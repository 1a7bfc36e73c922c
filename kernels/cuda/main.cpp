#include <fmt/core.h>

#include <optional>
#include <string>
#include <tuple>

#include "engine/catalogue/scalar_types.h"
#include "engine/measure/sampling.h"
#include "engine/measure/serve.h"
#include "engine/operations/slicing.h"
#include "kernels/cuda/card.h"
#include "kernels/cuda/ceilings.h"

namespace breakeven::cuda {
namespace {

class CudaBackend : public measure::Backend {
public:
    explicit CudaBackend(int index) {
        startup_seconds_ = measure::seconds_of([&] {
            try {
                no_gpu_reason_ = why_no_gpu(index);
                if (no_gpu_reason_.empty()) {
                    resources_.emplace(index);
                }
            } catch (const std::exception& failure) {
                no_gpu_reason_ =
                    fmt::format("The GPU could not be used: {}. Check nvidia-smi for other users.", failure.what());
            }
        });
    }

    protocol::Greeting greeting() override {
        return table_.greeting(resources_ ? describe_card(*resources_) : Machine{.no_gpu_reason = no_gpu_reason_});
    }

    protocol::Offers offers(const Problem& problem) override {
        protocol::Offers offers;
        for (const ImplementationRow& row : table_.rows_for(problem)) {
            offers.push_back({operations::builtin_catalogue().implementation(row.name)});
        }
        return offers;
    }

    Ceilings ceilings() override {
        GpuCeilings ceilings = measure_ceilings(resources_->gpu);
        ceilings.startup_seconds = startup_seconds_;
        return {.gpu = ceilings};
    }

    void admit(const Case& to_measure, double host_bytes) override {
        const Problem problem = to_measure.problem();
        const Transfer transfer = to_measure.transfer.value();
        std::ignore = table_.row_for(to_measure); // Throws Skip if there is none.
        if (problem.precision == catalogue::tf32 && !resources_->gpu.has_tf32()) {
            throw measure::Skip("this GPU has no tf32, which needs compute capability 8.0");
        }
        if (transfer == Transfer::overlapped && !operations::slicing_axis(problem)) {
            throw measure::Skip(
                "one factorisation cannot be overlapped: each of its steps needs the whole matrix. A batch can");
        }
        const Work work = work_of(problem);
        if (transfer == Transfer::pinned || transfer == Transfer::overlapped) {
            // Pinning too much freezes a machine instead of failing.
            measure::require_memory(work.operand_bytes, host_bytes / 2, "pinned");
        }
        admit_to_device(transfer == Transfer::resident ? work.memory_bytes() : work.operand_bytes);
    }

    std::unique_ptr<measure::PreparedCase> prepare(const Case& to_measure, const measure::Workload& workload) override {
        return prepare_case(*resources_, table_.row_for(to_measure), to_measure, workload);
    }

    void release() override { resources_->gpu.release(); }

    /// A sticky error, such as an illegal address, fails every later call.
    bool usable() override { return resources_ && cudaDeviceSynchronize() == cudaSuccess; }

private:
    void admit_to_device(double bytes) {
        constexpr double usable_share = 0.95;
        // What earlier cases left may be in blocks of the wrong sizes, so it counts only once it is given back.
        if (2 * bytes > static_cast<double>(Context::free_bytes())) {
            release();
            measure::require_memory(bytes, usable_share * static_cast<double>(Context::free_bytes()), "GPU");
        }
    }

    const Implementations& table_ = Implementations::all();
    std::optional<DeviceResources> resources_;
    std::string no_gpu_reason_;
    double startup_seconds_ = 0;
};

} // namespace
} // namespace breakeven::cuda

/// The one argument is the GPU's index.
int main(int argc, char** argv) {
    return breakeven::measure::serve(
        [&] { return std::make_unique<breakeven::cuda::CudaBackend>(argc > 1 ? std::stoi(argv[1]) : 0); });
}
