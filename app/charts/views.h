#pragma once

#include "app/charts/scene.h"

namespace breakeven {

enum class View { time, speedup, throughput, roofline, reuse, compare, table, breakdown, scoreboard };
template <>
inline constexpr auto names_of<View> = std::to_array<std::string_view>(
    {"time", "speedup", "throughput", "roofline", "reuse", "compare", "table", "breakdown", "scoreboard"});

std::string title_of(View view);

/// These need a scene with a track.
Figure figure_of(const Scene& scene, View view);
/// With the title, the machine and the origin that an export needs.
Figure captioned(Figure figure, const Scene& scene, View view);

} // namespace breakeven
