#pragma once

#include <string>

#include "engine/model/machine.h"
#include "kernels/cuda/prepared_case.h"

namespace breakeven::cuda {

/// One line on what is missing and what to do; empty if the GPU at `index` can be used.
std::string why_no_gpu(int index);

/// The GPU and the libraries that this runner uses.
Machine describe_card(const DeviceResources& resources);

} // namespace breakeven::cuda
