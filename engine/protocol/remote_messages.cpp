#include "engine/protocol/remote_messages.h"

#include "engine/recording/json_lines.h"
#include "engine/recording/json_values.h"
#include "engine/recording/recording_file.h"
#include "engine/recording/validation.h"

namespace breakeven {

template <>
inline constexpr auto names_of<Job> = std::to_array<std::string_view>({"survey", "run"});
template <>
inline constexpr auto names_of<Ending> = std::to_array<std::string_view>({"done", "stopped", "failed"});
template <>
inline constexpr auto names_of<CeilingsPolicy> = std::to_array<std::string_view>({"cached", "again", "ignored"});

namespace json {

void fields(Is<JobRequest> auto& job_request, auto field) {
    field("job", job_request.job);
    field("plan", job_request.plan);
    field("ceilings", job_request.ceilings);
}

void fields(Is<Survey> auto& survey, auto field) {
    field("machine", survey.machine);
    field("ceilings", survey.ceilings);
    field("cpu_implementations", survey.cpu_implementations);
    field("gpu_implementations", survey.gpu_implementations);
}

void fields(Is<Progress> auto& progress, auto field) {
    field("activity", progress.activity);
    field("fraction", progress.fraction);
    field("seconds_left", progress.seconds_left);
}

void fields(Is<Warning> auto& warning, auto field) {
    field("text", warning.text);
}

void fields(Is<Finished> auto& finished, auto field) {
    field("job", finished.job);
    field("ending", finished.ending);
    field("reason", finished.reason);
}

} // namespace json

namespace {

using json::Json;

constexpr const char* protocol_key = "breakeven_protocol";

/// The events that are not lines of the recording.
using StatusMessage = std::variant<Survey, Progress, Warning, Finished>;
constexpr std::array status_keys{"survey", "progress", "warning", "finished"};

std::string line_of(const Started& started) {
    return encode_header(started.recording, recording_format);
}

std::string line_of(const Result& result) {
    return encode_result(result);
}

std::string line_of(const StatusMessage& aside) {
    return json::write_message(aside, status_keys);
}

Event event_of(std::string_view line) {
    const Json message = json::parse(line);
    if (message.contains("case")) {
        return decode_result(line);
    }
    if (message.contains("plan")) {
        return Started{decode_header(line)};
    }
    return std::visit([](const auto& aside) { return Event(aside); },
                      json::read_message<StatusMessage>(message, status_keys));
}

void require_valid(const Progress& progress) {
    const double fraction = progress.fraction.value_or(0);
    json::require(fraction >= 0 && fraction <= 1, "fraction", "is not from 0 to 1");
    json::require(progress.seconds_left.value_or(0) >= 0, "seconds_left", "is negative");
}

} // namespace

std::string encode_hello(const Hello& hello) {
    return json::dump(
        {{protocol_key, hello.protocol}, {"pulse_seconds", hello.heartbeat_seconds}, {"version", hello.version}});
}

std::optional<Hello> decode_hello(std::string_view line) {
    if (!line.starts_with(fmt::format(R"({{"{}")", protocol_key))) {
        return std::nullopt;
    }
    Json message = json::parse(line);
    Hello hello{.protocol = json::read<int>(message[protocol_key], protocol_key),
                .version = json::read<std::string>(message["version"], "version")};
    if (hello.protocol == remote_protocol) {
        hello.heartbeat_seconds = json::read<double>(message["pulse_seconds"], "pulse_seconds");
    }
    return hello;
}

std::string encode_job_request(const JobRequest& job_request) {
    return json::dump(json::write(job_request));
}

JobRequest decode_job_request(std::string_view line) {
    auto job_request = json::read<JobRequest>(json::parse(line), "order");
    require_valid(job_request.plan);
    return job_request;
}

std::string encode_event(const Event& event) {
    return std::visit([](const auto& held) { return line_of(held); }, event);
}

Event decode_event(std::string_view line) {
    Event event = event_of(line);
    if (const auto* survey = std::get_if<Survey>(&event)) {
        require_valid(survey->machine);
        require_valid(survey->ceilings);
    } else if (const auto* started = std::get_if<Started>(&event)) {
        require_valid(started->recording.plan);
        require_valid(started->recording.machine);
        require_valid(started->recording.ceilings);
    } else if (const auto* result = std::get_if<Result>(&event)) {
        require_valid(*result);
    } else if (const auto* progress = std::get_if<Progress>(&event)) {
        require_valid(*progress);
    }
    return event;
}

} // namespace breakeven
