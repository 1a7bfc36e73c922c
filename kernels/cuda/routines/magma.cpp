#include "kernels/cuda/routines/magma.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/model/text.h"
#include "kernels/cuda/routines/solver.h"

// MAGMA's routines take a matrix on the card, work on streams of their own and on the CPU, and leave pivots and
// eigenvalues on the host. Those go up to the card, so that a call ends as every other implementation's does.
namespace breakeven::cuda {
namespace {

// From magma_types.h.
constexpr int magma_no_transpose = 111;
constexpr int magma_transpose = 112;
constexpr int magma_lower = 122;
constexpr int magma_vectors = 302;

template <class T>
std::string magma_name(const std::string& routine) {
    return fmt::format("magma_{}{}_gpu", pick<T>("s", "d"), routine);
}

/// A routine whose last argument is a status. The call waits for the card before and after, and throws unless that is
/// 0.
template <class T>
auto magma_routine(const platform::SharedLibrary& library, const std::string& routine) {
    return [address = library.find(magma_name<T>(routine))](auto... arguments) {
        int info = 0;
        check(cudaDeviceSynchronize());
        reinterpret_cast<int (*)(decltype(arguments)..., int*)>(address)(arguments..., &info);
        check(cudaDeviceSynchronize());
        if (info != 0) {
            throw std::runtime_error("MAGMA failed with info = " + std::to_string(info));
        }
    };
}

/// Pinned, as MAGMA asks for its host workspace.
template <class T>
std::shared_ptr<T> host_array(Index count) {
    return std::static_pointer_cast<T>(
        std::shared_ptr<void>(create<PinnedMemory>(cudaHostAlloc, count * sizeof(T), cudaHostAllocDefault)));
}

template <class T>
void upload_values(const Context& gpu, T* to, const T* from, Index count) {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyHostToDevice, gpu.stream()));
}

using Launch = std::function<void(const Buffers&)>;

template <class T>
Launch magma_lu(const platform::SharedLibrary& library, Context& gpu, const Problem& problem) {
    return [&gpu, getrf = magma_routine<T>(library, "getrf"), n = SolverSizes(problem).m,
            pivots = host_array<int>(problem.rows)](const Buffers& b) {
        getrf(n, n, b.as<T>(0), n, pivots.get());
        upload_values(gpu, b.as<int>(1), pivots.get(), n);
    };
}

template <class T>
Launch magma_solve(const platform::SharedLibrary& library, Context& /*gpu*/, const Problem& problem) {
    const SolverSizes s(problem);
    const int op = transposes_a(problem.transpose) ? magma_transpose : magma_no_transpose;
    return [=, getrf = magma_routine<T>(library, "getrf"), getrs = magma_routine<T>(library, "getrs"),
            pivots = host_array<int>(s.m)](const Buffers& b) {
        getrf(s.m, s.m, b.as<T>(0), s.m, pivots.get());
        getrs(op, s.m, s.n, b.as<T>(0), s.m, pivots.get(), b.as<T>(1), s.m);
    };
}

template <class T>
Launch magma_cholesky(const platform::SharedLibrary& library, Context& /*gpu*/, const Problem& problem) {
    return [potrf = magma_routine<T>(library, "potrf"), n = SolverSizes(problem).m](const Buffers& b) {
        potrf(magma_lower, n, b.as<T>(0), n);
    };
}

template <class T>
Launch magma_eigh(const platform::SharedLibrary& library, Context& gpu, const Problem& problem) {
    const int n = SolverSizes(problem).m;
    const auto syevd = magma_routine<T>(library, "syevd");
    T asked = 0;
    int integers = 0;
    syevd(magma_vectors, magma_lower, n, &asked, n, &asked, &asked, n, &asked, -1, &integers, -1);
    // It answers in T, and f32 rounds large sizes down.
    const double size = std::ceil(std::nextafter(asked, std::numeric_limits<T>::max()));
    if (size >= INT_MAX || size < 1) {
        throw std::length_error("MAGMA's workspace would pass 2³¹ elements");
    }
    return [=, &gpu, values = host_array<T>(n), matrix = host_array<T>(Index{n} * n),
            work = host_array<T>(std::llround(size)), integer_work = host_array<int>(integers)](const Buffers& b) {
        syevd(magma_vectors, magma_lower, n, b.as<T>(0), n, values.get(), matrix.get(), n, work.get(),
              static_cast<int>(size), integer_work.get(), integers);
        upload_values(gpu, b.as<T>(1), values.get(), n);
    };
}

