#include "engine/sweep/dropping.h"

#include <algorithm>

#include "engine/model/implementations.h"

namespace breakeven {
namespace {

/// Lags are times over the leader's. Noise does not reach the first, nor the second in a long call.
constexpr double far_lag = 2;
constexpr double clear_lag = 1.3;
/// In a call this long, waking threads costs nothing, so more of them only gain on fewer.
constexpr double long_call_seconds = 2e-3;

/// How a variant did at one size.
struct Place {
    double size = 0;
    double lag = 1;
    double leader_seconds = 0;
    int leader_threads = 1;
};

Place place_at(const History::Times::value_type& measured, const Candidate& candidate, const History& history) {
    const auto [size, seconds] = measured;
    const Case& own = candidate.to_measure;
    Place place{.size = static_cast<double>(size), .leader_seconds = seconds, .leader_threads = *own.threads};
    for (const auto& [variant, times] : history.variants_of(own.series)) {
        const bool rival = variant.implementation == own.implementation ||
                           (candidate.standing == Standing::contender && !is_teaching(variant.implementation));
        const auto time = times.find(size);
        if (variant.device == Device::cpu && rival && time != times.end() && time->second < place.leader_seconds) {
            place.leader_seconds = time->second;
            place.leader_threads = *variant.threads;
        }
    }
    place.lag = seconds / place.leader_seconds;
    return place;
}

/// At this very size, a count between this one and the default was already clearly slower than a higher one.
bool fewer_threads_only_lose(const Case& own, const History& history) {
    std::optional<double> next_up;
    for (const auto& [variant, times] : history.variants_of(own.series)) { // By rising thread count.
        const auto time = times.find(own.size);
        if (variant.implementation != own.implementation || variant.threads <= own.threads || time == times.end()) {
            continue;
        }
        if (next_up) {
            return time->second >= long_call_seconds && *next_up >= clear_lag * time->second;
        }
        next_up = time->second;
    }
    return false;
}

/// The lag that puts a variant out of the running at every larger size, if any does.
std::optional<double> hopeless_lag(const Place& last, int threads) {
    const bool long_call = last.leader_seconds >= long_call_seconds;
    if (threads < last.leader_threads) {
        return long_call ? clear_lag : far_lag;
    }
    // Many threads lose at small sizes, and a library may start its threads or its blocked code only at large ones.
    return long_call && threads == last.leader_threads ? std::optional(2 * far_lag) : std::nullopt;
}

} // namespace

bool is_far_behind(const Candidate& candidate, const History& history) {
    if (candidate.standing == Standing::required) {
        return false;
    }
    const Case& own = candidate.to_measure;
    if (fewer_threads_only_lose(own, history)) {
        return true;
    }
    const History::Times& times = history.times_of(own);
    const auto above = times.upper_bound(own.size);
    if (above == times.begin()) {
        return false;
    }
    const Place last = place_at(*std::prev(above), candidate, history);
    const auto lag_in_line_with = [&](const Place& other) {
        return along_line(static_cast<double>(own.size), other.size, other.lag, last.size, last.lag);
    };
    const auto hopeless = hopeless_lag(last, *own.threads);
    if (above != times.end()) {
        const Place next = place_at(*above, candidate, history);
        return std::min(last.lag, next.lag) >= clear_lag &&
               lag_in_line_with(next) >= std::min(far_lag, hopeless.value_or(far_lag));
    }
    if (!hopeless || last.lag < *hopeless) {
        return false;
    }
    // Is it gaining? A size half as large shows a trend that a close one would hide in noise.
    const auto earlier = times.upper_bound(std::prev(above)->first / 2);
    if (earlier == times.begin()) {
        return *own.threads < last.leader_threads;
    }
    return lag_in_line_with(place_at(*std::prev(earlier), candidate, history)) >= *hopeless;
}

} // namespace breakeven
