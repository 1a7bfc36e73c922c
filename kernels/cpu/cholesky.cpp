#include <Eigen/Cholesky>
#include <atomic>
#include <thread>

#include "engine/measure/parallel.h"
#include "kernels/cpu/eigen.h"

namespace breakeven::cpu {
namespace {

template <class T, int Order>
[[nodiscard]] bool factor_in_place(Eigen::Ref<Matrix<T, Order>> a) {
    return Eigen::LLT<Eigen::Ref<Matrix<T, Order>>>(a).info() == Eigen::Success;
}

void require_definite(bool definite) {
    if (!definite) {
        throw std::runtime_error("Eigen found the matrix not positive definite");
    }
}

template <class T>
Routine eigen_cholesky(const Problem& problem, int /*threads*/) {
    return with_order(problem.rows, true, [&]<int Order>() {
        return each_member(problem, "Eigen LLT", [n = problem.rows](const Buffers& buffers) {
            require_definite(factor_in_place<T, Order>(matrix_at<T, Order>(buffers, 0, n, n)));
        });
    });
}

/// Threads take tiles column by column, and each waits only for the tiles that its own needs. With no barrier, the
/// next columns are under way while a diagonal tile is being factored.
template <class T>
class TiledCholesky {
public:
    explicit TiledCholesky(const Eigen::Map<Matrix<T>>& a) : a_(a) {}

    void run(int threads) {
        measure::on_threads(tiles_ > 2 ? threads : 1, [&](int /*thread*/) {
            for (Index taken = next_++; taken < tiles_ * tiles_; taken = next_++) {
                if (taken % tiles_ >= taken / tiles_) {
                    finish(taken % tiles_, taken / tiles_);
                }
            }
        });
        require_definite(definite_);
    }

private:
    /// The tiles of one row, from column `first` up to `end`.
    auto strip(Index row, Index first, Index end) {
        return a_.block(row * side_, first * side_, std::min(side_, a_.rows() - row * side_),
                        std::min(end * side_, a_.rows()) - first * side_);
    }

    /// Returns how many tiles of the row are finished, once there are `count`.
    Index await(Index row, Index count) const {
        while (finished_[row] < count) {
            std::this_thread::yield();
        }
        return finished_[row];
    }

    void finish(Index row, Index col) {
        auto tile = strip(row, col, col + 1);
        for (Index applied = 0; applied < col;) {
            const Index ready = std::min({await(row, applied + 1), await(col, applied + 1), col});
            if (row == col) {
                tile.template selfadjointView<Eigen::Lower>().rankUpdate(strip(row, applied, ready), -1);
            } else {
                tile.noalias() -= strip(row, applied, ready) * strip(col, applied, ready).transpose();
            }
            applied = ready;
        }
        if (row > col) {
            await(col, col + 1);
            strip(col, col, col + 1)
                .transpose()
                .template triangularView<Eigen::Upper>()
                .template solveInPlace<Eigen::OnTheRight>(tile);
        } else if (!factor_in_place<T, dynamic>(tile)) {
            definite_ = false;
        }
        finished_[row] = col + 1;
    }

    Eigen::Map<Matrix<T>> a_;
    /// A multiple of the 24 rows that Eigen's widest kernel takes at a time.
    Index side_ = std::clamp<Index>(a_.rows() / 384 * 24, 48, 192);
    Index tiles_ = (a_.rows() + side_ - 1) / side_;
    std::vector<std::atomic<Index>> finished_ = std::vector<std::atomic<Index>>(tiles_);
    std::atomic<Index> next_ = 0;
    std::atomic<bool> definite_ = true;
};

template <class T>
Routine tuned_cholesky(const Problem& problem, int threads) {
    return each_member(problem, "Eigen LLT in tiles over OpenMP", [=, n = problem.rows](const Buffers& buffers) {
        TiledCholesky<T>(matrix_at<T>(buffers, 0, n, n)).run(threads);
    });
}

template <class T>
Routine naive_cholesky(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar loops", [n = problem.rows](const Buffers& buffers) {
        auto a = matrix_at<T>(buffers, 0, n, n);
        for (Index col = 0; col < n; ++col) {
            for (Index earlier = 0; earlier < col; ++earlier) {
                scalar_for(col, n, [&](Index row) { a(row, col) -= a(row, earlier) * a(col, earlier); });
            }
            const T root = std::sqrt(a(col, col));
            scalar_for(col, n, [&](Index row) { a(row, col) /= root; });
        }
    });
}

using enum Threads;
const Implementations::Rows table_rows{
    {"cholesky", "eigen", one, {eigen_cholesky<float>, eigen_cholesky<double>}},
    {"cholesky", "tuned", many, {tuned_cholesky<float>, tuned_cholesky<double>}, operations::is_single},
    {"cholesky", "naive", one, {naive_cholesky<float>, naive_cholesky<double>}},
};

} // namespace

} // namespace breakeven::cpu
