#include "engine/measure/parallel.h"

#include <omp.h>

#include <algorithm>
#include <exception>

#include "engine/platform/host_limits.h"

namespace breakeven::measure {

int usable_cores() {
    return omp_get_num_places() > 0 ? omp_get_num_places() : omp_get_num_procs();
}

int default_threads() {
    static const int threads = std::min(usable_cores(), platform::cpu_quota().value_or(usable_cores()));
    return threads;
}

void parallel_for(Index count, Index grain, const std::function<void(IndexRange)>& body) {
    const Index parts = std::min<Index>(default_threads(), count / std::max<Index>(grain, 1));
    if (parts <= 1 || omp_in_parallel() != 0) {
        body({.count = count});
        return;
    }
    // The whole team even for fewer parts: OpenMP ends the threads that a smaller team leaves out.
    on_threads(default_threads(), [&](int thread) {
        if (thread < parts) {
            body(share_of(count, thread, parts));
        }
    });
}

void on_threads(int threads, const std::function<void(int)>& body) {
    if (threads == 1) {
        body(0);
        return;
    }
    std::exception_ptr failure;
    // A loop, so that all the work is done even if OpenMP grants fewer threads.
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int thread = 0; thread < threads; ++thread) {
        try {
            body(thread);
        } catch (...) {
#pragma omp critical
            failure = failure ? failure : std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void end_idle_threads() {
    omp_pause_resource_all(omp_pause_soft);
}

} // namespace breakeven::measure
