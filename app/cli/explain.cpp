#include "engine/report/explain.h"

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "engine/analysis/what_if.h"
#include "engine/input/typed_values.h"
#include "engine/model/text.h"

namespace breakeven::cli {
namespace {

double within_reason(const std::string& flag, double factor) {
    if (factor < 1e-6 || factor > 1e6) {
        throw UsageError(flag + ": That is more than a million times faster or slower.");
    }
    return factor;
}

double factor_of(const std::string& flag, const std::string& text) {
    return text.empty() ? 1 : within_reason(flag, parse_flag(flag, text, parse_factor));
}

double link_factor(const std::string& text, const Recording& recording) {
    // A bare number could be a rate or a factor, so it is refused as a rate without its unit.
    if (text.empty() || plain(text).ends_with('x')) {
        return factor_of("--link", text);
    }
    const double wanted = parse_flag("--link", text, parse_bytes_per_second);
    const std::optional<double> measured = link_bytes_per_second(recording);
    if (!measured) {
        throw std::runtime_error("The recording has no copies to a GPU, so there is no link to change.");
    }
    return within_reason("--link", wanted / *measured);
}

} // namespace

Exit execute(const ExplainCommand& command) {
    WhatIf change{.cpu_speed = factor_of("--cpu-speed", command.cpu_speed),
                  .gpu_speed = factor_of("--gpu-speed", command.gpu_speed)};
    Recording recording = open_recording(command.file);
    change.link_speed = link_factor(command.link, recording);
    const RunOrigin origin = change == WhatIf{} ? RunOrigin::recorded : RunOrigin::modelled;
    if (origin == RunOrigin::modelled) {
        recording = what_if(recording, change);
    }
    print(command.json ? explain_json(recording, origin) : explain_text(recording, origin));
    return Exit::done;
}

} // namespace breakeven::cli
