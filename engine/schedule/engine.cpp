#include "engine/schedule/engine.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "engine/platform/descriptor.h"
#include "engine/recording/validation.h"
#include "engine/remote/client.h"
#include "engine/runners/surveyor.h"
#include "engine/schedule/sweep.h"

namespace breakeven {
namespace {

std::string utc_now() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

bool asks_for(const Plan& plan, Device device) {
    return std::ranges::any_of(plan.studies,
                               [&](const Study& study) { return std::ranges::count(study.devices, device) > 0; });
}

/// Marks this user's Breakeven as measuring for as long as the descriptor lives, and warns if another one is.
Descriptor announce_measuring(const std::filesystem::path& folder, const Listener& listener) {
    std::error_code unwritable;
    std::filesystem::create_directories(folder, unwritable);
    Descriptor lock(unwritable ? -1 : open((folder / "measuring").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        listener(Warning{"Another Breakeven is measuring. The two runs disturb each other's times."});
    }
    flock(lock.get(), LOCK_SH | LOCK_NB);
    return lock;
}

} // namespace

class Engine::Worker {
public:
    struct Task {
        JobRequest job_request;
        Via via;
        std::stop_token stop;
    };

    Worker(Listener listener, Folders folders) : listener_(std::move(listener)), folders_(std::move(folders)) {}

    void add(Task task) {
        const std::lock_guard lock(mutex_);
        task.stop = stop_.get_token();
        tasks_.push_back(std::move(task));
        added_.notify_one();
    }

    void stop() {
        const std::lock_guard lock(mutex_);
        std::exchange(stop_, {}).request_stop();
    }

private:
    std::optional<Task> next(const std::stop_token& closing) {
        std::unique_lock lock(mutex_);
        if (!added_.wait(lock, closing, [&] { return !tasks_.empty(); })) {
            return std::nullopt;
        }
        Task task = std::move(tasks_.front());
        tasks_.pop_front();
        return task;
    }

    void work(const std::stop_token& closing) {
        while (const std::optional<Task> task = next(closing)) {
            Finished finished{.job = task->job_request.job};
            try {
                run_job(*task);
            } catch (const Stopped&) {
                finished.ending = Ending::stopped;
            } catch (const std::exception& error) {
                finished = {finished.job, Ending::failed, error.what()};
            }
            listener_(finished);
            if (keeps_runners_started_ && finished.ending == Ending::stopped && !closing.stop_requested()) {
                runners_.start(Device::gpu); // The stop may have killed it, and it is slow to start.
            }
        }
    }

    void run_job(const Task& task) {
        if (task.stop.stop_requested()) {
            throw Stopped();
        }
        require_valid(task.job_request.plan);
        if (task.via.is_here()) {
            run_job_here(task.job_request, task.stop);
        } else {
            run_job_via(task.via, task.job_request, listener_, task.stop);
        }
    }

    void run_job_here(const JobRequest& job_request, const std::stop_token& stop) {
        const Plan& plan = job_request.plan;
        runners_.begin(plan.gpu_index, stop);
        const bool measures = job_request.job == Job::run || job_request.ceilings != CeilingsPolicy::ignored;
        const Descriptor measuring = measures ? announce_measuring(folders_.cache, listener_) : Descriptor();
        if (job_request.job == Job::survey) {
            keeps_runners_started_ = true;
            runners_.forget_missing_gpu();
            surveyor_.survey(/*with_gpu=*/true, job_request.ceilings);
            return;
        }
        const Survey survey = surveyor_.survey(asks_for(plan, Device::gpu), job_request.ceilings);
        if (!survey.machine.gpu && !asks_for(plan, Device::cpu)) {
            throw std::runtime_error("There is no GPU to measure. " + survey.machine.no_gpu_reason);
        }
        listener_(Started{{BREAKEVEN_VERSION, utc_now(), plan, survey.machine, survey.ceilings}});
        sweep(plan, survey, runners_, listener_, stop);
    }

    const Listener listener_;
    const Folders folders_;
    RunnerPool runners_{folders_.runners};
    Surveyor surveyor_{runners_, folders_.cache, listener_};
    bool keeps_runners_started_ = false;

    std::mutex mutex_; ///< Guards the next two. All above belongs to the thread.
    std::deque<Task> tasks_;
    std::stop_source stop_;
    std::condition_variable_any added_;
    std::jthread thread_{[this](const std::stop_token& closing) { work(closing); }};
};

Engine::Engine(Listener listener, Folders folders)
    : worker_(std::make_unique<Worker>(std::move(listener), std::move(folders))) {}

Engine::~Engine() {
    stop();
}

void Engine::survey(int gpu_index, CeilingsPolicy ceilings, Via via) {
    worker_->add({{Job::survey, {.gpu_index = gpu_index}, ceilings}, std::move(via)});
}

void Engine::run(Plan plan, CeilingsPolicy ceilings, Via via) {
    worker_->add({{Job::run, std::move(plan), ceilings}, std::move(via)});
}

void Engine::stop() {
    worker_->stop();
}

} // namespace breakeven
