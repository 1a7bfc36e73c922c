#include "engine/recording/validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "engine/input/typed_plan.h"
#include "engine/model/limits.h"
#include "engine/model/text.h"
#include "engine/operations/operation.h"

namespace breakeven {
namespace {

template <class... Arguments>
void require(bool holds, Field field, fmt::format_string<const Arguments&...> message, const Arguments&... arguments) {
    if (!holds) {
        throw FieldError(field, fmt::format(message, arguments...));
    }
}

void require(bool holds, const char* message) {
    if (!holds) {
        throw std::invalid_argument(message);
    }
}

/// From a femtosecond to thirty years, so that no product or ratio of times can overflow.
bool is_time(double seconds) {
    return seconds >= 1e-15 && seconds <= 1e9;
}

template <class Choice>
void require_among(const std::vector<Choice>& offered, Choice choice, Field field, const std::string& operation) {
    if (std::ranges::find(offered, choice) != offered.end()) {
        return;
    }
    std::vector<std::string_view> names(offered.size());
    std::ranges::transform(offered, names.begin(), name_of<Choice>);
    require(!names.front().empty(), field, "{} has no {}.", operation, name_of(field));
    throw FieldError(field, fmt::format("{} has no {} {}. Choose from {}.", operation, name_of(field),
                                        in_quotes(name_of(choice)), joined(names, ", ")));
}

void require_valid(const Series& series, Index size) {
    const Operation* operation = find_operation(series.operation);
    if (operation == nullptr) {
        throw FieldError(Field::operation, fmt::format("There is no operation {}.", in_quotes(series.operation)));
    }
    if (series.shape.size() != operation->dimensions.size()) {
        throw FieldError(Field::shape,
                         fmt::format("The shape of {} is {}, such as {}.", series.operation,
                                     joined(operation->dimensions, " x "), to_string(operation->default_shape)));
    }
    require_among(operation->precisions, series.precision, Field::precision, series.operation);
    require_among(operation->transposes, series.transpose, Field::transpose, series.operation);
    require(operation->batched || series.batch == Extent{}, Field::batch, "{} has no batches.", series.operation);
    require(size >= 1, Field::size, "A size is at least 1.");
    const auto require_within_limit = [&](Extent extent, Field field) {
        require(extent.factor >= 1, field, "A dimension is at least 1.");
        require(std::max(size, extent.factor) <= limits::dimension &&
                    (!extent.swept || size <= limits::dimension / extent.factor),
                Field::size, "At n = {}, a dimension is above the limit of 2^40.", size);
    };
    for (const Extent& extent : series.shape) {
        require_within_limit(extent, Field::shape);
    }
    require_within_limit(series.batch, Field::batch);
}

void require_valid_threads(int threads) {
    require(threads >= 1 && threads <= limits::threads, Field::threads, "A thread count is from 1 to {}.",
            limits::threads);
}

/// The ends of the sizes, which are all that needs checking against a series.
SizeRange checked_span(const Sizes& sizes) {
    if (const auto* range = std::get_if<SizeRange>(&sizes)) {
        require(range->first <= range->last, Field::size, "The range is reversed.");
        return *range;
    }
    const auto& list = std::get<std::vector<Index>>(sizes);
    require(!list.empty() && std::ranges::adjacent_find(list, std::greater_equal{}) == list.end(), Field::size,
            "The sizes must rise, and there must be one.");
    return {list.front(), list.back()};
}

/// Returns about how many cases the study has. The true number depends on what the runners offer.
double require_valid(const Study& study) {
    require(!study.precisions.empty(), Field::precision, "Choose a precision.");
    require(!study.transposes.empty(), Field::transpose, "Choose a transpose.");
    require(!study.devices.empty(), Field::device, "Choose a device.");
    require(std::max(study.precisions.size(), study.transposes.size()) <= names_of<Transpose>.size(), Field::precision,
            "A precision or a transpose is repeated.");
    std::ranges::for_each(study.threads, require_valid_threads);
    const SizeRange span = checked_span(study.sizes);
    const std::vector<Series> all = study.series();
    for (const Series& series : all) {
        require_valid(series, span.first);
        require_valid(series, span.last);
    }
    const auto count = [](const auto& list) { return static_cast<double>(list.size()); };
    const double usual = 3;
    return count(all) * count(study.planned_sizes()) * std::max(usual, count(study.implementations)) *
           (std::max(usual, count(study.threads)) + count(study.transfers));
}

void require_valid(const Trace& trace) {
    require(is_time(trace.wall_seconds), "A trace's wall time must be positive.");
    for (const Span& span : trace.spans) {
        require(span.start_seconds >= 0 && span.end_seconds >= span.start_seconds && span.end_seconds <= 1e9,
                "A span must start at 0 or later, and not end before it starts.");
    }
}

void require_rates(std::initializer_list<double> rates) {
    require(std::ranges::all_of(rates, [](double rate) { return rate >= 0 && rate <= 1e24; }),
            "A ceiling is negative or absurdly large.");
}

void require_valid(const Roofs& roofs) {
    require_rates({roofs.memory_bytes_per_second, roofs.cache_bytes_per_second, roofs.f32_flops, roofs.f64_flops});
}

} // namespace

void require_valid(const Plan& plan) {
    double cases = 0;
    for (const Study& study : plan.studies) {
        cases += require_valid(study);
        require(cases <= static_cast<double>(limits::cases), Field::size,
                "That is more than the limit of {} cases in one run. Give fewer sizes or choices.", limits::cases);
    }
    require(plan.gpu_index >= 0 && plan.gpu_index <= limits::gpu_index, Field::gpu, "A GPU's index is from 0 to {}.",
            limits::gpu_index);
    require(plan.budget.seconds >= 0 && plan.budget.seconds <= limits::budget_seconds, Field::budget,
            "The budget of a case is at most {} s.", limits::budget_seconds);
    require(plan.budget.tolerance >= 0 && plan.budget.tolerance <= 1, Field::tolerance,
            "The tolerance is from 0% to 100%.");
    require(is_time(plan.case_limit_seconds), Field::case_limit, "The limit must be positive, and under 30 years.");
}

void require_valid(const Result& result) {
    const Case& measured = result.measured;
    require_valid(measured.series, measured.size);
    require(!measured.implementation.empty(), "A case must name its implementation.");
    if (measured.device == Device::gpu) {
        require(measured.transfer && !measured.threads, "A GPU case has a transfer mode, and no thread count.");
    } else {
        require(measured.threads && !measured.transfer, "A CPU case has a thread count, and no transfer mode.");
        require_valid_threads(*measured.threads);
    }
    if (!result.ok()) {
        return;
    }
    const auto [median, low, high] = result.total_seconds;
    require(is_time(low) && is_time(high) && low <= median && median <= high,
            "An ok result needs a positive time that lies within its interval.");
    require(std::ranges::all_of(result.sample_seconds, is_time) && is_time(result.queued_seconds.value_or(1)) &&
                is_time(result.returned_seconds.value_or(1)) && result.first_call_seconds.value_or(0) >= 0,
            "Every time of an ok result must be positive.");
    if (result.trace) {
        require_valid(*result.trace);
    }
}

void require_valid(const Machine& machine) {
    require_valid_threads(machine.cpu.threads);
    require(machine.cpu.cache_bytes >= 0 && machine.cpu.memory_bytes >= 0 &&
                (!machine.gpu || (machine.gpu->cache_bytes >= 0 && machine.gpu->memory_bytes >= 0)),
            "The size of a memory or a cache is negative.");
}

void require_valid(const Ceilings& ceilings) {
    if (const auto& cpu = ceilings.cpu) {
        require_valid(cpu->roofs);
        require_valid(cpu->one_thread);
    }
    if (const auto& gpu = ceilings.gpu) {
        require_valid(gpu->roofs);
        require_rates({gpu->tf32_flops.value_or(0), gpu->launch_seconds, gpu->startup_seconds});
        for (const Link& link : {gpu->pinned, gpu->pageable}) {
            require_rates({link.h2d_bytes_per_second, link.d2h_bytes_per_second, link.latency_seconds});
            double last_bytes = 0;
            for (const CopyRate& rate : link.smaller_h2d) {
                require_rates({rate.bytes, rate.bytes_per_second});
                require(rate.bytes >= last_bytes + 1, "A link's smaller copies must be listed by rising size.");
                last_bytes = rate.bytes;
            }
        }
    }
}

} // namespace breakeven
