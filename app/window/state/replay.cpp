#include "app/window/state/replay.h"

#include <algorithm>
#include <chrono>
#include <numeric>

namespace breakeven::window {
namespace {

constexpr std::chrono::milliseconds tick_interval{100};

/// A recording has no clock, and its samples leave out warming up and handing over. A class should not sit through a
/// slow case either.
double seconds_spent_on(const Result& result) {
    const double sampling = std::accumulate(result.sample_seconds.begin(), result.sample_seconds.end(), 0.0);
    return std::clamp(sampling + result.first_call_seconds.value_or(0) + result.checking_seconds, 0.025, 1.0);
}

} // namespace

Replay::Replay(Workspace& workspace) : workspace_(workspace) {
    timer_.setInterval(tick_interval);
    timer_.callOnTimeout([this] { tick(); });
    connect(&workspace, &Workspace::runs_changed, this, [this] {
        if (workspace_.replayed().value_or(SIZE_MAX) >= (workspace_.current() ? results().size() : 0)) {
            timer_.stop();
        }
        emit changed();
    });
}

void Replay::play() {
    const std::size_t shown = workspace_.replayed().value_or(0);
    unspent_seconds_ = 0;
    timer_.start();
    workspace_.replay_to(shown < results().size() ? shown : 0);
}

void Replay::pause() {
    timer_.stop();
    emit changed();
}

void Replay::step(int results) {
    timer_.stop();
    const auto shown = static_cast<std::ptrdiff_t>(workspace_.replayed().value_or(0));
    workspace_.replay_to(std::max<std::ptrdiff_t>(shown + results, 0));
}

void Replay::tick() {
    unspent_seconds_ += speed_ * std::chrono::duration<double>(tick_interval).count();
    std::size_t shown = workspace_.replayed().value_or(0);
    while (shown < results().size() && unspent_seconds_ >= seconds_spent_on(results()[shown])) {
        unspent_seconds_ -= seconds_spent_on(results()[shown++]);
    }
    if (shown != workspace_.replayed()) {
        workspace_.replay_to(shown);
    }
}

} // namespace breakeven::window
