#include "engine/measure/fresh_outputs.h"

#include <cstring>

#include "engine/measure/parallel.h"

namespace breakeven::measure {

operations::Buffers FreshOutputs::allocate(operations::Buffers buffers) {
    constexpr Index alignment = 64;
    release();
    for (std::size_t operand = 0; operand < workload_.operands().size(); ++operand) {
        if (operations::is_output(workload_.operands()[operand].role)) {
            const Index bytes = platform::round_up(workload_.bytes_of(operand), alignment);
            outputs_.at(operand).reset(static_cast<std::byte*>(std::aligned_alloc(alignment, bytes)));
            if (!outputs_.at(operand)) {
                throw std::bad_alloc();
            }
            buffers.address.at(operand) = outputs_.at(operand).get();
        }
    }
    return buffers;
}

void FreshOutputs::copy_inputs(const operations::Buffers& from, int threads) const {
    for (std::size_t operand = 0; operand < outputs_.size(); ++operand) {
        if (outputs_.at(operand) && operations::is_input(workload_.operands()[operand].role)) {
            copy_on_threads(outputs_.at(operand).get(), from.address.at(operand), workload_.bytes_of(operand), threads);
        }
    }
}

void FreshOutputs::poison() const {
    for (std::size_t operand = 0; operand < outputs_.size(); ++operand) {
        if (outputs_.at(operand)) {
            std::memset(outputs_.at(operand).get(), poison_byte, workload_.bytes_of(operand));
            // Or the compiler drops a store to memory that is about to be freed.
            asm volatile("" : : "r"(outputs_.at(operand).get()) : "memory");
        }
    }
}

void FreshOutputs::collect() const {
    for (std::size_t operand = 0; operand < outputs_.size(); ++operand) {
        if (outputs_.at(operand)) {
            copy_on_threads(workload_.working().address.at(operand), outputs_.at(operand).get(),
                            workload_.bytes_of(operand), default_threads());
        }
    }
}

} // namespace breakeven::measure
