#include "kernels/cpu/common/backend.h"

#include <fmt/core.h>

#include "engine/measure/table_lookup.h"
#include "kernels/cpu/common/blas_routines.h"
#include "kernels/cpu/common/mkl_fourier.h"
#include "kernels/cpu/common/onednn_gemm.h"
#include "kernels/cpu/common/prepared_case.h"

namespace breakeven::cpu {
namespace {

class CpuBackend : public measure::Backend {
public:
    CpuBackend(Machine machine, BlasLibrary library, Shared<Implementation> implementation,
               CpuCeilings (*measure_ceilings)())
        : machine_(std::move(machine)),
          library_(std::move(library)),
          implementation_(std::move(implementation)),
          measure_ceilings_(measure_ceilings) {
        table_.add(blas_rows(library_, implementation_->id));
        table_.add(mkl_fourier_rows(library_, implementation_->id));
        table_.add(onednn_gemm_rows(library_));
    }

    protocol::Greeting greeting() override {
        protocol::Greeting greeting = measure::greeting_of(table_, machine_);
        greeting.catalogue.add(implementation_);
        return greeting;
    }

    protocol::Offers offers(const Problem& problem) override {
        protocol::Offers offers;
        for (const ImplementationRow& row : table_.rows_for(problem)) {
            offers.push_back({operations::builtin_catalogue().implementation(row.name),
                              is_threaded(row, problem),
                              {},
                              row.calls_blas ? library_.most_threads() : std::nullopt});
        }
        return offers;
    }

    Ceilings ceilings() override {
        return measure_ceilings_ == nullptr ? Ceilings{} : Ceilings{.cpu = measure_ceilings_()};
    }

    void admit(const Case& to_measure, double /*host_bytes*/) override {
        const ImplementationRow row = measure::row_for(table_, to_measure);
        const int threads = to_measure.threads.value_or(1);
        if (const Precision& precision = to_measure.series.precision; precision->stored_as) {
            throw measure::Skip("only the GPU has " + precision->id);
        }
        if (threads > 1 && !is_threaded(row, to_measure.problem())) {
            throw measure::Skip(fmt::format("{} uses one thread for this {}", row.name, row.operation));
        }
        require_processors(threads);
        if (const std::optional<int> most = library_.most_threads(); row.calls_blas && most && threads > *most) {
            throw measure::Skip(
                fmt::format("{} threads were asked for, and {} takes at most {}", threads, row.name, *most));
        }
    }

    std::unique_ptr<measure::PreparedCase> prepare(const Case& to_measure, const measure::Workload& workload) override {
        return prepare_case(measure::row_for(table_, to_measure), to_measure, workload, library_, detector_);
    }

private:
    measure::SharedCoreDetector detector_;
    Machine machine_;
    BlasLibrary library_;
    Shared<Implementation> implementation_;
    CpuCeilings (*measure_ceilings_)();
    Implementations table_ = Implementations::all();
};

} // namespace

std::unique_ptr<measure::Backend> make_backend(Machine machine, BlasLibrary library,
                                               Shared<Implementation> implementation,
                                               CpuCeilings (*measure_ceilings)()) {
    return std::make_unique<CpuBackend>(std::move(machine), std::move(library), std::move(implementation),
                                        measure_ceilings);
}

} // namespace breakeven::cpu
