// The Fourier transform of each matrix. Breakeven makes the inputs and
// checks the result.
#include <breakeven.h>

#include <cuda/std/complex>

constexpr auto OPERATION = "fft";

using breakeven::Index;

// One pass of Stockham's algorithm along lines of n elements that are
// `step` apart. It joins `parts` transforms of length `done`, with one
// thread for each element.
template <class T>
__global__ void join(const T* x, T* y, Index count, Index n, Index step,
                     Index done, Index parts) {
    const Index i = Index(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= count) {
        return;
    }
    const Index at = i / step % n, length = done * parts;
    const T* line = x + i - at * step;
    const Index from = at / length * done + at % done;
    cuda::std::complex<double> sum = 0;
    for (Index part = 0; part < parts; ++part) {
        double sine, cosine;
        sincospi(-2.0 * double(part * at % length) / double(length), &sine,
                 &cosine);
        const T term = line[(from + part * (n / parts)) * step];
        sum += cuda::std::complex<double>(term.real(), term.imag()) *
               cuda::std::complex<double>(cosine, sine);
    }
    y[i] = T(sum.real(), sum.imag());
}

template <class T>
void gpu(breakeven::Call<T> call) {
    const Index count = call.rows * call.cols * call.batch;
    T* spare = static_cast<T*>(call.scratch(count * sizeof(T)));
    const T* from = call.in(0);
    const auto along = [&](Index n, Index step) {
        for (Index done = 1, parts = 2; done < n; done *= parts) {
            while (n / done % parts != 0) {
                ++parts;
            }
            T* to = from == call.out(0) ? spare : call.out(0);
            join<<<(count + 255) / 256, 256, 0, call.stream>>>(
                from, to, count, n, step, done, parts);
            from = to;
        }
    };
    along(call.rows, 1);
    along(call.cols, call.rows);
    if (from != call.out(0)) {
        cudaMemcpyAsync(call.out(0), from, count * sizeof(T),
                        cudaMemcpyDeviceToDevice, call.stream);
    }
}
