#include "app/window/state/event_queue.h"

#include <utility>

namespace breakeven {
namespace {

constexpr std::chrono::milliseconds batch_interval{200};
constexpr std::chrono::milliseconds straggler_delay{500};
/// A busy window must not hold up the run, nor Stop.
constexpr std::chrono::milliseconds longest_hold{60};

} // namespace

EventRelay::EventRelay(std::function<void(std::vector<Event>)> receive) : receive_(std::move(receive)) {
    straggler_timer_.setSingleShot(true);
    straggler_timer_.setInterval(straggler_delay);
    straggler_timer_.callOnTimeout([this] { deliver(); });
}

void EventRelay::send(Event event) {
    std::unique_lock lock(mutex_);
    const bool result = std::holds_alternative<Result>(event);
    const bool routine = std::holds_alternative<Progress>(event) || (result && !awaiting_first_result_);
    awaiting_first_result_ = std::holds_alternative<Started>(event) || (awaiting_first_result_ && !result);
    const bool first_in_batch = pending_.empty();
    pending_.push_back(std::move(event));
    if (routine && std::chrono::steady_clock::now() < next_batch_) {
        if (first_in_batch) {
            QMetaObject::invokeMethod(&straggler_timer_, [this] { straggler_timer_.start(); }, Qt::QueuedConnection);
        }
        return;
    }
    drawing_ = true;
    QMetaObject::invokeMethod(&straggler_timer_, [this] { deliver(); }, Qt::QueuedConnection);
    drawn_.wait_for(lock, longest_hold, [this] { return !drawing_; });
    next_batch_ = std::chrono::steady_clock::now() + batch_interval;
}

void EventRelay::deliver() {
    straggler_timer_.stop();
    std::unique_lock lock(mutex_);
    std::vector<Event> batch = std::exchange(pending_, {});
    lock.unlock();
    receive_(std::move(batch));
    // A timer's turn comes after the repaints that the batch has asked for.
    QTimer::singleShot(1, &straggler_timer_, [this] {
        const std::scoped_lock held(mutex_);
        drawing_ = false;
        drawn_.notify_one();
    });
}

} // namespace breakeven
