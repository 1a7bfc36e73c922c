#include "app/window/state/event_queue.h"

#include <utility>

namespace breakeven::window {
namespace {

constexpr std::chrono::milliseconds batch_interval{200};
constexpr std::chrono::milliseconds flush_delay{500};
/// A busy window must not hold up the run, nor Stop.
constexpr std::chrono::milliseconds longest_hold{60};

} // namespace

EventQueue::EventQueue(std::function<void(std::vector<protocol::Event>)> receive) : receive_(std::move(receive)) {
    flush_timer_.setSingleShot(true);
    flush_timer_.setInterval(flush_delay);
    flush_timer_.callOnTimeout([this] { deliver(); });
}

void EventQueue::send(protocol::Event event) {
    std::unique_lock lock(mutex_);
    const bool result = std::holds_alternative<Result>(event);
    const bool routine = std::holds_alternative<protocol::Progress>(event) || (result && !awaiting_first_result_);
    awaiting_first_result_ = std::holds_alternative<protocol::Started>(event) || (awaiting_first_result_ && !result);
    const bool first_in_batch = pending_.empty();
    pending_.push_back(std::move(event));
    if (routine && std::chrono::steady_clock::now() < next_batch_) {
        if (first_in_batch) {
            QMetaObject::invokeMethod(&flush_timer_, [this] { flush_timer_.start(); }, Qt::QueuedConnection);
        }
        return;
    }
    drawing_ = true;
    QMetaObject::invokeMethod(&flush_timer_, [this] { deliver(); }, Qt::QueuedConnection);
    drawn_.wait_for(lock, longest_hold, [this] { return !drawing_; });
    next_batch_ = std::chrono::steady_clock::now() + batch_interval;
}

void EventQueue::deliver() {
    flush_timer_.stop();
    std::unique_lock lock(mutex_);
    std::vector<protocol::Event> batch = std::exchange(pending_, {});
    lock.unlock();
    receive_(std::move(batch));
    // A timer's turn comes after the repaints that the batch has asked for.
    QTimer::singleShot(1, &flush_timer_, [this] {
        const std::scoped_lock held(mutex_);
        drawing_ = false;
        drawn_.notify_one();
    });
}

} // namespace breakeven::window
