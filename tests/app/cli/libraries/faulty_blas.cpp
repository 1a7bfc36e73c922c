// A BLAS with a right ddot and a dgemm that crashes. With CRASH_ON_LOAD it does not get that far.
#include <csignal>

extern "C" {

#ifdef CRASH_ON_LOAD
[[gnu::constructor]] void crash_on_load() {
    std::raise(SIGUSR2);
}
#endif

// NOLINTBEGIN(readability-identifier-naming): Fortran's names.
double ddot_(const int* count, const double* x, const int* /*step*/, const double* y, const int* /*step*/) {
    double sum = 0;
    for (int index = 0; index < *count; ++index) {
        sum += x[index] * y[index];
    }
    return sum;
}

void dgemm_() {
    std::raise(SIGUSR2); // Fatal, and leaves no core file.
}
// NOLINTEND(readability-identifier-naming)
}
