#pragma once

#include <initializer_list>
#include <vector>

#include "engine/measure/backend.h"

namespace breakeven {

/// A runner's implementations. A row has `operation`, `name` and `applies`, which is null for every problem.
template <class Row>
class ImplementationTable {
public:
    ImplementationTable(std::initializer_list<std::vector<Row>> families) {
        for (const std::vector<Row>& family : families) {
            rows_.insert(rows_.end(), family.begin(), family.end());
        }
    }

    [[nodiscard]] std::map<std::string, std::vector<std::string>> names_by_operation() const {
        std::map<std::string, std::vector<std::string>> names;
        for (const Row& row : rows_) {
            names[std::string(row.operation)].emplace_back(row.name);
        }
        return names;
    }

    [[nodiscard]] std::vector<Row> rows_for(const Problem& problem) const {
        std::vector<Row> found;
        for (const Row& row : rows_) {
            if (row.operation == problem.operation && (row.applies == nullptr || row.applies(problem))) {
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
        throw Skip(to_measure.implementation + " is not offered for this " + to_measure.series.operation);
    }

private:
    std::vector<Row> rows_;
};

} // namespace breakeven
