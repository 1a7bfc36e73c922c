#pragma once

#include <algorithm>
#include <vector>

#include "engine/model/case.h"

namespace breakeven::catalogue {

/// Descriptions by id, in the order first added.
template <class Description>
struct Descriptions {
    std::vector<Shared<Description>> rows;

    /// Null for an unknown id.
    [[nodiscard]] const Shared<Description>* find(std::string_view id) const {
        const auto found = std::find(rows.begin(), rows.end(), id);
        return found == rows.end() ? nullptr : &*found;
    }

    /// Replaces one of the same id.
    void add(const Shared<Description>& row) {
        const auto found = std::ranges::find(rows, row);
        (found == rows.end() ? rows.emplace_back() : *found) = row;
    }

    /// Of every field, and not of the ids alone.
    bool operator==(const Descriptions& other) const {
        return std::ranges::equal(rows, other.rows, [](const auto& one, const auto& two) { return *one == *two; });
    }
};

/// What is known of scalar types, operations and implementations: from the built-in tables, the runners' greetings or
/// a recording. Adding a description adds those that it refers to.
struct Catalogue {
    Descriptions<ScalarType> scalar_types;
    Descriptions<Operation> operations;
    Descriptions<Implementation> implementations;

    void add(const Precision& precision);
    void add(const Shared<Operation>& operation);
    void add(const Shared<Implementation>& implementation) { implementations.add(implementation); }
    void add(const Catalogue& other);

    // These two throw std::invalid_argument for an unknown id.
    [[nodiscard]] Precision scalar_type(std::string_view id) const;
    [[nodiscard]] Shared<Operation> operation(std::string_view id) const;
    /// One that nobody described has its id for a label, and no traits.
    [[nodiscard]] Shared<Implementation> implementation(std::string_view id) const;

    bool operator==(const Catalogue&) const = default;
};

} // namespace breakeven::catalogue
