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

} // namespace breakeven::cuda
