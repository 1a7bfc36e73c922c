#include "engine/input/typed_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>

#include "engine/input/pasted.h"
#include "engine/model/text.h"

namespace breakeven::input {
namespace {

struct Alias {
    std::string_view word;
    std::string_view name;
};

/// How many letters must be added, dropped, changed or swapped with a neighbour.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::vector<std::size_t>> cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    std::iota(cost[0].begin(), cost[0].end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        cost[i][0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

/// The names that are equally near, if any is near enough.
std::vector<std::string_view> near_misses(std::string_view word, const std::vector<Alias>& known) {
    word = word.substr(0, 32);
    std::size_t least = word.size() <= 4 ? 1 : 2;
    std::vector<std::string_view> nearest;
    for (const Alias& alias : known) {
        const bool begun = word.size() >= 3 && alias.word.starts_with(word);
        const std::size_t distance = begun ? 1 : edit_distance(word, plain(alias.word));
        if (distance < least) {
            least = distance;
            nearest.clear();
        }
        if (distance == least && distance < word.size() && std::ranges::count(nearest, alias.name) == 0) {
            nearest.push_back(alias.name);
        }
    }
    return nearest;
}

std::string without_separators(std::string_view text) {
    std::string word = plain(text);
    std::erase_if(word, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    return word;
}

std::string_view match(std::string_view text, std::string_view kind, std::span<const std::string_view> names,
                       std::vector<Alias> known) {
    for (const std::string_view name : names) {
        known.push_back({name, name});
    }
    const std::string word = without_separators(text);
    auto found = std::ranges::find(known, plain(text), [](const Alias& alias) { return plain(alias.word); });
    if (found == known.end()) {
        found = std::ranges::find(known, word, [](const Alias& alias) { return without_separators(alias.word); });
    }
    if (found != known.end()) {
        return found->name;
    }
    const auto near = near_misses(word, known);
    throw std::invalid_argument(
        fmt::format("{}{} Choose from {}.",
                    word.empty() ? fmt::format("The {} is missing.", kind)
                                 : fmt::format("There is no {} {}.", kind, in_quotes(trimmed(text))),
                    near.empty() || near.size() > 2 ? "" : fmt::format(" Did you mean {}?", joined(near, " or ")),
                    joined(names, ", ")));
}

template <class Choice>
Choice match_choice(std::string_view text, std::string_view kind, std::vector<Alias> aliases) {
    const std::span<const std::string_view> names = names_of<Choice>;
    return *from_name<Choice>(match(text, kind, names.subspan(names.front().empty() ? 1 : 0), std::move(aliases)));
}

template <class Description>
Shared<Description> match(std::string_view text, std::string_view kind,
                          const catalogue::Descriptions<Description>& all) {
    std::vector<Alias> aliases;
    for (const Shared<Description>& row : all.rows) {
        for (const std::string& word : row->aliases) {
            aliases.push_back({word, row->id});
        }
    }
    return *all.find(match(text, kind, names_in(all.rows), std::move(aliases)));
}

} // namespace

std::optional<Precision> precision_in_routine(std::string_view text, const catalogue::Catalogue& catalogue) {
    const std::string name = bare_routine_name(text);
    const auto is_named = [&](std::string_view word) {
        return std::ranges::any_of(catalogue.operations.rows, [&](const Shared<Operation>& row) {
            return row == word || std::ranges::count(row->aliases, word) > 0;
        });
    };
    if (name.empty() || is_named(name) || !is_named(name.substr(1)) || !contains("sdcz", name.substr(0, 1))) {
        return std::nullopt;
    }
    return catalogue.scalar_type(
        std::array{"f32", "f64", "c64", "c128"}.at(std::string_view("sdcz").find(name.front())));
}

Shared<Operation> parse_operation(std::string_view text, const catalogue::Catalogue& catalogue) {
    const std::string name = bare_routine_name(text).substr(precision_in_routine(text, catalogue) ? 1 : 0);
    return match(name == plain(text) ? text : name, "operation", catalogue.operations);
}

Precision parse_precision(std::string_view text, const catalogue::Catalogue& catalogue) {
    return match(bare_type_name(text), "precision", catalogue.scalar_types);
}

Transpose parse_transpose(std::string_view text) {
    return match_choice<Transpose>(text, "transpose", {});
}

Transfer parse_transfer(std::string_view text) {
    return *from_name<Transfer>(match(text, "transfer mode", names_in(measurable_transfers),
                                      {{"pagelocked", "pinned"}, {"overlap", "overlapped"}}));
}

Device parse_device(std::string_view text) {
    return match_choice<Device>(text, "device", {{"host", "cpu"}, {"cuda", "gpu"}});
}

std::string parse_input(std::string_view text, const Operation& operation) {
    const std::vector<std::string_view> names(operation.inputs.begin(), operation.inputs.end());
    return std::string(match(text, "input", names, {}));
}

std::string parse_implementation(std::string_view text, const catalogue::Catalogue& catalogue) {
    std::vector<std::string_view> ids = names_in(catalogue.implementations.rows);
    ids.emplace_back("all");
    return std::string(match(text, "implementation", ids, {}));
}

} // namespace breakeven::input
