// An x86-64 level does not promise these, and without them Highway would fall back to 128 bits.
#define HWY_DISABLE_PCLMUL_AES
#include <hwy/highway.h>

#include "kernels/cpu/common/routine.h"
#include "kernels/tiny/jacobi.h"
#include "kernels/tiny/triangular.h"

// Batches of tiny matrices, one in each lane of a vector.
namespace breakeven::cpu {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

template <class T>
struct Lanes {
    using Tag = simd::ScalableTag<T>;
    using Mask = simd::Mask<Tag>;
    static constexpr int count = simd::MaxLanes(Tag{});

    struct Condition {
        friend bool any(Condition condition) { return !simd::AllFalse(Tag{}, condition.mask); }
        Mask mask;
    };

    Lanes() = default;
    explicit Lanes(double value) : vector(simd::Set(Tag{}, static_cast<T>(value))) {}
    Lanes(simd::Vec<Tag> values) : vector(values) {}

    friend Lanes operator+(Lanes x, Lanes y) { return x.vector + y.vector; }
    friend Lanes operator-(Lanes x, Lanes y) { return x.vector - y.vector; }
    friend Lanes operator*(Lanes x, Lanes y) { return x.vector * y.vector; }
    friend Lanes operator/(Lanes x, Lanes y) { return x.vector / y.vector; }
    friend Condition operator>(Lanes x, Lanes y) { return {x.vector > y.vector}; }
    friend Condition operator==(Lanes x, Lanes y) { return {x.vector == y.vector}; }
    friend Lanes abs(Lanes x) { return simd::Abs(x.vector); }
    friend Lanes sqrt(Lanes x) { return simd::Sqrt(x.vector); }
    friend Lanes fmax(Lanes x, Lanes y) { return simd::Max(x.vector, y.vector); }
    friend Lanes copysign(Lanes x, Lanes sign) { return simd::CopySign(x.vector, sign.vector); }
    friend Lanes select(Condition condition, Lanes x, Lanes y) {
        return simd::IfThenElse(condition.mask, x.vector, y.vector);
    }

    simd::Vec<Tag> vector;
};

/// As many neighbouring members as there are lanes, or the last few of a batch.
template <class T>
struct Members {
    using Scalar = T;
    using Value = Lanes<T>;

    /// By scalar copies, which beat the gather instructions. Spare lanes repeat the last member.
    template <int Rows, int Cols>
    [[nodiscard]] BREAKEVEN_TINY tiny::Matrix<Value, Rows, Cols> load(int operand, tiny::Part part = {}) const {
        const T* from = buffers.as<T>(operand) + part.index * Rows * Cols;
        HWY_ALIGN T entries[Rows * Cols][Value::count];
        for (int lane = 0; lane < Value::count; ++lane) {
            for (int at = 0; at < Rows * Cols; ++at) {
                entries[at][lane] = from[at];
            }
            from += lane + 1 < count ? part.count * Rows * Cols : 0;
        }
        tiny::Matrix<Value, Rows, Cols> matrix;
        for (int at = 0; at < Rows * Cols; ++at) {
            matrix(at) = simd::Load(typename Value::Tag{}, entries[at]);
        }
        return matrix;
    }

    template <class Stored = T, int Rows, int Cols>
    BREAKEVEN_TINY void store(int operand, const tiny::Matrix<Value, Rows, Cols>& matrix, tiny::Part part = {}) const {
        HWY_ALIGN T entries[Rows * Cols][Value::count];
        for (int at = 0; at < Rows * Cols; ++at) {
            simd::Store(matrix(at).vector, typename Value::Tag{}, entries[at]);
        }
        Stored* to = buffers.as<Stored>(operand) + part.index * Rows * Cols;
        for (int lane = 0; lane < count; ++lane, to += part.count * Rows * Cols) {
            for (int at = 0; at < Rows * Cols; ++at) {
                to[at] = static_cast<Stored>(entries[at][lane]);
            }
        }
    }

    Buffers buffers;
    int count = 0;
};

template <class Algorithm, class T>
Routine across_lanes(const Problem& problem, int /*threads*/) {
    const auto run =
        tiny::with_order(problem.rows, []<int N>(tiny::Order<N>) { return &Algorithm::template run<N, Members<T>>; });
    return {std::string(Algorithm::name) + ", a matrix in each vector lane",
            [run, options = tiny::Options(problem), step = operations::MemberStep(problem)](Buffers buffers,
                                                                                            Index members) {
                constexpr Index lanes = Lanes<T>::count;
                for (; members > 0; members -= lanes, step.advance(buffers, lanes)) {
                    run({buffers, static_cast<int>(std::min(members, lanes))}, options);
                }
            }};
}

template <class Algorithm>
ImplementationRow tiny_row(std::string_view operation) {
    return {operation,
            "tuned",
            Threads::one,
            {across_lanes<Algorithm, float>, across_lanes<Algorithm, double>},
            tiny::applies};
}

const Implementations::Rows table_rows{
    tiny_row<tiny::Lu>("lu"),           tiny_row<tiny::Solve>("solve"),
    tiny_row<tiny::Inverse>("inverse"), tiny_row<tiny::Cholesky>("cholesky"),
    tiny_row<tiny::Qr>("qr"),           tiny_row<tiny::Eigh>("eigh"),
    tiny_row<tiny::Svd>("svd"),
};

} // namespace
} // namespace breakeven::cpu
