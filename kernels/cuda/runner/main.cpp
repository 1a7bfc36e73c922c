#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/catalogue/scalar_types.h"
#include "engine/measure/sampling.h"
#include "engine/measure/serve.h"
#include "engine/measure/table_lookup.h"
#include "engine/model/text.h"
#include "engine/operations/slicing.h"
#include "kernels/code/compiled_file.h"
#include "kernels/cuda/card.h"
#include "kernels/cuda/ceilings.h"
#include "kernels/cuda/prepared_case.h"
#include "kernels/cuda/routines/cublasxt.h"
#include "kernels/cuda/routines/magma.h"

namespace breakeven::cuda {
namespace {

struct Options {
    int index = 0;
    /// For cuBLASXt.
    std::vector<int> cards;
    /// If given, this runner offers MAGMA's routines alone.
    std::string magma;
    /// It offers the `gpu` of a user's file alone.
    bool code = false;
};

/// INDEX [--cards 0,1] [--magma PATH] [--code], as the engine gives them.
Options options_of(const std::vector<std::string>& words) {
    Options options{.index = words.empty() ? 0 : std::stoi(words.front())};
    for (std::size_t at = 1; at < words.size(); ++at) {
        if (words[at] == "--cards") {
            std::ranges::transform(split(words.at(++at), ','), std::back_inserter(options.cards),
                                   [](const std::string& card) { return std::stoi(card); });
        } else if (words[at] == "--magma") {
            options.magma = words.at(++at);
        } else {
            options.code = words[at] == "--code";
        }
    }
    return options;
}

template <class GetProperty>
std::string library_version(GetProperty get_property) {
    const auto part = [&](libraryPropertyType which) {
        int number = 0;
        check(get_property(which, &number));
        return number;
    };
    return fmt::format("{}.{}.{}", part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL));
}

/// The GPU and the libraries that this runner uses.
Machine describe_card_and_libraries(const DeviceResources& resources) {
    Machine machine = describe_card(resources.gpu.index(), resources.monitor);
    machine.library_versions.insert({{"CUDA", cuda_version_text(CUDART_VERSION)},
                                     {"cuBLAS", library_version(cublasGetProperty)},
                                     {"cuSOLVER", library_version(cusolverGetProperty)}});
    if (const std::string& cause = resources.tracer.why_events(); !cause.empty()) {
        machine.warnings.push_back(
            fmt::format("H2D, kernel and D2H are timed by events, since {}. Events count the launch in, so short "
                        "phases are estimates. Total times are not affected.",
                        cause));
    }
    return machine;
}

class CudaBackend : public measure::Backend {
public:
    explicit CudaBackend(const Options& options) {
        try {
            startup_seconds_ = measure::seconds_of([&] {
                machine_.no_gpu_reason = why_no_gpu(options.index);
                if (machine_.no_gpu_reason.empty()) {
                    context_.emplace(options.index, options.code);
                }
            });
            if (context_) {
                machine_ = describe_card_and_libraries(resources_.emplace(*context_));
            }
        } catch (const std::exception& failure) {
            resources_.reset();
            machine_.no_gpu_reason = unusable_gpu_sentence(failure);
        }
        if (options.code) {
            offer_code();
        } else if (!options.magma.empty()) {
            offer_magma(options.magma);
        } else if (resources_ && !options.cards.empty()) {
            offer_cublasxt(options.cards);
        }
    }

    protocol::Greeting greeting() override {
        return file_ ? file_->greeting() : measure::greeting_of(table_, machine_);
    }

    protocol::Offers offers(const Problem& problem) override {
        protocol::Offers offers;
        for (const ImplementationRow& row : table_.rows_for(problem)) {
            const protocol::Offer offer{.implementation = operations::builtin_catalogue().implementation(row.name),
                                        .transfers = row.takes_host_memory
                                                         ? std::vector{Transfer::pageable, Transfer::pinned}
                                                         : std::vector<Transfer>{}};
            if (std::ranges::count(offers, offer) == 0) {
                offers.push_back(offer);
            }
        }
        return offers;
    }

    Ceilings ceilings() override {
        GpuCeilings ceilings = measure_ceilings(resources_->gpu);
        ceilings.startup_seconds = startup_seconds_;
        ceilings.busy = resources_->monitor.has_other_processes();
        ceilings.throttled = resources_->monitor.is_slowed();
        return {.gpu = ceilings};
    }

