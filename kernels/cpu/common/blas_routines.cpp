#include "kernels/cpu/common/blas_routines.h"

#include <cmath>
#include <complex>
#include <limits>

#include "engine/model/text.h"
#include "engine/operations/constants.h"
#include "kernels/cpu/common/half_conversion.h"

// The built-in operations through BLAS and LAPACK, for OpenBLAS and any other library alike.
namespace breakeven::cpu {
namespace {

/// The library's routines in one precision.
template <class T>
struct Blas {
    const BlasLibrary& library;
    int threads;

    template <class Result = void>
    [[nodiscard]] FortranRoutine<Result> find(const std::string& routine) const {
        return {library.find(blas_name<T>(routine))};
    }

    /// The same for a LAPACK routine, whose last argument is a status. The call throws unless that is 0.
    [[nodiscard]] auto checked(const std::string& routine) const {
        return [call = find(routine)](auto... arguments) {
            int info = 0;
            call(arguments..., &info);
            if (info != 0) {
                throw std::runtime_error("LAPACK failed with info = " + std::to_string(info));
            }
        };
    }
};

/// The elements of workspace that `query(work, -1)` asks for. It answers in T, and f32 rounds large sizes down.
template <class T, class Query>
int workspace_for(const Query& query, double more = 0) {
    T size = 0;
    query(&size, -1);
    const double rounded_up = std::nextafter(size, std::numeric_limits<T>::max()) + more;
    if (rounded_up >= INT_MAX) {
        throw std::length_error("LAPACK's workspace would pass 2³¹ elements");
    }
    return static_cast<int>(std::ceil(rounded_up));
}

template <class T>
Routine dot(Blas<T> blas, const Problem& problem) {
    return each_member(problem, {}, [call = blas.template find<T>("dot"), n = BlasSizes(problem).m](const Buffers& b) {
        *b.as<T>(2) = call(n, b.as<T>(0), 1, b.as<T>(1), 1);
    });
}

/// Libraries disagree on how a Fortran function returns a complex number.
template <class T>
ImplementationRow::Prepare complex_dot(const BlasLibrary& library) {
    const std::string name = "cblas_" + blas_name<T>("dotc_sub");
    auto* const call = library.find_in_c<void(int, const T*, int, const T*, int, T*)>(name);
    if (call == nullptr) {
        return nullptr;
    }
    return [=](const Problem& problem, int /*threads*/) {
        return each_member(problem, name, [=, n = BlasSizes(problem).m](const Buffers& b) {
            call(n, b.as<T>(0), 1, b.as<T>(1), 1, b.as<T>(2));
        });
    };
}

template <class T>
Routine axpy(Blas<T> blas, const Problem& problem) {
    return each_member(problem, {}, [call = blas.find("axpy"), n = BlasSizes(problem).m](const Buffers& b) {
        call(n, T{operations::axpy_factor}, b.as<T>(0), 1, b.as<T>(1), 1);
    });
}

template <class T>
Routine gemv(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const char op = letter_of(problem.transpose, 0);
    return each_member(problem, {}, [=, call = blas.find("gemv")](const Buffers& b) {
        call(op, s.m, s.n, T{1}, b.as<T>(0), s.m, b.as<T>(1), 1, T{0}, b.as<T>(2), 1);
    });
}

template <class T>
Routine gemm(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const char op_a = letter_of(problem.transpose, 0);
    const char op_b = letter_of(problem.transpose, 1);
    return each_member(problem, {}, [=, call = blas.find("gemm")](const Buffers& b) {
        call(op_a, op_b, s.m, s.n, s.k, T{1}, b.as<T>(0), op_a == 'N' ? s.m : s.k, b.as<T>(1), op_b == 'N' ? s.k : s.n,
             T{0}, b.as<T>(2), s.m);
    });
}

template <class T>
Routine syrk(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const char op = letter_of(problem.transpose, 0);
    return each_member(problem, {}, [=, call = blas.find("syrk")](const Buffers& b) {
        call('L', op, s.m, s.n, T{1}, b.as<T>(0), op == 'N' ? s.m : s.n, T{0}, b.as<T>(1), s.m);
    });
}

/// For PyTorch's MKL, which has no syrk. It computes both triangles, as PyTorch does.
template <class T>
Routine syrk_by_gemm(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const char op = letter_of(problem.transpose, 0);
    return each_member(problem, {}, [=, call = blas.find("gemm"), leading = op == 'N' ? s.m : s.n](const Buffers& b) {
        call(op, op == 'N' ? 'T' : 'N', s.m, s.m, s.n, T{1}, b.as<T>(0), leading, b.as<T>(0), leading, T{0}, b.as<T>(1),
             s.m);
    });
}

/// For one right-hand side, trsm would spend its time on packing the triangle.
template <class T>
Routine trsm(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    if (const auto trsv = blas.find("trsv"); s.n == 1 && trsv.address != nullptr) {
        return each_member(problem, blas_name<T>("trsv"),
                           [=](const Buffers& b) { trsv('L', 'N', 'N', s.m, b.as<T>(0), s.m, b.as<T>(1), 1); });
    }
    return each_member(problem, {}, [=, call = blas.find("trsm")](const Buffers& b) {
        call('L', 'L', 'N', 'N', s.m, s.n, T{1}, b.as<T>(0), s.m, b.as<T>(1), s.m);
    });
}

/// MKL's products of 16-bit matrices, which use the CPU's matrix instructions where it has them. The result is in f32.
template <class T>
ImplementationRow::Prepare mkl_half_gemm(const BlasLibrary& library, const std::string& name) {
    using Function = void(int, int, int, int, int, int, float, const T*, int, const T*, int, float, float*, int);
    Function* const call = library.find_in_c<Function>(name);
    if (call == nullptr) {
        return nullptr;
    }
    return [=](const Problem& problem, int threads) {
        constexpr int column_major = 102;
        constexpr int as_stored = 111;
        constexpr int transposed = 112;
        const BlasSizes s(problem);
        const bool flip_a = transposes_a(problem.transpose);
        const bool flip_b = transposes_b(problem.transpose);
        return each_member(problem, name + ", and rounded",
                           [=, sums = std::vector<float>(problem.rows * problem.cols)](const Buffers& b) mutable {
                               call(column_major, flip_a ? transposed : as_stored, flip_b ? transposed : as_stored, s.m,
                                    s.n, s.k, 1, b.as<T>(0), flip_a ? s.k : s.m, b.as<T>(1), flip_b ? s.n : s.k, 0,
                                    sums.data(), s.m);
                               convert(sums.data(), b.as<T>(2), std::ssize(sums), threads);
                           });
    };
}

template <class T>
Routine lu(Blas<T> blas, const Problem& problem) {
    return each_member(problem, {}, [getrf = blas.checked("getrf"), n = BlasSizes(problem).m](const Buffers& b) {
        getrf(n, n, b.as<T>(0), n, b.as<int>(1));
    });
}

template <class T>
Routine solve(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const char op = letter_of(problem.transpose, 0);
    const auto getrf = blas.checked("getrf");
    const auto getrs = blas.checked("getrs");
    return each_member(problem, {}, [=, pivots = std::vector<int>(s.m)](const Buffers& b) mutable {
        getrf(s.m, s.m, b.as<T>(0), s.m, pivots.data());
        getrs(op, s.m, s.n, b.as<T>(0), s.m, pivots.data(), b.as<T>(1), s.m);
    });
}

/// getri does three quarters of the work of solving for the identity, but in steps too narrow for many threads.
/// A library that a program carries may lack it.
template <class T>
Routine inverse(Blas<T> blas, const Problem& problem) {
    constexpr int most_threads_for_getri = 2;
    const int n = BlasSizes(problem).m;
    const auto getrf = blas.checked("getrf");
    if (blas.threads > most_threads_for_getri || blas.library.find(blas_name<T>("getri")) == nullptr) {
        return each_member(problem, blas_name<T>("getrf + ") + blas_name<T>("getrs"),
                           [=, getrs = blas.checked("getrs"), pivots = std::vector<int>(n)](const Buffers& b) mutable {
                               getrf(n, n, b.as<T>(0), n, pivots.data());
                               std::fill_n(b.as<T>(1), Index{n} * n, T{0});
                               for (Index row = 0; row < n; ++row) {
                                   b.as<T>(1)[row * n + row] = 1;
                               }
                               getrs('N', n, n, b.as<T>(0), n, pivots.data(), b.as<T>(1), n);
                           });
    }
    const auto getri = blas.checked("getri");
    std::vector<int> pivots(n);
    const int size = workspace_for<T>([&](T* any, int query) { getri(n, any, n, pivots.data(), any, query); });
    return each_member(problem, blas_name<T>("getrf + ") + blas_name<T>("getri"),
                       [=, work = std::vector<T>(size)](const Buffers& b) mutable {
                           std::copy_n(b.as<T>(0), Index{n} * n, b.as<T>(1));
                           getrf(n, n, b.as<T>(1), n, pivots.data());
                           getri(n, b.as<T>(1), n, pivots.data(), work.data(), size);
                       });
}

template <class T>
Routine lstsq(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const auto gels = blas.checked("gels");
    const int size =
        workspace_for<T>([&](T* any, int query) { gels('N', s.m, s.n, 1, any, s.m, any, s.m, any, query); });
    return each_member(problem, {}, [=, work = std::vector<T>(size)](const Buffers& b) mutable {
        gels('N', s.m, s.n, 1, b.as<T>(0), s.m, b.as<T>(1), s.m, work.data(), size);
        std::copy_n(b.as<T>(1), s.n, b.as<T>(2));
    });
}

template <class T>
Routine cholesky(Blas<T> blas, const Problem& problem) {
    return each_member(problem, {}, [potrf = blas.checked("potrf"), n = BlasSizes(problem).m](const Buffers& b) {
        potrf('L', n, b.as<T>(0), n);
    });
}

template <class T>
Routine qr(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const int k = std::min(s.m, s.n);
    const auto geqrf = blas.checked("geqrf");
    const auto orgqr = blas.checked("orgqr");
    // A query reads no array, but may be given no null pointer.
    const int size =
        std::max(workspace_for<T>([&](T* any, int query) { geqrf(s.m, s.n, any, s.m, any, any, query); }),
                 workspace_for<T>([&](T* any, int query) { orgqr(s.m, k, k, any, s.m, any, any, query); }));
    return each_member(problem, {},
                       [=, tau = std::vector<T>(k), work = std::vector<T>(size)](const Buffers& b) mutable {
                           T* a = b.as<T>(0);
                           geqrf(s.m, s.n, a, s.m, tau.data(), work.data(), size);
                           for (Index col = 0; col < s.n; ++col) {
                               T* r = b.as<T>(2) + col * k;
                               std::fill(std::copy_n(a + col * s.m, std::min<Index>(col + 1, k), r), r + k, 0);
                           }
                           std::copy_n(a, Index{s.m} * k, b.as<T>(1));
                           orgqr(s.m, k, k, b.as<T>(1), s.m, tau.data(), work.data(), size);
                       });
}

template <class T>
Routine eigh(Blas<T> blas, const Problem& problem) {
    const int n = BlasSizes(problem).m;
    const auto syevd = blas.checked("syevd");
    int integers = 0;
    // The query leaves out the room that lets the last step, applying the reflectors, work in blocks.
    const int size = workspace_for<T>(
        [&](T* any, int query) { syevd('V', 'L', n, any, n, any, any, query, &integers, query); }, 64.0 * (n + 65));
    return each_member(
        problem, {},
        [=, work = std::vector<T>(size), integer_work = std::vector<int>(integers)](const Buffers& b) mutable {
            syevd('V', 'L', n, b.as<T>(0), n, b.as<T>(1), work.data(), size, integer_work.data(), integers);
        });
}

template <class T>
Routine svd(Blas<T> blas, const Problem& problem) {
    const BlasSizes s(problem);
    const int k = std::min(s.m, s.n);
    const auto gesdd = blas.checked("gesdd");
    std::vector<int> integer_work(8 * Index{k});
    const int size = workspace_for<T>([&](T* any, int query) {
        gesdd('S', s.m, s.n, any, s.m, any, any, s.m, any, k, any, query, integer_work.data());
    });
    return each_member(
        problem, {},
        [=, v_transposed = std::vector<T>(Index{k} * s.n), work = std::vector<T>(size)](const Buffers& b) mutable {
            gesdd('S', s.m, s.n, b.as<T>(0), s.m, b.as<T>(2), b.as<T>(1), s.m, v_transposed.data(), k, work.data(),
                  size, integer_work.data());
            for (Index col = 0; col < k; ++col) {
                for (Index row = 0; row < s.n; ++row) {
                    b.as<T>(3)[col * s.n + row] = v_transposed[row * k + col];
                }
            }
        });
}

struct BlasOperation {
    std::string_view id;
    /// Without the letter of the precision.
    std::vector<std::string> routines;
    Routine (*for_f32)(Blas<float>, const Problem&);
    Routine (*for_f64)(Blas<double>, const Problem&);
    Routine (*for_c64)(Blas<std::complex<float>>, const Problem&) = nullptr;
    Routine (*for_c128)(Blas<std::complex<double>>, const Problem&) = nullptr;
};

/// Null if the operation lacks the type, or the library one of the routines.
template <class T>
ImplementationRow::Prepare prepare_with(const BlasLibrary& library, const BlasOperation& operation) {
    const auto prepare = pick<T>(operation.for_f32, operation.for_f64, operation.for_c64, operation.for_c128);
    std::vector<std::string> names(operation.routines.size());
    std::ranges::transform(operation.routines, names.begin(), blas_name<T>);
    if (prepare == nullptr ||
        std::ranges::any_of(names, [&](const std::string& name) { return library.find(name) == nullptr; })) {
        return nullptr;
    }
    return [&library, prepare, name = joined(names, " + ")](const Problem& problem, int threads) {
        Routine routine = prepare({library, threads}, problem);
        routine.name = routine.name.empty() ? name : routine.name;
        return routine;
    };
}

operations::ForEachType<ImplementationRow::Prepare> routines_of(const BlasLibrary& library,
                                                                const BlasOperation& operation) {
    operations::ForEachType<ImplementationRow::Prepare> routines{
        prepare_with<float>(library, operation), prepare_with<double>(library, operation),
        prepare_with<std::complex<float>>(library, operation), prepare_with<std::complex<double>>(library, operation)};
    if (operation.id == "dot") {
        routines.c64 = complex_dot<std::complex<float>>(library);
        routines.c128 = complex_dot<std::complex<double>>(library);
    } else if (operation.id == "gemm") {
        const ImplementationRow::Prepare f16 = mkl_half_gemm<Half>(library, "cblas_gemm_f16f16f32");
        const ImplementationRow::Prepare bf16 = mkl_half_gemm<Bfloat16>(library, "cblas_gemm_bf16bf16f32");
        routines.f16 = f16 ? f16 : through_f32<Half>(routines.f32);
        routines.bf16 = bf16 ? bf16 : through_f32<Bfloat16>(routines.f32);
    }
    return routines;
}

} // namespace

std::vector<ImplementationRow> blas_rows(const BlasLibrary& library, std::string_view name) {
    const std::vector<BlasOperation> table{
        {"dot", {"dot"}, dot, dot},
        {"axpy", {"axpy"}, axpy, axpy, axpy, axpy},
        {"gemv", {"gemv"}, gemv, gemv, gemv, gemv},
        {"gemm", {"gemm"}, gemm, gemm, gemm, gemm},
        library.find("dsyrk") != nullptr ? BlasOperation{"syrk", {"syrk"}, syrk, syrk}
                                         : BlasOperation{"syrk", {"gemm"}, syrk_by_gemm, syrk_by_gemm},
        {"trsm", {"trsm"}, trsm, trsm},
        {"lu", {"getrf"}, lu, lu},
        {"solve", {"getrf", "getrs"}, solve, solve, solve, solve},
        {"inverse", {"getrf", "getrs"}, inverse, inverse},
        {"cholesky", {"potrf"}, cholesky, cholesky},
        {"qr", {"geqrf", "orgqr"}, qr, qr},
        {"lstsq", {"gels"}, lstsq, lstsq},
        {"eigh", {"syevd"}, eigh, eigh},
        {"svd", {"gesdd"}, svd, svd},
    };
    std::vector<ImplementationRow> rows;
    for (const BlasOperation& operation : table) {
        if (const auto routines = routines_of(library, operation); routines.f32 || routines.f64) {
            rows.push_back({operation.id, name, library.threaded() ? Threads::many : Threads::one, routines, fits_blas,
                            /*calls_blas=*/true});
        }
    }
    return rows;
}

} // namespace breakeven::cpu
