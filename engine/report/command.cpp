#include "engine/report/command.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "engine/input/typed_plan.h"
#include "engine/report/escape.h"
#include "engine/report/phrases.h"

namespace breakeven {
namespace {

constexpr auto flags = std::to_array<std::pair<Field, std::string TypedPlan::*>>({
    {Field::shape, &TypedPlan::shape},
    {Field::batch, &TypedPlan::batch},
    {Field::precision, &TypedPlan::precision},
    {Field::transpose, &TypedPlan::transpose},
    {Field::transfer, &TypedPlan::transfer},
    {Field::device, &TypedPlan::device},
    {Field::implementation, &TypedPlan::implementation},
    {Field::threads, &TypedPlan::threads},
    {Field::gpu, &TypedPlan::gpu},
    {Field::budget, &TypedPlan::budget},
    {Field::tolerance, &TypedPlan::tolerance},
    {Field::case_limit, &TypedPlan::case_limit},
});

std::string flag(Field field, const std::string& value) {
    // Set apart, a value that begins with a dash would be read as another flag.
    return fmt::format("--{}{}{}", name_of(field), value.starts_with('-') ? "=" : " ", for_shell(value));
}

std::string command_for(const Plan& plan, const Study& study) {
    const TypedPlan usual = typed_plan({}, default_study(study.operation));
    const TypedPlan typed = typed_plan(plan, study);
    std::vector<std::string> words{"breakeven-cli run", for_shell(typed.operation)};
    // Another shape or batch may have other default sizes.
    if (typed.size && (typed.size != usual.size || typed.shape != usual.shape || typed.batch != usual.batch)) {
        words.push_back(flag(Field::size, *typed.size));
    }
    for (const auto& [field, member] : flags) {
        if (!(typed.*member).empty() && typed.*member != usual.*member) {
            words.push_back(flag(field, typed.*member));
        }
    }
    words.emplace_back(typed.cold ? "--cold" : "");
    return joined_parts(words, " ");
}

} // namespace

std::string command_for(const Plan& plan) {
    std::vector<std::string> lines;
    lines.reserve(plan.studies.size());
    for (const Study& study : plan.studies) {
        lines.push_back(command_for(plan, study));
    }
    return joined_parts(lines, "\n");
}

} // namespace breakeven