struct MagmaOperation {
    using Make = Launch(const platform::SharedLibrary&, Context&, const Problem&);

    std::string_view id;
    std::vector<std::string> routines;
    Make* for_f32;
    Make* for_f64;
};

/// Null if the library lacks one of the routines.
template <class T>
std::function<std::remove_pointer_t<Prepare>> prepare_with(const platform::SharedLibrary& library,
                                                           const MagmaOperation& operation) {
    std::vector<std::string> names(operation.routines.size());
    std::ranges::transform(operation.routines, names.begin(), magma_name<T>);
    if (std::ranges::any_of(names, [&](const std::string& name) { return library.find(name) == nullptr; })) {
        return nullptr;
    }
    return [library, make = pick<T>(operation.for_f32, operation.for_f64), name = joined(names, " + ")](
               Context& gpu, const Problem& problem, const Buffers&) {
        return Routine{name, make(library, gpu, problem)};
    };
}

/// Each number is written in as many bytes as the library's integers have.
std::array<std::int64_t, 3> version_numbers(const platform::SharedLibrary& library) {
    std::array<std::int64_t, 3> numbers{-1, -1, -1};
    if (auto* version = library.find<void(void*, void*, void*)>("magma_version")) {
        version(numbers.data(), numbers.data() + 1, numbers.data() + 2);
    }
    return numbers;
}

} // namespace

std::vector<ImplementationRow> magma_rows(const platform::SharedLibrary& library) {
    auto* const start = library.find<int()>("magma_init");
    if (start == nullptr) {
        throw std::runtime_error("it is not MAGMA: it has no magma_init");
    }
    if (version_numbers(library).front() >= 0) {
        throw std::runtime_error("it has 64-bit integers. Give the build with 32-bit ones (LP64)");
    }
    if (const int status = start(); status != 0) {
        throw std::runtime_error(fmt::format("magma_init failed with status {}", status));
    }
    const std::vector<MagmaOperation> table{
        {"lu", {"getrf"}, magma_lu<float>, magma_lu<double>},
        {"solve", {"getrf", "getrs"}, magma_solve<float>, magma_solve<double>},
        {"cholesky", {"potrf"}, magma_cholesky<float>, magma_cholesky<double>},
        {"eigh", {"syevd"}, magma_eigh<float>, magma_eigh<double>},
    };
    std::vector<ImplementationRow> rows;
    for (const MagmaOperation& operation : table) {
        ImplementationRow row{
            operation.id, "magma", {prepare_with<float>(library, operation), prepare_with<double>(library, operation)}};
        row.applies = [](const Problem& problem) { return operations::is_single(problem) && fits_solver(problem); };
        if (row.routines.f32 || row.routines.f64) {
            rows.push_back(std::move(row));
        }
    }
    if (rows.empty()) {
        throw std::runtime_error("it exports none of getrf_gpu, potrf_gpu and syevd_gpu");
    }
    return rows;
}

std::string magma_version(const platform::SharedLibrary& library) {
    const auto [major, minor, patch] = version_numbers(library);
    const std::string file = platform::SharedLibrary::file_of(library.find("magma_init")).filename();
    return major == -1 ? "in " + file
                       : fmt::format("{}.{}.{}, in {}", static_cast<int>(major), static_cast<int>(minor),
                                     static_cast<int>(patch), file);
}

} // namespace breakeven::cuda
