#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <map>

#include "engine/measure/parallel.h"
#include "engine/measure/workload.h"
#include "engine/operations/noise.h"
#include "tests/kernels/by_operation.h"

// The tuned routines for tiny matrices, on inputs that no run makes.
namespace breakeven {

class HardMatrices : public ByOperation {
public:
    static auto all() { return testing::Values("lu", "solve", "inverse", "cholesky", "qr", "eigh", "svd"); }

protected:
    /// `Rule(row, col, given, random)`: `given` is the entry that a run would have, and `random(i)` the member's noise.
    using Noise = std::function<double(Index)>;
    using Rule = std::function<double(Index, Index, double, const Noise&)>;

    /// Runs `tuned` on the working operands.
    virtual void compute(const Series& series, const measure::Workload& workload) = 0;

    void expect_right_on_hard_input() {
        for_each_problem([&](const Series& series) {
            for (const auto& [name, rule] : rules_for(series)) {
                const operations::Accuracy accuracy = accuracy_on(series, rule);
                EXPECT_TRUE(accuracy.right())
                    << name << ": " << accuracy.excess << " times the limit. " << accuracy.where;
            }
        });
    }

    /// Partial pivoting is what keeps L within 1, and of equal candidates LAPACK takes the first.
    void expect_the_pivots_of_lapack() {
        for_each_problem([&](const Series& series) {
            const Index order = series.at(1).rows;
            const auto signs_in_first_column = [&](Index row, Index col, double, const Noise& random) {
                return col == 0 ? std::copysign(1, random(row)) : random(row + col * order);
            };
            EXPECT_TRUE(accuracy_on(series, signs_in_first_column).right());
            operations::with_float_or_double(series.precision, [&]<class T>(T) {
                for (Index at = 0; at < members * order * order; ++at) {
                    ASSERT_TRUE(at % order <= at / order % order || std::abs(workload_.working().as<T>(0)[at]) <= 1);
                }
            });
            for (Index member = 0; member < members; ++member) {
                ASSERT_EQ(workload_.working().as<std::int32_t>(1)[member * order], 1);
            }
        });
    }

private:
    /// Few enough for the checker to look at each, and no multiple of a vector or a warp.
    static constexpr Index members = 203;

    static void for_each_problem(const std::function<void(const Series&)>& test) {
        for (Index order = 2; order <= 8; ++order) {
            for (const Precision& precision : {catalogue::f32, catalogue::f64}) {
                Series series = series_of({order, order}, members);
                series.precision = precision;
                SCOPED_TRACE(testing::Message() << precision->id << " of order " << order);
                test(series);
            }
        }
    }

    static std::map<std::string, Rule> rules_for(const Series& series) {
        const bool single = series.precision == catalogue::f32;
        const double huge = single ? 1e30 : 1e290; // Its square overflows.
        const double epsilon = 2 * series.precision->rounding_unit;
        const bool symmetric = GetParam() == "eigh" || GetParam() == "cholesky";
        const auto grade = [=](Index index) { return std::pow(single ? 1e-2 : 1e-18, (index * 3) % 8); };
        std::map<std::string, Rule> rules{
            {"huge", [=](Index, Index, double given, const Noise&) { return given * huge; }},
            {"minute", [=](Index, Index, double given, const Noise&) { return given / huge; }},
            {"graded", [=](Index row, Index col, double given,
                           const Noise&) { return given * grade(col) * grade(symmetric ? row : col); }},
            {"identity", [](Index row, Index col, double, const Noise&) { return row == col ? 1.0 : 0.0; }},
            {"all eigenvalues equal but one",
             [](Index row, Index col, double, const Noise& random) {
                 return (row == col ? 2 : 0) + random(row) * random(col);
             }},
            {"nearly equal eigenvalues",
             [=](Index row, Index col, double, const Noise& random) {
                 return (row == col ? 1 : 0) + 300 * epsilon * random(row * col + row + col);
             }},
        };
        if (GetParam() != "solve" && GetParam() != "inverse" && GetParam() != "cholesky") {
            rules["all ones"] = [](Index, Index, double, const Noise&) { return 1.0; };
            rules["rank one"] = [](Index row, Index col, double, const Noise& random) {
                return (2 + random(row)) * (2 + random(col));
            };
            rules["a zero row and column"] = [](Index row, Index col, double given, const Noise&) {
                return row == 0 || col == 0 ? 0 : given;
            };
            rules["repeated rows and columns"] = [](Index row, Index col, double, const Noise& random) {
                return random(row / 2 * (col / 2) + row / 2 + col / 2);
            };
        }
        return rules;
    }

    operations::Accuracy accuracy_on(const Series& series, const Rule& rule) {
        const Problem problem = series.at(1);
        workload_.load(problem);
        const operations::Inputs inputs{problem, workload_.pristine(), measure::parallel_for};
        operations::make_inputs(inputs);
        const Index order = problem.rows;
        operations::with_float_or_double(series.precision, [&]<class T>(T) {
            for (Index at = 0; at < members * order * order; ++at) {
                const Noise random = [first = at - at % (order * order)](Index index) {
                    return operations::noise(7, first + index);
                };
                T& entry = inputs.buffers.as<T>(0)[at];
                entry = static_cast<T>(rule(at % order, at / order % order, entry, random));
            }
        });
        workload_.restore(1);
        workload_.poison_outputs();
        compute(series, workload_);
        return operations::definition_of(problem).make_checker(inputs)(workload_.working());
    }

    measure::Workload workload_;
};

} // namespace breakeven
