#include "engine/input/typed_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/input/typed_names.h"
#include "engine/input/typed_values.h"
#include "engine/model/limits.h"
#include "engine/model/text.h"
#include "engine/platform/folders.h"
#include "engine/recording/validation.h"

namespace breakeven::input {
namespace {

/// Parses one field, and blames it for any fault.
template <class Parse>
decltype(auto) parse_field(Field field, std::string_view text, const Parse& parse) {
    try {
        return parse(text);
    } catch (const std::invalid_argument& error) {
        throw FieldError(field, error.what());
    }
}

template <class Value, class Parse>
Value parse_or(const Value& usual, Field field, std::string_view text, const Parse& parse) {
    return plain(text).empty() ? usual : parse_field(field, text, parse);
}

/// In the order typed, without repeats.
template <class Value, class Parse>
std::vector<Value> parse_each(const std::vector<std::string>& items, Parse parse) {
    std::vector<Value> values;
    for (const std::string& item : items) {
        if (const Value value = parse(item); std::ranges::count(values, value) == 0) {
            values.push_back(value);
        }
    }
    if (values.empty()) {
        throw std::invalid_argument("The list is empty.");
    }
    return values;
}

/// A parser for a list of names, where "all" gives `every` one.
template <class Value, class Parse>
auto list_of(Parse parse, const std::vector<Value>& every) {
    return
        [=](std::string_view text) { return plain(text) == "all" ? every : parse_each<Value>(items_of(text), parse); };
}

/// Anything too large for an int is too large for the limits that follow.
int parse_small_count(std::string_view text) {
    return static_cast<int>(std::min<Index>(parse_count(text), limits::threads + 1));
}

std::vector<int> parse_threads(std::string_view text) {
    return parse_each<int>(number_items_of(text), parse_small_count);
}

Sizes parse_study_sizes(const std::optional<std::string>& text, const Study& study, const Operation& operation) {
    if (Series{.shape = study.shape, .batch = study.batch}.swept()) {
        return text ? parse_field(Field::size, *text, parse_sizes) : operation.default_sizes;
    }
    if (text && !plain(*text).empty()) {
        throw FieldError(Field::size, fmt::format("The shape {} has no n, so there is no size to choose. Put n in the "
                                                  "shape or the batch, or give no size.",
                                                  to_string(study.shape)));
    }
    return std::vector{study.shape.front().factor};
}

/// In the order of the formula, so that two spellings give the same series.
std::vector<std::string> parse_kept(std::string_view text, const Operation& operation) {
    const auto parse = [&](std::string_view name) { return parse_input(name, operation); };
    const std::vector<std::string> named = list_of(parse, operation.inputs)(text);
    std::vector<std::string> kept = operation.inputs;
    std::erase_if(kept, [&](const std::string& input) { return std::ranges::count(named, input) == 0; });
    return kept;
}

/// With ~ for the home folder, which keeps the user's name out of a recording and means the other home under --via.
std::string parse_path(std::string_view text) {
    const std::string home = platform::folder_in("HOME") / "";
    const std::string path(trimmed(text));
    return home.size() > 1 && path.starts_with(home) ? "~/" + path.substr(home.size()) : path;
}

Rivals parse_rivals(const TypedPlan& typed) {
    Rivals rivals{.magma = parse_path(typed.magma)};
    for (const std::string_view text : typed.blas) {
        const std::size_t equals = std::min(text.find('='), text.size());
        const NamedLibrary library{plain(text.substr(0, equals)),
                                   parse_path(text.substr(std::min(equals + 1, text.size())))};
        if (equals == text.size() && (contains(text, "/") || contains(text, ".so"))) {
            throw FieldError(Field::blas, fmt::format("Give the library a name too: mine={}.", trimmed(text)));
        }
        if (library == NamedLibrary{"none"}) {
            rivals.only_named_blas = true;
        } else if (std::ranges::count(rivals.blas, library) == 0) {
            rivals.blas.push_back(library);
        }
    }
    return rivals;
}

/// With repeats, since cuBLASXt takes one card twice.
std::vector<int> parse_gpus(std::string_view text) {
    std::vector<int> gpus;
    std::ranges::transform(number_items_of(text), std::back_inserter(gpus), parse_small_count);
    if (gpus.empty()) {
        throw std::invalid_argument("The list is empty.");
    }
    return gpus;
}

Study parse_study(const TypedPlan& typed, const catalogue::Catalogue& catalogue) {
    using enum Transfer;
    const auto described = [&](auto parse) {
        return [parse, &catalogue](std::string_view text) { return parse(text, catalogue); };
    };
    Study study = default_study(parse_field(Field::operation, typed.operation, described(parse_operation)));
    const Operation& operation = *study.operation;
    const auto replace = [](auto& value, Field field, std::string_view text, const auto& parse) {
        value = parse_or(value, field, text, parse);
    };
    replace(study.shape, Field::shape, typed.shape, parse_shape);
    replace(study.batch, Field::batch, typed.batch, parse_extent);
    study.sizes = parse_study_sizes(typed.size, study, operation);
    replace(study.precisions, Field::precision, typed.precision,
            list_of(described(parse_precision), operation.precisions));
    replace(study.transposes, Field::transpose, typed.transpose, list_of(parse_transpose, operation.transposes));
    replace(study.transfers, Field::transfer, typed.transfer,
            list_of<Transfer>(parse_transfer, {pageable, pinned, staged, overlapped, resident}));
    replace(study.devices, Field::device, typed.device, list_of(parse_device, study.devices));
    replace(study.implementations, Field::implementation, typed.implementation,
            list_of<std::string>(described(parse_implementation), {"all"}));
    replace(study.threads, Field::threads, typed.threads, parse_threads);
    replace(study.situation.keep, Field::keep, typed.keep,
            [&](std::string_view text) { return parse_kept(text, operation); });
    study.situation.fresh_output = typed.fresh_output;
    for (const Precision& precision : study.precisions) {
        if (precision->stored_as && study.devices == std::vector{Device::cpu}) {
            throw FieldError(Field::precision,
                             fmt::format("Only the GPU has {}. Choose {} for the CPU, or measure the GPU too.",
                                         precision->id, stored_type(precision)->id));
        }
    }
    return study;
}

template <class Value>
std::string typed_list(const std::vector<Value>& values) {
    std::vector<std::string> items;
    for (const Value& value : values) {
        if constexpr (requires { name_of(value); }) {
            items.emplace_back(name_of(value));
        } else {
            items.push_back(fmt::format("{}", value));
        }
    }
    return joined(items, ",");
}

std::vector<std::string> typed_libraries(const Rivals& rivals) {
    std::vector<std::string> typed(rivals.only_named_blas ? 1 : 0, "none");
    for (const auto& [name, path] : rivals.blas) {
        typed.push_back(path.empty() ? name : fmt::format("{}={}", name, path));
    }
    return typed;
}

} // namespace

int parse_gpu_index(std::string_view text) {
    const Plan plan{.gpu_index = parse_or(0, Field::gpu, text, parse_small_count)};
    recording::require_valid(plan);
    return plan.gpu_index;
}

Study default_study(const Shared<Operation>& operation) {
    return {.operation = operation,
            .shape = operation->default_shape,
            .sizes = operation->default_sizes,
            .precisions = {std::ranges::min(operation->precisions, {},
                                            [](const Precision& type) { return type->rounding_unit; })},
            .transposes = {operation->transposes.front()},
            .transfers = {Transfer::pageable, Transfer::pinned, Transfer::resident},
            .devices = {Device::cpu, Device::gpu}};
}

Plan parse_plan(const TypedPlan& typed, const catalogue::Catalogue& catalogue) {
    Plan plan{.cold = typed.cold, .rivals = parse_rivals(typed)};
    recording::require_valid(plan);
    catalogue::Catalogue with_libraries = catalogue;
    for (const NamedLibrary& library : plan.rivals.blas) {
        with_libraries.add(catalogue.implementation(library.name));
    }
    plan.studies = {parse_study(typed, with_libraries)};
    const std::vector<int> gpus = parse_or(std::vector{0}, Field::gpu, typed.gpu, parse_gpus);
    plan.gpu_index = gpus.front();
    plan.rivals.gpus = gpus.size() > 1 ? gpus : std::vector<int>{};
    plan.budget.seconds = parse_or(plan.budget.seconds, Field::budget, typed.budget, parse_seconds);
    plan.budget.tolerance = parse_or(plan.budget.tolerance, Field::tolerance, typed.tolerance, parse_percentage);
    plan.case_limit_seconds = parse_or(plan.case_limit_seconds, Field::case_limit, typed.case_limit, parse_seconds);
    recording::require_valid(plan);
    return plan;
}

TypedPlan typed_plan(const Plan& plan, const Study& study) {
    const bool swept = Series{.shape = study.shape, .batch = study.batch}.swept();
    return {.operation = study.operation->id,
            .size = swept ? std::optional(typed_sizes(study.sizes)) : std::nullopt,
            .shape = to_string(study.shape),
            .batch = to_string(study.batch),
            .precision = typed_list(study.precisions),
            .transpose = typed_list(study.transposes),
            .transfer = typed_list(study.transfers),
            .device = typed_list(study.devices),
            .implementation = typed_list(study.implementations),
            .threads = typed_list(study.threads),
            .gpu = plan.rivals.gpus.empty() ? std::to_string(plan.gpu_index) : typed_list(plan.rivals.gpus),
            .budget = typed_seconds(plan.budget.seconds),
            .tolerance = fmt::format("{:.12g}%", plan.budget.tolerance * 100),
            .case_limit = typed_seconds(plan.case_limit_seconds),
            .cold = plan.cold,
            .keep = typed_list(study.situation.keep),
            .fresh_output = study.situation.fresh_output,
            .blas = typed_libraries(plan.rivals),
            .magma = plan.rivals.magma};
}

} // namespace breakeven::input
