#pragma once

#include <initializer_list>
#include <vector>

#include "engine/measure/backend.h"

namespace breakeven::measure {

/// A runner's implementations. A row has `operation`, `name`, `routines` for the types that it has, and
/// `applies`, which is null for every problem.
template <class Row>
class ImplementationTable {
public:
    /// A file adds its rows with a constant of this type, so no list of files is kept.
    struct Rows {
        Rows(std::initializer_list<Row> rows) { all().add(rows); }
    };

    static ImplementationTable& all() {
        static ImplementationTable table;
        return table;
    }

    /// For rows that depend on what is loaded or asked for.
    void add(const std::vector<Row>& rows) { rows_.insert(rows_.end(), rows.begin(), rows.end()); }

    /// Says what the table has, and describes it.
    [[nodiscard]] protocol::Greeting greeting(Machine machine) const {
        protocol::Greeting greeting{std::move(machine)};
        for (const Row& row : rows_) {
            std::vector<std::string>& names = greeting.implementations[std::string(row.operation)];
            if (std::ranges::count(names, row.name) == 0) {
                names.emplace_back(row.name);
            }
            greeting.catalogue.add(operations::builtin_catalogue().implementation(row.name));
        }
        return greeting;
    }

    [[nodiscard]] std::vector<Row> rows_for(const Problem& problem) const {
        std::vector<Row> found;
        for (const Row& row : rows_) {
            if (row.operation == problem.operation && row.routines[problem.precision] &&
                (row.applies == nullptr || row.applies(problem))) {
                found.push_back(row);
            }
        }
        return found;
    }

    /// Throws Skip if the case's implementation is not offered.
    [[nodiscard]] Row row_for(const Case& to_measure) const {
        for (const Row& row : rows_for(to_measure.problem())) {
            if (row.name == to_measure.implementation) {
                return row;
            }
        }
        throw Skip(to_measure.implementation->id + " is not offered for this " + to_measure.series.operation->id);
    }

private:
    std::vector<Row> rows_;
};

} // namespace breakeven::measure
