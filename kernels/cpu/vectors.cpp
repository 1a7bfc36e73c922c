#include <numeric>

#include "engine/measure/parallel.h"
#include "kernels/cpu/multiply_add.h"

// Operations that pass once over their elements. Eigen runs these on one thread, so `eigen` and `tuned` share their
// code, and differ in the threads that they are given.
namespace breakeven::cpu {
namespace {

/// A thread's share of `count` elements, in whole cache lines.
IndexRange lines_of(Index count, int thread, int threads) {
    constexpr Index line = 16;
    const IndexRange lines = share_of((count + line - 1) / line, thread, threads);
    const Index first = std::min(count, lines.first * line);
    return {first, std::min(count, lines.end() * line) - first};
}

template <class T>
auto part_of(const Buffers& buffers, std::size_t operand, IndexRange part) {
    return Eigen::Map<Eigen::ArrayX<T>>(buffers.as<T>(operand) + part.first, part.count);
}

template <class Body>
Routine spread(const Problem& problem, Index count, int threads, const std::string& name, Body body) {
    if (threads == 1) {
        return each_member(problem, name, [=](const Buffers& buffers) { body(buffers, IndexRange{.count = count}); });
    }
    return each_member(problem, name + " over OpenMP", [=](const Buffers& buffers) {
        measure::on_threads(threads, [&](int thread) { body(buffers, lines_of(count, thread, threads)); });
    });
}

/// Writes to operand `output` the sum of `add_up(buffers, part)` over the threads' parts.
template <class T, class AddUp>
Routine spread_sum(const Problem& problem, int threads, const std::string& name, std::size_t output, AddUp add_up) {
    if (threads == 1) {
        return spread(problem, problem.rows, 1, name,
                      [=](const Buffers& buffers, IndexRange all) { *buffers.as<T>(output) = add_up(buffers, all); });
    }
    return each_member(problem, name + " over OpenMP",
                       [=, n = problem.rows, sums = std::vector<T>(threads)](const Buffers& buffers) mutable {
                           measure::on_threads(threads, [&](int thread) {
                               sums[thread] = add_up(buffers, lines_of(n, thread, threads));
                           });
                           *buffers.as<T>(output) = std::reduce(sums.begin(), sums.end());
                       });
}

template <class T>
Routine eigen_dot(const Problem& problem, int threads) {
    return spread_sum<T>(problem, threads, "Eigen dot", 2, [](const Buffers& buffers, IndexRange part) {
        return part_of<T>(buffers, 0, part).matrix().dot(part_of<T>(buffers, 1, part).matrix());
    });
}

template <class T>
Routine eigen_sum(const Problem& problem, int threads) {
    return spread_sum<T>(problem, threads, "Eigen sum", 1,
                         [](const Buffers& buffers, IndexRange part) { return part_of<T>(buffers, 0, part).sum(); });
}

template <class T>
Routine eigen_axpy(const Problem& problem, int threads) {
    return spread(problem, problem.rows, threads, "Eigen y += a * x", [](const Buffers& buffers, IndexRange part) {
        part_of<T>(buffers, 1, part) += T{operations::axpy_factor} * part_of<T>(buffers, 0, part);
    });
}

template <class T>
Routine eigen_muladd(const Problem& problem, int threads) {
    return spread(problem, problem.rows, threads, "Eigen z += x * y", [](const Buffers& buffers, IndexRange part) {
        part_of<T>(buffers, 2, part) += part_of<T>(buffers, 0, part) * part_of<T>(buffers, 1, part);
    });
}

template <class T>
Routine eigen_add(const Problem& problem, int threads) {
    return spread(problem, problem.rows * problem.cols, threads, "Eigen A + B",
                  [](const Buffers& buffers, IndexRange part) {
                      part_of<T>(buffers, 2, part) = part_of<T>(buffers, 0, part) + part_of<T>(buffers, 1, part);
                  });
}

/// Blocks of `Size`, then what is left in ever smaller ones.
template <int Size, class T>
void multiply_add_all(const T* input, T* output, IndexRange part, Index steps) {
    for (; part.count >= Size; part = {part.first + Size, part.count - Size}) {
        multiply_add<Size>(input + part.first, output + part.first, steps);
    }
    if constexpr (Size > 1) {
        multiply_add_all<Size / (Size == chains<T> ? 3 : 2)>(input, output, part, steps);
    }
}

template <class T>
Routine eigen_intensity(const Problem& problem, int threads) {
    return spread(problem, problem.rows, threads, "Eigen arrays in registers",
                  [steps = problem.cols](const Buffers& buffers, IndexRange part) {
                      multiply_add_all<chains<T>>(buffers.as<T>(0), buffers.as<T>(1), part, steps);
                  });
}

/// `body(x, y, z, i)` for each of `count` elements.
template <class T, class Body>
Routine naive_loop(const Problem& problem, Index count, Body body) {
    return each_member(problem, "scalar loop", [=](const Buffers& buffers) {
        scalar_for(0, count, [&](Index i) { body(buffers.as<T>(0), buffers.as<T>(1), buffers.as<T>(2), i); });
    });
}

template <class T>
Routine naive_dot(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar loop", [n = problem.rows](const Buffers& buffers) {
        T sum = 0;
        scalar_for(0, n, [&](Index i) { sum += Eigen::numext::conj(buffers.as<T>(0)[i]) * buffers.as<T>(1)[i]; });
        *buffers.as<T>(2) = sum;
    });
}

