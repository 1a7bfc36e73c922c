#pragma once

#include <memory>

#include "engine/platform/folders.h"
#include "engine/protocol/events.h"
#include "engine/remote/via.h"

namespace breakeven {

enum class CeilingsPolicy {
    cached,  ///< Measures only those that the cache lacks.
    again,   ///< Measures them all again.
    ignored, ///< Measures none.
};

/// The one class that knows the worker thread. Its calls return at once, and their jobs are done in order. Runners
/// stay alive between jobs. A job with a Via is done on that machine, and gives the same events.
class Engine {
public:
    /// The listener is called on the worker thread, never while a case is being timed, and must not throw.
    explicit Engine(Listener listener, Folders folders = {});
    /// Stops, and waits for the worker thread: under 200 ms.
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// Starts the runners, so that a later run begins at once. Gives Progress, a Survey as soon as the machine is
    /// known and another after measuring any ceilings, then Finished.
    void survey(int gpu_index = 0, CeilingsPolicy ceilings = CeilingsPolicy::cached, Via via = {});

    /// Gives the events of a survey but its Finished, then Started, each Result with Progress between, then Finished.
    void run(Plan plan, CeilingsPolicy ceilings = CeilingsPolicy::cached, Via via = {});

    /// Ends the job in hand and those that wait. Each gives its Finished within 200 ms.
    void stop();

private:
    class Worker;
    std::unique_ptr<Worker> worker_;
};

} // namespace breakeven
