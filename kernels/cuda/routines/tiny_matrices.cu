#include "kernels/cuda/launch.cuh"
#include "kernels/tiny/jacobi.h"
#include "kernels/tiny/triangular.h"

// Batches of tiny matrices, one in the registers of each thread.
namespace breakeven::cuda {
namespace {

/// Odd, so that the threads of a warp find the same entry of their matrices in different banks.
constexpr int pitch_of(int entries) {
    return entries | 1;
}

template <class T, int N>
constexpr int threads_per_block = sizeof(T) * N * N > 288 ? 64 : 128;

/// The members of one warp. They pass through its tile of shared memory, so that neighbouring threads touch
/// neighbouring addresses of global memory, although each needs a whole matrix.
template <class T>
struct WarpMembers {
    using Scalar = T;
    using Value = T;

    /// A column is so short that the cache serves it as well as the tile, and then nothing waits for it until it is
    /// used.
    template <int Rows, int Cols>
    [[nodiscard]] BREAKEVEN_TINY tiny::Column<T, Rows> load(int operand, tiny::Part part) const {
        const T* from = start_of<T, Rows>(operand, part) + lane * part.count * Rows;
        tiny::Column<T, Rows> column;
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
            column(row) = lane < count ? from[row] : 0;
        }
        return column;
    }

    template <int Rows, int Cols>
    [[nodiscard]] BREAKEVEN_TINY tiny::Matrix<T, Rows, Cols> load(int operand) const {
        constexpr int entries = Rows * Cols;
        const T* from = start_of<T, entries>(operand, {});
        tiny::Matrix<T, Rows, Cols> matrix;
        // All the loads come before any store, so that they are on their way together.
#pragma unroll
        for (int i = 0; i < entries; ++i) {
            const unsigned at = i * warp_size + lane;
            matrix(i) = at < count * entries ? from[at] : 0;
        }
        __syncwarp();
#pragma unroll
        for (int i = 0; i < entries; ++i) {
            tile[place<entries>(i * warp_size + lane, pitch_of(entries))] = matrix(i);
        }
        __syncwarp();
#pragma unroll
        for (int i = 0; i < entries; ++i) {
            matrix(i) = tile[lane * pitch_of(entries) + i];
        }
        return matrix;
    }

    template <class Stored = T, int Rows, int Cols>
    BREAKEVEN_TINY void store(int operand, const tiny::Matrix<T, Rows, Cols>& matrix, tiny::Part part = {}) const {
        constexpr int entries = Rows * Cols;
        __syncwarp();
#pragma unroll
        for (int i = 0; i < entries; ++i) {
            tile[lane * pitch_of(entries) + i] = matrix(i);
        }
        __syncwarp();
        Stored* to = start_of<Stored, entries>(operand, part);
#pragma unroll
        for (int i = 0; i < entries; ++i) {
            if (const unsigned at = i * warp_size + lane; at < count * entries) {
                to[place<entries>(at, part.count * entries)] =
                    static_cast<Stored>(tile[place<entries>(at, pitch_of(entries))]);
            }
        }
    }

    template <class Stored, int Entries>
    [[nodiscard]] BREAKEVEN_TINY Stored* start_of(int operand, tiny::Part part) const {
        return reinterpret_cast<Stored*>(buffers.address[operand]) + (first * part.count + part.index) * Entries;
    }

    /// Of the warp's entry `at`, where members are `pitch` apart.
    template <unsigned Entries>
    BREAKEVEN_TINY static unsigned place(unsigned at, unsigned pitch) {
        return at + at / Entries * (pitch - Entries);
    }

    const Buffers& buffers;
    T* tile;
    Index first;
    unsigned count;
    unsigned lane;
};

template <class Algorithm, class T, int N>
__global__ void __launch_bounds__(threads_per_block<T, N>)
    tiny_matrices_kernel(Buffers buffers, Index batch, tiny::Options options) {
    __shared__ T tiles[threads_per_block<T, N> / warp_size][warp_size * pitch_of(N * N)];
    const unsigned lane = threadIdx.x % warp_size;
    if (const Index first = global_index() - lane; first < batch) {
        const auto count = static_cast<unsigned>(std::min(batch - first, Index{warp_size}));
        Algorithm::template run<N>(WarpMembers<T>{buffers, tiles[threadIdx.x / warp_size], first, count, lane},
                                   options);
    }
}

template <class Algorithm, class T>
Routine in_registers(Context& gpu, const Problem& problem, const Buffers& /*buffers*/) {
    const auto shape = tiny::with_order(problem.rows, []<int N>(tiny::Order<N>) {
        return std::pair(&tiny_matrices_kernel<Algorithm, T, N>, threads_per_block<T, N>);
    });
    return {std::string(Algorithm::name) + ", a matrix in each thread's registers",
            [shape, &gpu, batch = problem.batch, options = tiny::Options(problem)](const Buffers& buffers) {
                const auto [kernel, threads] = shape;
                launch(gpu, kernel, dimensions(divide_up(batch, threads)), threads, buffers, batch, options);
            }};
}

template <class Algorithm>
ImplementationRow tiny_row(std::string_view operation) {
    return {operation, "tuned", {in_registers<Algorithm, float>, in_registers<Algorithm, double>}, tiny::applies};
}

const Implementations::Rows table_rows{
    tiny_row<tiny::Lu>("lu"),           tiny_row<tiny::Solve>("solve"),
    tiny_row<tiny::Inverse>("inverse"), tiny_row<tiny::Cholesky>("cholesky"),
    tiny_row<tiny::Qr>("qr"),           tiny_row<tiny::Eigh>("eigh"),
    tiny_row<tiny::Svd>("svd"),
};

} // namespace
} // namespace breakeven::cuda
