#include "tests/soak/usage.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <string>

namespace breakeven::soak {
namespace {

namespace fs = std::filesystem;

/// 0 if the process has gone.
double status_of(const fs::path& process, const std::string& key) {
    std::ifstream status(process / "status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(key)) {
            return std::stod(line.substr(key.size()));
        }
    }
    return 0;
}

double resident_bytes(const fs::path& process) {
    return 1024 * status_of(process, "VmRSS:");
}

bool is_child(const fs::path& process) {
    return status_of(process, "PPid:") == getpid();
}

/// Of the whole card, since in a container the driver names no processes. Nothing else may use it meanwhile.
std::optional<double> device_bytes() {
    std::FILE* output = popen("nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits 2>&1", "r");
    if (output == nullptr) {
        return std::nullopt;
    }
    std::optional<double> bytes;
    for (double mebibytes = 0; std::fscanf(output, "%lf", &mebibytes) == 1;) {
        bytes = bytes.value_or(0) + mebibytes * 0x1p20;
    }
    pclose(output);
    return bytes;
}

} // namespace

Usage read_usage() {
    Usage usage{.own_bytes = resident_bytes("/proc/self"),
                .device_bytes = device_bytes(),
                .descriptors = static_cast<double>(std::distance(fs::directory_iterator("/proc/self/fd"), {})),
                .threads = status_of("/proc/self", "Threads:")};
    for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
        if (is_child(process)) {
            usage.runner_bytes += resident_bytes(process);
            ++usage.children;
        }
    }
    return usage;
}

bool report_growth(const std::vector<Usage>& readings) {
    const std::span settled = std::span(readings).subspan(1);
    const std::size_t third = settled.size() / 3;
    bool flat = true;
    const auto judge = [&](const char* name, double scale, double allowed, const auto& figure) {
        const auto of = [&](const Usage& usage) { return std::invoke(figure, usage) / scale; };
        const double before = of(std::ranges::max(settled.first(third), {}, of));
        const double after = of(std::ranges::min(settled.last(third), {}, of));
        fmt::print("  {:<12} {:8.1f} to {:8.1f}  {} (may grow by {})\n", name, before, after,
                   after - before <= allowed ? "flat" : "GROWS", allowed);
        flat = flat && after - before <= allowed;
    };
    judge("own MB", 1e6, 2, &Usage::own_bytes);
    judge("runners' MB", 1e6, 20, &Usage::runner_bytes);
    if (readings.front().device_bytes) {
        judge("device MB", 1e6, 20, [](const Usage& usage) { return usage.device_bytes.value_or(0); });
    }
    judge("descriptors", 1, 0, &Usage::descriptors);
    judge("threads", 1, 0, &Usage::threads);
    judge("children", 1, 0, &Usage::children);
    return flat;
}

} // namespace breakeven::soak