    void admit(const Case& to_measure, double host_bytes) override {
        const Problem problem = to_measure.problem();
        const Transfer transfer = to_measure.transfer.value();
        if (file_) {
            file_->admit(to_measure);
        }
        const ImplementationRow row = measure::row_for(table_, to_measure);
        if (row.takes_host_memory && transfer != Transfer::pageable && transfer != Transfer::pinned) {
            throw measure::Skip(fmt::format("{} makes its own copies, from pageable or pinned memory", row.name));
        }
        if ((problem.precision == catalogue::tf32 || problem.precision == catalogue::bf16) &&
            !resources_->gpu.has_tf32_and_bf16()) {
            throw measure::Skip(
                fmt::format("this GPU has no {}, which needs compute capability 8.0", problem.precision->id));
        }
        if (transfer == Transfer::overlapped && !operations::slicing_axis(problem)) {
            throw measure::Skip(fmt::format("one {} cannot be overlapped: it is not cut into slices{}",
                                            problem.operation->id, problem.operation->batched ? ". A batch can" : ""));
        }
        const Work work = work_of(problem);
        if (transfer == Transfer::pinned || transfer == Transfer::overlapped) {
            // Pinning too much freezes a machine instead of failing.
            measure::require_memory(work.operand_bytes, host_bytes / 2, "pinned");
        }
        const bool has_spares = transfer == Transfer::resident || work.kept_bytes;
        if (!row.takes_host_memory) {
            admit_to_device(work.operand_bytes + (has_spares ? work.restored_bytes : 0));
        }
    }

    void load(const Case& to_measure, measure::Workload& workload) override {
        workload.load(file_ ? file_->problem_of(to_measure) : to_measure.problem());
    }

    void share_card(int runners) override { resources_->monitor.set_own_processes(runners); }

    std::unique_ptr<measure::PreparedCase> prepare(const Case& to_measure, const measure::Workload& workload) override {
        return prepare_case(*resources_, measure::row_for(table_, to_measure), to_measure, workload);
    }

    std::unique_ptr<measure::PreparedCase> prepare_fallback(const Case& to_measure,
                                                            const measure::Workload& workload) override {
        const std::vector<ImplementationRow> rows = measure::rows_of(table_, to_measure);
        return rows.size() > 1 ? prepare_case(*resources_, rows.back(), to_measure, workload) : nullptr;
    }

    void release() override {
        resources_->tracer.finish();
        resources_->gpu.release();
    }

    /// A sticky error, such as an illegal address, fails every later call.
    bool usable() override { return resources_ && cudaDeviceSynchronize() == cudaSuccess; }

private:
    void offer_code() {
        code_ = measure::await_code();
        if (!resources_) {
            throw measure::CannotLoad(fmt::format("{} cannot run. {}", code_.file_name, machine_.no_gpu_reason));
        }
        file_.emplace(code_, Device::gpu);
        const auto prepare = [this](Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
            code::CompiledCall call =
                file_->call_for(problem, gpu.stream(), [&gpu](Index bytes) { return gpu.take(bytes); });
            return Routine{file_->routine(), [&gpu, call](const Buffers& buffers) mutable {
                               gpu.wait_around_user_code();
                               call(buffers);
                               gpu.wait_around_user_code();
                           }};
        };
        table_ = {};
        table_.add({{code_.operation, code_.file_name, {prepare, prepare, prepare, prepare, prepare, prepare}}});
    }

    void offer_magma(const std::string& path) try {
        if (!resources_) {
            throw std::runtime_error("there is no GPU for it");
        }
        const platform::SharedLibrary library(path);
        table_ = {};
        table_.add(magma_rows(library));
        machine_.library_versions = {{"MAGMA", magma_version(library)}};
        machine_.warnings.clear(); // The first runner has said them.
    } catch (const std::runtime_error& cause) {
        throw measure::Skip(fmt::format("MAGMA is left out: {}.", cause.what()));
    }

    void offer_cublasxt(const std::vector<int>& cards) try {
        for (const int card : cards) {
            if (const std::string reason = why_no_gpu(card); !reason.empty()) {
                throw std::runtime_error(reason);
            }
        }
        table_.add(cublasxt_rows(cards));
    } catch (const std::runtime_error& cause) {
        machine_.warnings.push_back(fmt::format("cuBLASXt is left out. {}", cause.what()));
    }

    void admit_to_device(double bytes) {
        constexpr double usable_share = 0.95;
        // What earlier cases left may be in blocks of the wrong sizes, so it counts only once it is given back.
        if (2 * bytes > static_cast<double>(Context::free_bytes())) {
            release();
            measure::require_memory(bytes, usable_share * static_cast<double>(Context::free_bytes()), "GPU");
        }
    }

    std::optional<Context> context_;
    std::optional<DeviceResources> resources_;
    Implementations table_ = Implementations::all();
    protocol::LoadRequest code_;
    std::optional<code::CompiledFile> file_;
    Machine machine_;
    double startup_seconds_ = 0;
};

} // namespace
} // namespace breakeven::cuda

int main(int argc, char** argv) {
    return breakeven::measure::serve([&] {
        return std::make_unique<breakeven::cuda::CudaBackend>(breakeven::cuda::options_of({argv + 1, argv + argc}));
    });
}
