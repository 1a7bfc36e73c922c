#include "kernels/code/compiled_call.h"

#include <fmt/core.h>

#include "engine/measure/backend.h"
#include "engine/platform/host_memory.h"

namespace breakeven::code {

static_assert(compiled::most_operands == operations::Buffers::capacity);

CompiledCall::CompiledCall(std::string file_name, compiled::Function function, const Problem& problem, void* stream,
                           Allocate allocate)
    : file_name_(std::move(file_name)),
      function_(function),
      operands_(operations::operands_of(problem)),
      arguments_{.n = problem.rows,
                 .rows = problem.rows,
                 .cols = problem.cols,
                 .inner = problem.inner,
                 .batch = problem.batch,
                 .transposes_a = transposes_a(problem.transpose),
                 .transposes_b = transposes_b(problem.transpose),
                 .conjugates_a = letter_of(problem.transpose, 0) == 'C',
                 .conjugates_b = letter_of(problem.transpose, 1) == 'C',
                 .stream = stream,
                 .take_scratch = take_scratch},
      allocate_(std::move(allocate)) {
    if (!allocate_) {
        allocate_ = [blocks = std::make_shared<std::vector<platform::HostMemory>>()](Index bytes) {
            return blocks->emplace_back().reserve(bytes);
        };
    }
}

void* CompiledCall::take_scratch(void* owner, std::size_t bytes) {
    CompiledCall& call = *static_cast<CompiledCall*>(owner);
    call.scratch_.resize(std::max(call.scratch_.size(), call.scratch_taken_ + 1));
    std::span<std::byte>& block = call.scratch_[call.scratch_taken_++];
    if (block.size() < bytes) {
        block = {call.allocate_(static_cast<Index>(bytes)), bytes};
    }
    return block.data();
}

void CompiledCall::operator()(const operations::Buffers& buffers) {
    void** input = arguments_.inputs;
    void** output = arguments_.outputs;
    for (std::size_t operand = 0; operand < operands_.size(); ++operand) {
        if (operations::is_input(operands_[operand].role)) {
            *input++ = buffers.address[operand];
        }
        if (operations::is_output(operands_[operand].role)) {
            *output++ = buffers.address[operand];
        }
    }
    arguments_.scratch_owner = this;
    scratch_taken_ = 0;
    const char* launch_error = nullptr;
    try {
        launch_error = function_(arguments_);
    } catch (const measure::Skip&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& thrown) {
        throw std::runtime_error(fmt::format("{}: the code threw an exception: {:.300}", file_name_, thrown.what()));
    } catch (...) {
        throw std::runtime_error(file_name_ + ": the code threw something that is no std::exception");
    }
    if (launch_error != nullptr) {
        throw std::runtime_error(
            fmt::format("{}: a launch or another call to CUDA failed: {}", file_name_, launch_error));
    }
}

} // namespace breakeven::code
