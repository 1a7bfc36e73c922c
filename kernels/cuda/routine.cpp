#include "kernels/cuda/routine.h"

#include <utility>

namespace breakeven::cuda {

Routine loop_over_batch(Prepare single, Context& gpu, const Problem& problem, const Buffers& buffers) {
    Problem member = problem;
    member.batch = 1;
    Routine routine = single(gpu, member, buffers);
    if (operations::is_single(problem)) {
        return routine;
    }
    return {routine.name + ", looped over the batch",
            [launch = std::move(routine.launch), step = operations::MemberStep(problem),
             batch = problem.batch](Buffers next) {
                for (Index index = 0; index < batch; ++index, step.advance(next, 1)) {
                    launch(next);
                }
            },
            true};
}

Routine cut_batch(Prepare batched, Index most_members, Context& gpu, const Problem& problem, const Buffers& buffers) {
    const auto prepare_for = [&](Index members) {
        Problem piece = problem;
        piece.batch = members;
        return batched(gpu, piece, buffers);
    };
    const Index calls = divide_up(problem.batch, most_members);
    Routine last = prepare_for(problem.batch - (calls - 1) * most_members);
    if (calls == 1) {
        return last;
    }
    return {last.name + ", in " + std::to_string(calls) + " calls",
            [=, whole = prepare_for(most_members), step = operations::MemberStep(problem)](Buffers next) {
                for (Index call = 1; call < calls; ++call, step.advance(next, most_members)) {
                    whole.launch(next);
                }
                last.launch(next);
            }};
}

} // namespace breakeven::cuda
