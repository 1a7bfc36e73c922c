// The Fourier transform of each matrix. Breakeven makes the inputs and
// checks the result.
#include <breakeven.h>

#include <complex>
#include <numbers>
#include <vector>

constexpr auto OPERATION = "fft";

using breakeven::Index;

// Splits by the least prime factor, so it is slow for a large prime.
template <class T>
void transform(const T* x, Index x_step, T* y, Index n) {
    if (n == 1) {
        *y = *x;
        return;
    }
    Index parts = 2;
    while (n % parts != 0) {
        ++parts;
    }
    const Index each = n / parts;
    for (Index part = 0; part < parts; ++part) {
        transform(x + part * x_step, x_step * parts, y + part * each, each);
    }
    static thread_local std::vector<std::complex<double>> terms;
    terms.resize(parts);
    for (Index k = 0; k < each; ++k) {
        for (Index part = 0; part < parts; ++part) {
            terms[part] = y[part * each + k];
        }
        for (Index at = k; at < n; at += each) {
            std::complex<double> sum = terms[0];
            for (Index part = 1; part < parts; ++part) {
                sum +=
                    terms[part] *
                    std::polar(1.0, -2 * std::numbers::pi *
                                        double(part * at % n) / double(n));
            }
            y[at] = T(sum);
        }
    }
}

template <class T>
void cpu(breakeven::Call<T> call) {
    const Index rows = call.rows, cols = call.cols;
    T* line = static_cast<T*>(call.scratch(cols * sizeof(T)));
    for (Index col = 0; col < cols * call.batch; ++col) {
        transform(call.in(0) + col * rows, 1, call.out(0) + col * rows,
                  rows);
    }
    for (Index row = 0; cols > 1 && row < rows * call.batch; ++row) {
        T* first = call.out(0) + row / rows * rows * cols + row % rows;
        transform(first, rows, line, cols);
        for (Index col = 0; col < cols; ++col) {
            first[col * rows] = line[col];
        }
    }
}
