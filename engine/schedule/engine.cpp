#include "engine/schedule/engine.h"

#include "engine/operations/operation.h"

#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <deque>
#include <mutex>
#include <ranges>
#include <thread>
#include <utility>

#include <fmt/chrono.h>

#include "engine/input/typed_code.h"
#include "engine/model/text.h"
#include "engine/platform/version.h"
#include "engine/platform/write_file.h"
#include "engine/recording/raise_ceilings.h"
#include "engine/recording/sharing.h"
#include "engine/recording/validation.h"
#include "engine/runners/code_runners.h"
#include "engine/runners/driver_survey.h"
#include "engine/runners/machine_survey.h"
#include "engine/schedule/code_profiler.h"
#include "engine/schedule/command_sweep.h"
#include "engine/schedule/sweep.h"

namespace breakeven::schedule {
namespace {

std::string utc_now() {
    return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

recording::Recording header_for(const Plan& plan, const Machine& machine) {
    return {.breakeven_version = platform::version,
            .started = utc_now(),
            .plan = plan,
            .machine = recording::without_home(machine),
            .completion = {recording::Completion::State::running}};
}

/// The plan's operations and their cheaper alternatives, and every implementation that the runners have for them.
catalogue::Catalogue catalogue_for(const Plan& plan, const protocol::Survey& survey) {
    catalogue::Catalogue used;
    std::vector<Study> studies = plan.studies;
    for (const Study& study : plan.studies) {
        if (const std::optional<Study> alternative = operations::alternative_to(study)) {
            studies.push_back(*alternative);
        }
    }
    for (const Study& study : studies) {
        if (study.operation->work == nullptr &&
            !(study.operation->own &&
              std::ranges::count(plan.code.files, study.operation->id, &SourceFile::name) > 0)) {
            throw std::runtime_error(fmt::format("This Breakeven cannot measure {}: only a recording describes it.",
                                                 in_quotes(study.operation->id)));
        }
        used.add(study.operation);
        for (const Shared<Implementation>& implementation : survey.catalogue.implementations.rows) {
            if (protocol::lists(survey.cpu_implementations, study.operation->id, implementation->id) ||
                protocol::lists(survey.gpu_implementations, study.operation->id, implementation->id) ||
                std::ranges::count(study.implementations, implementation->id) > 0) {
                used.add(implementation);
            }
        }
    }
    return used;
}

bool asks_for(const Plan& plan, Device device) {
    return std::ranges::any_of(plan.studies,
                               [&](const Study& study) { return std::ranges::count(study.devices, device) > 0; });
}

/// Whether a card will be modelled for a file that is an operation of its own.
bool is_worth_profiling(const Plan& plan, const Machine& machine) {
    return (plan.code.profiled || (asks_for(plan, Device::gpu) && !machine.gpu)) && !plan.code.files.empty() &&
           plan.studies.front().operation->own && !input::has_cuda_file(plan.code);
}

/// A rival that was asked for must not be missing from the results without a word.
void warn_of_unused_rivals(const Plan& plan, const protocol::Survey& survey, const protocol::Listener& listener) {
    for (const Device device : {Device::cpu, Device::gpu}) {
        const protocol::ImplementationIds& offered = survey.implementations_on(device);
        for (const Shared<Implementation>& rival : survey.catalogue.implementations.rows) {
            const auto has = [&](const std::string& operation) {
                return protocol::lists(offered, operation, rival->id);
            };
            // A rival with no routine at all has already said why.
            if (plan.rivals.asks_for(*rival) && std::ranges::any_of(offered | std::views::keys, has) &&
                std::ranges::none_of(plan.studies, has, [](const Study& study) { return study.operation->id; })) {
                listener(protocol::Warning{fmt::format("{} has no routine for {}, so it takes no part.", rival->id,
                                                       plan.studies.front().operation->id)});
            }
        }
    }
}

/// Marks this user's Breakeven as measuring for as long as the descriptor lives, and warns if another one is.
platform::Descriptor announce_measuring(const std::filesystem::path& folder, const protocol::Listener& listener) {
    std::error_code unwritable;
    std::filesystem::create_directories(folder, unwritable);
    platform::Descriptor lock =
        unwritable ? platform::Descriptor() : platform::open_for_writing(folder / "measuring", /*create=*/true);
    if (!platform::try_lock(lock)) {
        listener(protocol::Warning{"Another Breakeven is measuring. The two runs disturb each other's times."});
    }
    platform::try_lock(lock, /*shared=*/true);
    return lock;
}

} // namespace

class Engine::Worker {
public:
    struct Task {
        protocol::JobRequest request;
        Executor executor;
        std::stop_token stop;
    };

    Worker(protocol::Listener listener, platform::Folders folders)
        : listener_(std::move(listener)), folders_(std::move(folders)) {}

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
            protocol::Finished finished{.job = task->request.job};
            try {
                const int lost = run_job(*task);
                finished.lost_results = lost > 0 ? std::optional(lost) : std::nullopt;
            } catch (const runners::Stopped&) {
                finished.ending = protocol::Ending::stopped;
            } catch (const std::exception& error) {
                finished = {finished.job, protocol::Ending::failed, error.what()};
            }
            listener_(finished);
            if (keeps_runners_started_ && finished.ending == protocol::Ending::stopped && !closing.stop_requested()) {
                runners_.start(Device::gpu); // The stop may have killed it, and it is slow to start.
            }
            if (keeps_runners_started_ && !closing.stop_requested()) {
                runners_.renew_code_runners();
            }
        }
    }

