#pragma once

#include <vector>

#include "engine/operations/operation.h"

// The rows of the table of operations, one function for each file.
namespace breakeven {

std::vector<Operation> vector_operations();
std::vector<Operation> product_operations();
std::vector<Operation> triangular_operations();
std::vector<Operation> orthogonal_operations();
std::vector<Operation> distance_operations();

} // namespace breakeven
