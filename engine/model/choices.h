#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace breakeven {

/// tf32 stores f32 and multiplies with a 10-bit mantissa. Only the GPU has it.
enum class Precision { f32, f64, tf32 };

/// `none` for an operation without the choice; one letter for each matrix otherwise.
enum class Transpose { none, n, t, nn, nt, tn, tt };

enum class Device { cpu, gpu };

/// Where a GPU case's data starts and ends, and how it travels.
enum class Transfer { pageable, pinned, staged, overlapped, resident };

enum class Status { ok, skipped, wrong, failed, crashed };

/// The names used in files and on the command line, in the order of the enumerators.
template <class Choice>
inline constexpr std::array<std::string_view, 0> names_of{};

template <>
inline constexpr auto names_of<Precision> = std::to_array<std::string_view>({"f32", "f64", "tf32"});
template <>
inline constexpr auto names_of<Transpose> = std::to_array<std::string_view>({"", "N", "T", "NN", "NT", "TN", "TT"});
template <>
inline constexpr auto names_of<Device> = std::to_array<std::string_view>({"cpu", "gpu"});

/// As it is written in a sentence or a cell.
constexpr std::string_view label_of(Device device) {
    return device == Device::cpu ? "CPU" : "GPU";
}
template <>
inline constexpr auto names_of<Transfer> =
    std::to_array<std::string_view>({"pageable", "pinned", "staged", "overlapped", "resident"});
template <>
inline constexpr auto names_of<Status> =
    std::to_array<std::string_view>({"ok", "skipped", "wrong", "failed", "crashed"});

template <class Choice>
concept Named = !names_of<Choice>.empty();

template <Named Choice>
constexpr std::string_view name_of(Choice choice) {
    return names_of<Choice>.at(static_cast<std::size_t>(choice));
}

template <Named Choice>
constexpr std::optional<Choice> from_name(std::string_view name) {
    for (std::size_t index = 0; index < names_of<Choice>.size(); ++index) {
        if (names_of<Choice>[index] == name) {
            return static_cast<Choice>(index);
        }
    }
    return std::nullopt;
}

constexpr bool transposes_a(Transpose transpose) {
    return transpose == Transpose::t || transpose == Transpose::tn || transpose == Transpose::tt;
}

constexpr bool transposes_b(Transpose transpose) {
    return transpose == Transpose::nt || transpose == Transpose::tt;
}

/// The precision of the CPU results that a GPU precision is compared with.
constexpr Precision cpu_precision(Precision precision) {
    return precision == Precision::tf32 ? Precision::f32 : precision;
}

} // namespace breakeven