    int run_job(const Task& task) {
        if (task.stop.stop_requested()) {
            throw runners::Stopped();
        }
        recording::require_valid(task.request.plan);
        if (task.executor) {
            return task.executor(task.request, listener_, task.stop);
        }
        run_job_here(task.request, task.stop);
        return 0;
    }

    void run_job_here(const protocol::JobRequest& request, const std::stop_token& stop) {
        Plan plan = request.plan;
        installed_blas_ = runners::find_installed_blas(folders_);
        std::vector<runners::RunnerProgram> programs =
            runners::runner_programs(plan, installed_blas_, folders_.runners);
        std::ranges::move(runners::code_programs(plan, folders_), std::back_inserter(programs));
        runners_.begin(programs, stop);
        const bool measures =
            request.job == protocol::Job::run || request.ceilings != protocol::CeilingsPolicy::ignored;
        const platform::Descriptor measuring =
            measures ? announce_measuring(folders_.cache, listener_) : platform::Descriptor();
        if (request.job == protocol::Job::survey) {
            keeps_runners_started_ = true;
            runners_.forget_unavailable();
            machine_survey_.survey(/*with_gpu=*/true, request.ceilings);
            return;
        }
        if (plan.purpose == Purpose::command) {
            run_command_job(plan, stop);
            return;
        }
        protocol::Survey survey = machine_survey_.survey(asks_for(plan, Device::gpu), request.ceilings);
        if (!survey.machine.gpu && asks_for(plan, Device::gpu)) {
            runners::ask_driver_for_card(plan, survey, folders_, listener_, stop);
        }
        if (!survey.machine.gpu && !asks_for(plan, Device::cpu)) {
            throw std::runtime_error("There is no GPU to measure. " + survey.machine.no_gpu_reason);
        }
        runners::load_code(plan, survey, runners_, folders_, listener_, stop);
        recording::require_valid(plan);
        plan.code.profiled = is_worth_profiling(plan, survey.machine);
        warn_of_unused_rivals(plan, survey, listener_);
        recording::Recording header = header_for(plan, survey.machine);
        header.ceilings = survey.ceilings;
        header.catalogue = catalogue_for(plan, survey);
        listener_(protocol::Started{std::move(header)});
        Ceilings ceilings = survey.ceilings;
        CodeProfiler profiler(plan, runners_, folders_, listener_);
        const protocol::Listener raising = [&](protocol::Event event) {
            if (auto* result = std::get_if<Result>(&event)) {
                profiler.add_profile(*result);
                *result = recording::without_home(std::move(*result)); // Here, since --via's client has another home.
                recording::raise_ceilings(ceilings, survey.machine, *result);
            }
            listener_(std::move(event));
        };
        sweep(plan, survey, runners_, raising, stop);
        machine_survey_.keep_raised(ceilings);
    }

    /// Nothing is known of a program's work, so it needs no ceilings.
    void run_command_job(const Plan& plan, const std::stop_token& stop) {
        Machine machine =
            machine_survey_.survey(asks_for(plan, Device::gpu), protocol::CeilingsPolicy::ignored).machine;
        // These describe our runners, and not the program.
        machine.library_versions.clear();
        machine.warnings.clear();
        runners_.begin({}, stop); // The program gets the card to itself.
        const auto run = [&](const runners::CommandRequest& request) {
            return runners::run_command(request, folders_.runners, {plan.case_limit_seconds, stop});
        };
        sweep_command(header_for(plan, machine), run, listener_);
    }

    const protocol::Listener listener_;
    const platform::Folders folders_;
    runners::RunnerPool runners_;
    std::vector<NamedLibrary> installed_blas_;
    const protocol::Listener survey_listener_ = [this](protocol::Event event) {
        if (auto* survey = std::get_if<protocol::Survey>(&event)) {
            std::ranges::transform(installed_blas_, std::back_inserter(survey->installed_blas), &NamedLibrary::name);
        }
        listener_(std::move(event));
    };
    runners::MachineSurvey machine_survey_{runners_, folders_.cache, survey_listener_};
    bool keeps_runners_started_ = false;

    std::mutex mutex_; ///< Guards the next two. All above belongs to the thread.
    std::deque<Task> tasks_;
    std::stop_source stop_;
    std::condition_variable_any added_;
    std::jthread thread_{[this](const std::stop_token& closing) { work(closing); }};
};

Engine::Engine(protocol::Listener listener, platform::Folders folders)
    : worker_(std::make_unique<Worker>(std::move(listener), std::move(folders))) {}

Engine::~Engine() {
    stop();
}

void Engine::add(protocol::JobRequest request, Executor executor) {
    worker_->add({std::move(request), std::move(executor)});
}

void Engine::stop() {
    worker_->stop();
}

} // namespace breakeven::schedule
