#pragma once

#include <type_traits>

#include <nlohmann/json.hpp>

#include "engine/recording/recording.h"

// The JSON key of each member of each value. One list serves both reading and writing: `field(key, member)` does
// either.
namespace breakeven::recording::json {

/// T, const or not.
template <class Value, class T>
concept Is = std::is_same_v<std::remove_const_t<Value>, T>;

/// For a value whose keys are its members' names. To rename such a member, write its fields() out.
#define BREAKEVEN_FIELDS(Type, ...)                                               \
    void fields(::breakeven::recording::json::Is<Type> auto& value, auto field) { \
        BREAKEVEN_MEMBERS(__VA_ARGS__)                                            \
    }
#define BREAKEVEN_MEMBERS(...) NLOHMANN_JSON_PASTE(BREAKEVEN_FIELD, __VA_ARGS__)
#define BREAKEVEN_FIELD(member) field(#member, value.member);

BREAKEVEN_FIELDS(ScalarType, id, description, bytes, rounding_unit, complex, ceiling, stored_as, aliases,
                 accumulated_in)
BREAKEVEN_FIELDS(Efficiency, share_of_ceiling, gpu_launches_per_column, cpu_seconds_per_column,
                 function_flops_per_output)
BREAKEVEN_FIELDS(Operation, id, title, formula, aliases, dimensions, default_shape, default_sizes, transposes,
                 precisions, batched, counts_steps, rectangular, efficiency, exact_flops, inputs, own, group, tall,
                 sparse, fourier, cheaper_alternative)
BREAKEVEN_FIELDS(Implementation, id, label, description, author, teaching, looped, cpu_reference, several_gpus, python,
                 own_threads, slow_because)

/// In the order in which they refer to each other.
BREAKEVEN_FIELDS(catalogue::Catalogue, scalar_types, operations, implementations)
BREAKEVEN_FIELDS(Work, flop_count, input_bytes, output_bytes, operand_bytes, restored_bytes, inputs, outputs,
                 kept_bytes, fresh_output)
BREAKEVEN_FIELDS(Situation, keep, fresh_output)
BREAKEVEN_FIELDS(SparseMatrix, kind, path, cols, entries)
BREAKEVEN_FIELDS(Series, operation, shape, batch, precision, transpose, situation, matrix)

void fields(Is<Case> auto& value, auto field) {
    fields(value.series, field);
    BREAKEVEN_MEMBERS(size, device, implementation, transfer, threads, cold)
}

BREAKEVEN_FIELDS(Estimate, median, low, high)
BREAKEVEN_FIELDS(Span, phase, start_seconds, end_seconds)
BREAKEVEN_FIELDS(KernelLaunches, name, grid, block, registers, shared_bytes, launches, seconds)
BREAKEVEN_FIELDS(ActivityCounts, launches, uploads, downloads, copied_bytes, waits, arithmetic)
BREAKEVEN_FIELDS(Trace, wall_seconds, spans, phase_clock, kernels, inside, host_seconds)
BREAKEVEN_FIELDS(CountedCalls, provider, routine, operation, precision, shape, transpose, line, count, seconds, flops,
                 input_bytes, output_bytes)
BREAKEVEN_FIELDS(SampledWork, work, line, seconds)
BREAKEVEN_FIELDS(CodeProfile, calls, seconds, counted, sampled)

/// A result's provenance is not in its line: the header's machine holds it.
void fields(Is<Result> auto& value, auto field) {
    field("case", value.measured);
    BREAKEVEN_MEMBERS(status, message, routine, sample_seconds, total_seconds, trace, queued_seconds, graph_seconds,
                      returned_seconds, first_call_seconds, import_seconds, jit_seconds, planning_seconds, busy_cores,
                      line, error, arithmetic, variation, gpu_unused, checking_seconds, disturbances, looped, work,
                      startup_seconds, profile, understood_share)
}

BREAKEVEN_FIELDS(Budget, seconds, tolerance, estimates_plan)
BREAKEVEN_FIELDS(SizeRange, first, last)
BREAKEVEN_FIELDS(Study, operation, shape, batch, sizes, precisions, transposes, transfers, devices, implementations,
                 threads, situation, matrix)
BREAKEVEN_FIELDS(NamedLibrary, name, path)
BREAKEVEN_FIELDS(Rivals, blas, only_named_blas, magma, gpus)
BREAKEVEN_FIELDS(SourceFile, path, text)
BREAKEVEN_FIELDS(Code, files, flags, python, libraries, files_choose_precision, command, cpu_command, profiled)
BREAKEVEN_FIELDS(LineMessage, line, text)
BREAKEVEN_FIELDS(Plan, studies, gpu_index, cold, budget, case_limit_seconds, rivals, code, coverage, purpose)
BREAKEVEN_FIELDS(Cpu, name, threads, instruction_set, blas_kernel, cache_bytes, memory_bytes, fast_cores, provenance)
BREAKEVEN_FIELDS(Multiprocessors, count, threads, blocks, registers, shared_bytes)
BREAKEVEN_FIELDS(Gpu, name, index, compute_capability, link, cache_bytes, memory_bytes, has_watchdog, multiprocessors,
                 provenance)
BREAKEVEN_FIELDS(Machine, cpu, gpu, no_gpu_reason, gpu_names, library_versions, warnings)
BREAKEVEN_FIELDS(Roofs, memory_bytes_per_second, cache_bytes_per_second, f32_flops, f64_flops)
BREAKEVEN_FIELDS(NewMemory, bytes_per_second, one_thread_bytes_per_second)
BREAKEVEN_FIELDS(CpuCeilings, roofs, one_thread, disturbed, throttled, raised, new_memory)
BREAKEVEN_FIELDS(CopyRate, bytes, bytes_per_second)
BREAKEVEN_FIELDS(Link, h2d_bytes_per_second, d2h_bytes_per_second, latency_seconds, smaller_h2d)
BREAKEVEN_FIELDS(GpuCeilings, roofs, tf32_flops, pinned, pageable, launch_seconds, startup_seconds, disturbed, busy,
                 throttled, raised, f16_flops)
BREAKEVEN_FIELDS(Ceilings, cpu, gpu)

BREAKEVEN_FIELDS(Completion, state, reason, lost_results)

/// The first line of a recording, with the catalogue before the plan that refers to it. Results have their own lines.
BREAKEVEN_FIELDS(Recording, breakeven_version, started, catalogue, plan, machine, ceilings, imported_files)

} // namespace breakeven::recording::json
