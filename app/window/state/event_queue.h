#pragma once

#include <QTimer>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

#include "engine/protocol/events.h"

namespace breakeven::window {

/// Carries the engine's events to the window's thread, in batches. Painting would compete with the CPU being measured,
/// so the engine is held between two cases while the window draws a batch.
class EventQueue {
public:
    explicit EventQueue(std::function<void(std::vector<protocol::Event>)> receive);

    /// For the engine's thread.
    void send(protocol::Event event);

private:
    void deliver();

    std::function<void(std::vector<protocol::Event>)> receive_;
    /// Shows what arrived just before a long case.
    QTimer flush_timer_;
    std::mutex mutex_;
    std::condition_variable drawn_;
    std::vector<protocol::Event> pending_;
    std::chrono::steady_clock::time_point next_batch_;
    bool drawing_ = false;
    bool awaiting_first_result_ = false;
};

} // namespace breakeven::window
