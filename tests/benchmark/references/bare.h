#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

// A reference reads lines of "NAME A B" and answers each with a time in seconds.
namespace bare {

using Count = std::int64_t;

inline void fill(double* values, Count count) {
    std::uint64_t state = reinterpret_cast<std::uintptr_t>(values);
    for (Count i = 0; i < count; ++i) {
        state = state * 6364136223846793005 + 1442695040888963407;
        values[i] = static_cast<double>(state >> 11) * 0x1p-52 - 1;
    }
}

/// The median over 30 ms, and at least three calls, after 3 ms of warm-up.
template <class Before, class Work>
double median_seconds(const Before& before, const Work& work) {
    using Clock = std::chrono::steady_clock;
    using std::chrono::milliseconds;
    for (const auto end = Clock::now() + milliseconds(3); Clock::now() < end;) {
        before();
        work();
    }
    std::vector<double> times;
    for (const auto end = Clock::now() + milliseconds(30); times.size() < 3 || Clock::now() < end;) {
        before();
        const auto start = Clock::now();
        work();
        times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

template <class Work>
double median_seconds(const Work& work) {
    return median_seconds([] {}, work);
}

template <class Answer>
int serve(const Answer& answer) try {
    std::string name;
    for (Count a = 0, b = 0; std::cin >> name >> a >> b;) {
        std::cout << answer(name, a, b) << '\n' << std::flush;
    }
    return 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}

} // namespace bare
