#include "engine/schedule/dropping.h"

#include <algorithm>

#include "engine/catalogue/implementations.h"

namespace breakeven {
namespace {

// Lags are times over the leader's. The longer the calls, the smaller a lag can be trusted.
constexpr double far_lag = 2;
constexpr double wide_lag = 1.5;
constexpr double clear_lag = 1.3;
constexpr double slight_lag = 1.15;
/// In a shorter call, a library that is given many threads probably uses one.
constexpr double threaded_call_seconds = 50e-6;
/// In a call this long, waking threads costs nothing, so more of them only gain on fewer.
constexpr double long_call_seconds = 2e-3;
constexpr double steady_call_seconds = 10e-3;

/// No further apart than two sizes of a range.
bool are_neighbours(double smaller, double larger) {
    return larger <= 1.6 * smaller;
}

/// How a variant did at one size.
struct Place {
    double size = 0;
    double lag = 1;
    double leader_seconds = 0;
    int leader_threads = 1;
};

Place place_at(const History::Times::value_type& measured, const Candidate& candidate, const History& history) {
    const auto [size, seconds] = measured;
    Case own = candidate.to_measure;
    own.size = size;
    Place place{.size = static_cast<double>(size), .leader_seconds = seconds, .leader_threads = *own.threads};
    for (const auto& [variant, times] : history.variants_of(own.series)) {
        const bool rival = variant.implementation == own.implementation ||
                           (candidate.droppable == Droppable::for_any_rival && !is_teaching(variant.implementation));
        const auto time = times.find(size);
        if (variant.device == Device::cpu && rival && time != times.end() && time->second < place.leader_seconds) {
            place.leader_seconds = time->second;
            place.leader_threads = *variant.threads;
        }
    }
    place.lag = seconds / place.leader_seconds / (history.rests_on_shared_core(own) ? shared_core_slowness : 1);
    return place;
}

/// A count between this one and the default was clearly slower than a higher one, at the last size up to this one that
/// it was given. It may have been dropped since.
bool fewer_threads_only_lose(const Case& own, const History& history) {
    const History::Times* next_up = nullptr;
    for (const auto& [variant, times] : history.variants_of(own.series)) { // By rising thread count.
        if (variant.implementation != own.implementation || variant.threads <= own.threads) {
            continue;
        }
        if (next_up == nullptr) {
            next_up = &times;
            continue;
        }
        const auto above = next_up->upper_bound(own.size);
        if (above == next_up->begin()) {
            return false;
        }
        const auto [size, seconds] = *std::prev(above);
        const auto higher = times.find(size);
        return higher != times.end() && higher->second >= long_call_seconds && seconds >= clear_lag * higher->second;
    }
    return false;
}

/// The lag that puts a variant out of the running at every larger size, if any does.
std::optional<double> hopeless_lag(const Place& last, int threads) {
    const bool long_call = last.leader_seconds >= long_call_seconds;
    if (threads < last.leader_threads && last.leader_seconds >= threaded_call_seconds) {
        if (last.leader_seconds >= steady_call_seconds) {
            return slight_lag;
        }
        return long_call ? clear_lag : far_lag;
    }
    // Many threads lose at small sizes, and a library may start its threads or its blocked code only at large ones.
    return long_call && threads == last.leader_threads ? std::optional(far_lag) : std::nullopt;
}

/// Where its own calls at other sizes would put it among the times already measured at this one.
std::optional<Place> predicted_place(const Candidate& candidate, const History& history) {
    const Case& own = candidate.to_measure;
    const std::optional<double> seconds = history.extrapolate(own);
    return seconds ? std::optional(place_at({own.size, *seconds}, candidate, history)) : std::nullopt;
}

/// Its own calls, once long enough to be mostly work, predict it far behind more threads.
bool is_outrun_here(const Candidate& candidate, const History::Times::value_type& last, const History& history) {
    const Case& own = candidate.to_measure;
    const std::optional<Place> here = predicted_place(candidate, history);
    if (!here || last.second < long_call_seconds || *own.threads >= here->leader_threads) {
        return false;
    }
    return here->lag >= (are_neighbours(static_cast<double>(last.first), here->size) ? wide_lag : far_lag);
}

bool is_behind_between(const Place& last, const Place& next, int threads) {
    const double lag = std::min(last.lag, next.lag);
    if (last.leader_seconds >= long_call_seconds) {
        return lag >= clear_lag;
    }
    const bool close = are_neighbours(last.size, next.size);
    if (close && threads > 1 && last.leader_threads == 1 && next.leader_threads == 1 &&
        last.leader_seconds >= threaded_call_seconds) {
        return lag >= clear_lag; // Threads do not pay yet, and do worst between round sizes.
    }
    // In short calls, a few threads can win over a narrow band of sizes while they lose by half on either side of it.
    const bool may_have_a_turn = threads > 1 && threads < next.leader_threads && !close;
    return lag >= far_lag && !may_have_a_turn;
}

} // namespace

bool is_far_behind(const Candidate& candidate, const History& history) {
    if (candidate.droppable == Droppable::never) {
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
    if (above != times.end()) {
        return is_behind_between(last, place_at(*above, candidate, history), *own.threads);
    }
    if (is_outrun_here(candidate, *std::prev(above), history)) {
        return true;
    }
    const auto hopeless = hopeless_lag(last, *own.threads);
    if (!hopeless || last.lag < *hopeless) {
        return false;
    }
    // Is it gaining? A size half as large shows a trend that a close one would hide in noise.
    const auto past_half = times.upper_bound(std::prev(above)->first / 2);
    if (past_half == times.begin()) {
        return *own.threads < last.leader_threads;
    }
    const Place earlier = place_at(*std::prev(past_half), candidate, history);
    return along_line(static_cast<double>(own.size), earlier.size, earlier.lag, last.size, last.lag) >= *hopeless;
}

bool is_outsider(const Candidate& candidate, const History& history) {
    const Case& own = candidate.to_measure;
    const History::Times& times = history.times_of(own);
    const auto above = times.upper_bound(own.size);
    if (candidate.droppable == Droppable::never || above == times.begin()) {
        return false;
    }
    const Place last = place_at(*std::prev(above), candidate, history);
    return last.lag >= clear_lag && (above == times.end() || place_at(*above, candidate, history).lag >= slight_lag);
}

bool may_be_outrun(const Candidate& candidate, const History& history) {
    if (candidate.droppable == Droppable::never) {
        return false;
    }
    const std::optional<Place> here = predicted_place(candidate, history);
    return !here || here->lag >= clear_lag;
}

} // namespace breakeven
