#pragma once

#include <memory>

#include "engine/measure/backend.h"

namespace breakeven::cpu {

std::unique_ptr<measure::Backend> make_backend();

} // namespace breakeven::cpu
