#pragma once

#include <type_traits>

#include "engine/recording/recording.h"

// The JSON key of each member of each value. One list serves both reading and writing: `field(key, member)` does
// either.
namespace breakeven::recording::json {

/// T, const or not.
template <class Value, class T>
concept Is = std::is_same_v<std::remove_const_t<Value>, T>;

/// Marks a member that keeps its default if its key is absent.
struct Optional {};

void fields(Is<ScalarType> auto& type, auto field) {
    field("id", type.id);
    field("description", type.description);
    field("bytes", type.bytes);
    field("rounding_unit", type.rounding_unit);
    field("complex", type.complex);
    field("ceiling", type.ceiling);
    field("stored_as", type.stored_as);
    field("aliases", type.aliases);
}

void fields(Is<Efficiency> auto& efficiency, auto field) {
    field("share_of_ceiling", efficiency.share_of_ceiling);
    field("gpu_launches_per_column", efficiency.gpu_launches_per_column);
    field("cpu_seconds_per_column", efficiency.cpu_seconds_per_column);
}

void fields(Is<Operation> auto& operation, auto field) {
    field("id", operation.id);
    field("title", operation.title);
    field("formula", operation.formula);
    field("aliases", operation.aliases);
    field("dimensions", operation.dimensions);
    field("default_shape", operation.default_shape);
    field("default_sizes", operation.default_sizes);
    field("transposes", operation.transposes);
    field("precisions", operation.precisions);
    field("batched", operation.batched);
    field("counts_steps", operation.counts_steps);
    field("rectangular", operation.rectangular);
    field("efficiency", operation.efficiency, Optional{});
}

void fields(Is<Implementation> auto& implementation, auto field) {
    field("id", implementation.id);
    field("label", implementation.label);
    field("description", implementation.description);
    field("author", implementation.author, Optional{});
    field("teaching", implementation.teaching);
    field("looped", implementation.looped);
    field("cpu_reference", implementation.cpu_reference);
}

/// In the order in which they refer to each other.
void fields(Is<catalogue::Catalogue> auto& catalogue, auto field) {
    field("scalar_types", catalogue.scalar_types, Optional{});
    field("operations", catalogue.operations, Optional{});
    field("implementations", catalogue.implementations, Optional{});
}

void fields(Is<Work> auto& work, auto field) {
    field("flop_count", work.flop_count, Optional{});
    field("input_bytes", work.input_bytes);
    field("output_bytes", work.output_bytes);
    field("operand_bytes", work.operand_bytes);
    field("restored_bytes", work.restored_bytes, Optional{});
    field("inputs", work.inputs);
    field("outputs", work.outputs);
}

void fields(Is<Series> auto& series, auto field) {
    field("operation", series.operation);
    field("shape", series.shape);
    field("batch", series.batch);
    field("precision", series.precision);
    field("transpose", series.transpose);
}

void fields(Is<Case> auto& measured, auto field) {
    fields(measured.series, field);
    field("size", measured.size);
    field("device", measured.device);
    field("implementation", measured.implementation);
    field("transfer", measured.transfer);
    field("threads", measured.threads);
    field("cold", measured.cold);
}

void fields(Is<Estimate> auto& estimate, auto field) {
    field("median", estimate.median);
    field("low", estimate.low);
    field("high", estimate.high);
}

void fields(Is<Span> auto& span, auto field) {
    field("phase", span.phase);
    field("start_seconds", span.start_seconds);
    field("end_seconds", span.end_seconds);
}

void fields(Is<Trace> auto& trace, auto field) {
    field("wall_seconds", trace.wall_seconds);
    field("spans", trace.spans);
}

void fields(Is<Result> auto& result, auto field) {
    field("case", result.measured);
    field("status", result.status);
    field("message", result.message);
    field("routine", result.routine);
    field("sample_seconds", result.sample_seconds);
    field("total_seconds", result.total_seconds);
    field("trace", result.trace);
    field("queued_seconds", result.queued_seconds);
    field("returned_seconds", result.returned_seconds);
    field("first_call_seconds", result.first_call_seconds);
    field("error", result.error);
    field("checking_seconds", result.checking_seconds);
    field("disturbances", result.disturbances);
    field("looped", result.looped);
    field("work", result.work, Optional{});
}

void fields(Is<Budget> auto& budget, auto field) {
    field("seconds", budget.seconds);
    field("tolerance", budget.tolerance);
}

void fields(Is<SizeRange> auto& range, auto field) {
    field("first", range.first);
    field("last", range.last);
}

void fields(Is<Study> auto& study, auto field) {
    field("operation", study.operation);
    field("shape", study.shape);
    field("batch", study.batch);
    field("sizes", study.sizes);
    field("precisions", study.precisions);
    field("transposes", study.transposes);
    field("transfers", study.transfers);
    field("devices", study.devices);
    field("implementations", study.implementations);
    field("threads", study.threads);
}

void fields(Is<Plan> auto& plan, auto field) {
    field("studies", plan.studies);
    field("gpu_index", plan.gpu_index);
    field("cold", plan.cold);
    field("budget", plan.budget);
    field("case_limit_seconds", plan.case_limit_seconds);
}

void fields(Is<Cpu> auto& cpu, auto field) {
    field("name", cpu.name);
    field("instruction_set", cpu.instruction_set);
    field("blas_kernel", cpu.blas_kernel);
    field("threads", cpu.threads);
    field("cache_bytes", cpu.cache_bytes);
    field("memory_bytes", cpu.memory_bytes);
}

void fields(Is<Gpu> auto& gpu, auto field) {
    field("name", gpu.name);
    field("index", gpu.index);
    field("compute_capability", gpu.compute_capability);
    field("link", gpu.link);
    field("cache_bytes", gpu.cache_bytes);
    field("memory_bytes", gpu.memory_bytes);
    field("has_watchdog", gpu.has_watchdog);
}

void fields(Is<Machine> auto& machine, auto field) {
    field("cpu", machine.cpu);
    field("gpu", machine.gpu);
    field("no_gpu_reason", machine.no_gpu_reason);
    field("gpu_names", machine.gpu_names);
    field("library_versions", machine.library_versions);
    field("warnings", machine.warnings);
    field("two_machines", machine.two_machines);
}

void fields(Is<Roofs> auto& roofs, auto field) {
    field("memory_bytes_per_second", roofs.memory_bytes_per_second);
    field("cache_bytes_per_second", roofs.cache_bytes_per_second);
    field("f32_flops", roofs.f32_flops);
    field("f64_flops", roofs.f64_flops);
}

void fields(Is<CpuCeilings> auto& cpu, auto field) {
    field("roofs", cpu.roofs);
    field("one_thread", cpu.one_thread);
    field("disturbed", cpu.disturbed);
}

void fields(Is<CopyRate> auto& rate, auto field) {
    field("bytes", rate.bytes);
    field("bytes_per_second", rate.bytes_per_second);
}

void fields(Is<Link> auto& link, auto field) {
    field("h2d_bytes_per_second", link.h2d_bytes_per_second);
    field("d2h_bytes_per_second", link.d2h_bytes_per_second);
    field("latency_seconds", link.latency_seconds);
    field("smaller_h2d", link.smaller_h2d);
}

void fields(Is<GpuCeilings> auto& gpu, auto field) {
    field("roofs", gpu.roofs);
    field("tf32_flops", gpu.tf32_flops);
    field("pinned", gpu.pinned);
    field("pageable", gpu.pageable);
    field("launch_seconds", gpu.launch_seconds);
    field("startup_seconds", gpu.startup_seconds);
    field("disturbed", gpu.disturbed);
}

void fields(Is<Ceilings> auto& ceilings, auto field) {
    field("cpu", ceilings.cpu);
    field("gpu", ceilings.gpu);
}

/// The first line of a recording. Its results have lines of their own.
void fields(Is<Recording> auto& recording, auto field) {
    field("breakeven_version", recording.breakeven_version);
    field("started", recording.started);
    field("catalogue", recording.catalogue, Optional{}); // Before the plan, which refers to it.
    field("plan", recording.plan);
    field("machine", recording.machine);
    field("ceilings", recording.ceilings);
}

} // namespace breakeven::recording::json
