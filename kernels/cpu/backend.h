#pragma once

#include <memory>

#include "engine/measure/backend.h"

namespace breakeven::cpu {

std::unique_ptr<Backend> make_backend();

} // namespace breakeven::cpu