template <class T>
Routine naive_sum(const Problem& problem, int /*threads*/) {
    return each_member(problem, "scalar loop", [n = problem.rows](const Buffers& buffers) {
        T sum = 0;
        scalar_for(0, n, [&](Index i) { sum += buffers.as<T>(0)[i]; });
        *buffers.as<T>(1) = sum;
    });
}

template <class T>
Routine naive_axpy(const Problem& problem, int /*threads*/) {
    return naive_loop<T>(problem, problem.rows,
                         [](T* x, T* y, T*, Index i) { y[i] += T{operations::axpy_factor} * x[i]; });
}

template <class T>
Routine naive_muladd(const Problem& problem, int /*threads*/) {
    return naive_loop<T>(problem, problem.rows, [](T* x, T* y, T* z, Index i) { z[i] += x[i] * y[i]; });
}

template <class T>
Routine naive_add(const Problem& problem, int /*threads*/) {
    return naive_loop<T>(problem, problem.rows * problem.cols, [](T* a, T* b, T* c, Index i) { c[i] = a[i] + b[i]; });
}

template <class T>
Routine naive_intensity(const Problem& problem, int /*threads*/) {
    return naive_loop<T>(problem, problem.rows, [steps = problem.cols](T* x, T* v, T*, Index i) {
        T value = x[i];
        scalar_for(0, steps, [&](Index) { value = value * T{operations::intensity_factor} + x[i]; });
        v[i] = value;
    });
}

using enum Threads;
const Implementations::Rows table_rows{
    {"dot", "eigen", one, {eigen_dot<float>, eigen_dot<double>, eigen_dot<C64>, eigen_dot<C128>}},
    {"dot", "tuned", many, {eigen_dot<float>, eigen_dot<double>, eigen_dot<C64>, eigen_dot<C128>}},
    {"dot", "naive", one, {naive_dot<float>, naive_dot<double>, naive_dot<C64>, naive_dot<C128>}},
    {"axpy", "eigen", one, {eigen_axpy<float>, eigen_axpy<double>, eigen_axpy<C64>, eigen_axpy<C128>}},
    {"axpy", "tuned", many, {eigen_axpy<float>, eigen_axpy<double>, eigen_axpy<C64>, eigen_axpy<C128>}},
    {"axpy", "naive", one, {naive_axpy<float>, naive_axpy<double>, naive_axpy<C64>, naive_axpy<C128>}},
    {"sum", "eigen", one, {eigen_sum<float>, eigen_sum<double>}},
    {"sum", "tuned", many, {eigen_sum<float>, eigen_sum<double>}},
    {"sum", "naive", one, {naive_sum<float>, naive_sum<double>}},
    {"muladd", "eigen", one, {eigen_muladd<float>, eigen_muladd<double>}},
    {"muladd", "tuned", many, {eigen_muladd<float>, eigen_muladd<double>}},
    {"muladd", "naive", one, {naive_muladd<float>, naive_muladd<double>}},
    {"add", "eigen", one, {eigen_add<float>, eigen_add<double>}},
    {"add", "tuned", many, {eigen_add<float>, eigen_add<double>}},
    {"add", "naive", one, {naive_add<float>, naive_add<double>}},
    {"intensity", "eigen", one, {eigen_intensity<float>, eigen_intensity<double>}},
    {"intensity", "tuned", many, {eigen_intensity<float>, eigen_intensity<double>}},
    {"intensity", "naive", one, {naive_intensity<float>, naive_intensity<double>}},
};

} // namespace

} // namespace breakeven::cpu
