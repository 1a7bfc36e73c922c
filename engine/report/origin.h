#pragma once

#include "engine/model/choices.h"

namespace breakeven {

/// Where a figure comes from. Everything shown or exported says which.
enum class RunOrigin { live, recorded, modelled };
template <>
inline constexpr auto names_of<RunOrigin> = std::to_array<std::string_view>({"live", "recorded", "modelled"});

} // namespace breakeven
