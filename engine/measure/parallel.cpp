#include "engine/measure/parallel.h"

#include <omp.h>

#include <algorithm>
#include <cstring>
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

void copy_on_threads(std::byte* to, const std::byte* from, Index bytes, int threads) {
    constexpr Index least_shared_bytes = 1 << 17;
    if (threads == 1 || bytes < least_shared_bytes) {
        std::memcpy(to, from, bytes);
        return;
    }
    on_threads(threads, [&](int thread) {
        const IndexRange share = share_of(bytes, thread, threads);
        std::memcpy(to + share.first, from + share.first, share.count);
    });
}

std::vector<int> usable_processors() {
    std::vector<int> processors;
    for (int place = 0; place < omp_get_num_places(); ++place) {
        const std::size_t known = processors.size();
        processors.resize(known + omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, processors.data() + known);
    }
    return processors;
}

void end_idle_threads() {
    omp_pause_resource_all(omp_pause_soft);
}

} // namespace breakeven::measure
