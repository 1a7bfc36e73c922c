#include "tests/support/scripted_runner/modelled_machine.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "engine/model/statistics.h"
#include "engine/model/units.h"
#include "engine/operations/operation.h"
#include "tests/support/builtin.h"

namespace breakeven::test {
namespace {

bool is_factorisation(const Problem& problem) {
    return std::ranges::any_of(operations::operands_of(problem), operations::is_destroyed, &operations::Operand::role);
}

double roof_seconds(const Problem& problem, const Roofs& roofs) {
    const Work work = work_of(problem);
    const double flops = problem.precision == catalogue::f64 ? roofs.f64_flops : roofs.f32_flops;
    return std::max(work.flop_count / flops, work.moved_bytes() / roofs.memory_bytes_per_second);
}

} // namespace

ModelledMachine::ModelledMachine(Hardware hardware, Device device, int gpu_index, bool extra)
    : hardware_(hardware), device_(device), gpu_index_(gpu_index), extra_(extra) {
    if (hardware == Hardware::data_centre) {
        machine_.cpu = {"Scripted server CPU", "AVX-512", "SkylakeX", 16, 60'000'000, 128'000'000'000};
        machine_.gpu = {"Scripted data-centre GPU", 0, "9.0", "PCIe 5.0 ×16", 50'000'000, 80'000'000'000, false};
        cpu_ = {.roofs = {60e9, 400e9, 1400e9, 700e9}, .one_thread = {10e9, 40e9, 100e9, 50e9}};
        gpu_ = {{3000e9, 5500e9, 50e12, 55e12}, 400e12, {40e9, 36e9, 8e-6}, {5e9, 8e9, 12e-6}, 10e-6, 0.45};
    } else {
        machine_.cpu = {"Scripted laptop CPU", "AVX2", "Haswell", 4, 8'000'000, 16'000'000'000};
        machine_.gpu = {"Scripted laptop GPU", 0, "7.5", "PCIe 3.0 ×4", 1'000'000, 2'000'000'000, true};
        cpu_ = {.roofs = {25e9, 200e9, 320e9, 160e9}, .one_thread = {12e9, 60e9, 90e9, 45e9}};
        gpu_ = {{110e9, 400e9, 2500e9, 80e9}, std::nullopt, {3.1e9, 3e9, 10e-6}, {2.4e9, 2.4e9, 15e-6}, 12e-6, 0.3};
    }
}

protocol::Greeting ModelledMachine::greeting() const {
    protocol::Greeting greeting;
    if (device_ == Device::cpu) {
        greeting.machine = {.cpu = machine_.cpu, .library_versions = {{"Eigen", "3.4.0"}}};
    } else if (hardware_ == Hardware::no_gpu) {
        return {.machine = {.no_gpu_reason = "There is no NVIDIA driver. Install one to measure a GPU."}};
    } else if (gpu_index_ != 0) {
        return {.machine = {.no_gpu_reason = "There is no GPU with that index.", .gpu_names = {machine_.gpu->name}}};
    } else {
        greeting.machine = {
            .gpu = machine_.gpu, .gpu_names = {machine_.gpu->name}, .library_versions = {{"CUDA", "13.0"}}};
    }
    for (const Shared<Operation>& operation : builtin_operations()) {
        const Problem batch{
            .operation = operation, .transpose = operation->transposes.front(), .batch = operation->batched ? 2 : 1};
        for (const protocol::Offer& offer : offers(batch)) {
            greeting.implementations[operation->id].push_back(offer.implementation->id);
            greeting.catalogue.add(offer.implementation);
        }
    }
    return greeting;
}

protocol::Offers ModelledMachine::offers(const Problem& problem) const {
    const bool gemm = problem.operation == "gemm";
    if (extra_) {
        return gemm ? protocol::Offers{{Shared<Implementation>({"extra", "Extra BLAS", "a library", Author::library}),
                                        true}}
                    : protocol::Offers{};
    }
    if (device_ == Device::cpu) {
        const bool eigen_threads = gemm || problem.operation == "lu" || problem.operation == "solve";
        return {{implementation_named("eigen"), eigen_threads || problem.batch > 1},
                {implementation_named("openblas"), true},
                {implementation_named("naive"), false}};
    }
    protocol::Offers offers{{implementation_named(is_factorisation(problem) ? "cusolver" : "cublas")}};
    if (gemm) {
        offers.insert(offers.end(), {{implementation_named("naive")}, {implementation_named("tiled")}});
    }
    if (problem.batch > 1) {
        offers.push_back({implementation_named("looped")});
    }
    return offers;
}

Ceilings ModelledMachine::ceilings() const {
    return device_ == Device::cpu ? Ceilings{.cpu = cpu_} : Ceilings{.gpu = gpu_};
}

/// Eigen wins the smallest sizes on one thread, and OpenBLAS the largest on all.
double ModelledMachine::cpu_seconds(const Case& to_measure) const {
    const Problem problem = to_measure.problem();
    const double threads = *to_measure.threads;
    const double roof = std::max(roof_seconds(problem, cpu_.one_thread) / threads, roof_seconds(problem, cpu_.roofs));
    const double waking = threads == 1 ? 0 : 2e-6 * threads;
    const double slowness = is_factorisation(problem) ? 3 : 1.1;
    if (extra_) {
        return waking + roof / 2;
    }
    if (to_measure.implementation == "openblas") {
        return 4e-7 + waking + slowness * roof;
    }
    return 5e-8 + waking + slowness * roof * (to_measure.implementation == "naive" ? 30 : 1.4);
}

Trace ModelledMachine::gpu_trace(const Case& to_measure) const {
    const Problem problem = to_measure.problem();
    const std::string& name = to_measure.implementation->id;
    const bool loops = name == "looped" || (problem.operation == "qr" && problem.batch > 1);
    const double steps = is_factorisation(problem) ? 2 + static_cast<double>(problem.rows) / 5 : 0.5;
    const double slowness = name == "naive" ? 50 : (name == "tiled" ? 5 : 1.1);
    const double kernel =
        slowness * roof_seconds(problem, gpu_.roofs) / (problem.precision == catalogue::tf32 ? 4 : 1) +
        gpu_.launch_seconds * steps * (loops ? static_cast<double>(problem.batch) : 1);
    const double waiting = gpu_.launch_seconds / 2;
    if (to_measure.transfer == Transfer::resident) {
        return {kernel + waiting, {{Phase::kernel, 0, kernel}}};
    }
    const Link& link = to_measure.transfer == Transfer::pageable ? gpu_.pageable : gpu_.pinned;
    const Work work = work_of(problem);
    const double up = link.latency_seconds + work.uploaded_bytes() / link.h2d_bytes_per_second;
    const double down = link.latency_seconds + work.output_bytes / link.d2h_bytes_per_second;
    const bool overlapped = to_measure.transfer == Transfer::overlapped;
    const double start = overlapped ? std::max(up / 8, up - kernel * 7 / 8) : up;
    const double end = start + kernel + down;
    return {end + waiting,
            {{Phase::h2d, 0, up}, {Phase::kernel, start, start + kernel}, {Phase::d2h, start + kernel, end}}};
}

Result ModelledMachine::measure(const Case& to_measure, double slowness) const {
    const double bytes = work_of(to_measure.problem()).memory_bytes();
    if (device_ == Device::gpu && bytes > static_cast<double>(machine_.gpu->memory_bytes)) {
        return {.measured = to_measure, .status = Status::skipped, .message = "It needs " + format_bytes(bytes) + "."};
    }
    Result result{.measured = to_measure, .routine = "scripted " + to_measure.implementation->id, .error = 1e-16};
    if (device_ == Device::gpu) {
        result.trace = gpu_trace(to_measure);
    }
    const double seconds = result.trace ? result.trace->wall_seconds : cpu_seconds(to_measure);
    std::mt19937_64 noise(std::hash<std::string>{}(protocol::encode_request(protocol::MeasureRequest{to_measure})));
    for (int sample = 0; sample < 9; ++sample) {
        result.sample_seconds.push_back(slowness * seconds * std::uniform_real_distribution(0.99, 1.01)(noise));
    }
    result.total_seconds = estimate_median(result.sample_seconds);
    result.first_call_seconds = 1.5 * seconds;
    if (to_measure.transfer == Transfer::resident && !is_factorisation(to_measure.problem())) {
        result.queued_seconds = result.trace->busy_seconds(Phase::kernel);
        result.graph_seconds = result.queued_seconds;
        result.returned_seconds = result.trace->overhead_seconds() / 2;
    }
    return result;
}

} // namespace breakeven::test
