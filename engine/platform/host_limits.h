#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/model/problem.h"

// What the kernel and this process's cgroups, of either version, allow. Tests pass a root of their own.
namespace breakeven {

/// Whole CPUs, rounded down: with one thread more, all of them are throttled in turn.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// What to tell the user if the quota leaves some of that many cores unused.
std::optional<std::string> quota_warning(int cores, const std::filesystem::path& root = "/");

/// What can be allocated without swapping or being killed.
Index available_memory_bytes(const std::filesystem::path& root = "/");

Index total_memory_bytes(const std::filesystem::path& root = "/");

} // namespace breakeven
