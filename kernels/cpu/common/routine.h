#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/measure/implementation_table.h"
#include "engine/operations/batch.h"

namespace breakeven::cpu {

using operations::Buffers;

/// An implementation, ready for one problem. It owns its workspace, so it serves one thread at a time.
struct Routine {
    std::string name;
    /// Computes `members` neighbouring members of the batch, the first of them at `buffers`.
    std::function<void(Buffers buffers, Index members)> compute;
    std::optional<double> planning_seconds;
    /// Makes the same routine with a plan that the library has chosen by measuring. Null if it has no such plans.
    std::function<Routine()> with_measured_plan;
};

/// Whether an implementation can put several threads on one member. All but `naive` spread a batch.
enum class Threads { one, many };

/// One row of the CPU runner's table.
struct ImplementationRow {
    using Prepare = std::function<Routine(const Problem&, int threads)>;

    std::string_view operation;
    std::string_view name;
    Threads threads = Threads::one;
    operations::ForEachType<Prepare> routines;
    /// Null for every problem.
    std::function<bool(const Problem&)> applies;
    /// It can have no more threads than the BLAS library takes.
    bool calls_blas = false;
    /// Its routine is made for the whole batch, and spreads that over the threads itself.
    bool takes_whole_batch = false;
};

/// Makes a routine from `compute_one(buffers)`, which is inlined into the loop over a batch.
template <class ComputeOne>
Routine each_member(const Problem& problem, std::string name, ComputeOne compute_one) {
    return {std::move(name), [step = operations::MemberStep(problem), compute_one = std::move(compute_one)](
                                 Buffers buffers, Index members) mutable {
                for (Index member = 0; member < members; ++member, step.advance(buffers, 1)) {
                    compute_one(std::as_const(buffers));
                }
            }};
}

/// A loop that stays scalar, for the `naive` implementations: no compiler vectorises across an asm statement.
template <class Body>
void scalar_for(Index first, Index end, const Body& body) {
    for (Index index = first; index < end; ++index) {
        body(index);
        asm volatile("");
    }
}

using Implementations = measure::ImplementationTable<ImplementationRow>;

} // namespace breakeven::cpu
