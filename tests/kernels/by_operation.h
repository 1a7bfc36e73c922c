#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "engine/model/case.h"
#include "engine/operations/operation.h"
#include "tests/support/builtin.h"

namespace breakeven {

/// A test that runs once for each row of the table of operations.
class ByOperation : public testing::TestWithParam<std::string> {
public:
    static auto all() {
        std::vector<std::string> ids;
        for (const Shared<Operation>& operation : builtin_operations()) {
            ids.emplace_back(operation->id);
        }
        return testing::ValuesIn(ids);
    }

    static std::string name(const testing::TestParamInfo<std::string>& info) { return info.param; }

protected:
    static const Operation& operation() { return *operation_named(GetParam()); }

    /// With as many of the dimensions as the operation has.
    static Series series_of(const std::vector<Index>& dimensions, Index batch = 1) {
        Series series{.operation = operation_named(GetParam()),
                      .batch = {batch},
                      .precision = operation().fourier ? catalogue::c128 : catalogue::f64,
                      .transpose = operation().transposes.front(),
                      .matrix = {.kind = operation().sparse ? Sparsity::stencil : Sparsity::none}};
        for (std::size_t index = 0; index < operation().dimensions.size(); ++index) {
            series.shape.push_back({dimensions.at(index)});
        }
        if (operation().tall) {
            std::ranges::sort(series.shape, std::ranges::greater{});
        }
        return series;
    }
};

} // namespace breakeven
