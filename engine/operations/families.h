#pragma once

#include <vector>

#include "engine/operations/operation.h"

// The rows of the table of operations, one function for each file.
namespace breakeven::operations {

std::vector<Definition> vector_operations();
std::vector<Definition> product_operations();
std::vector<Definition> triangular_operations();
std::vector<Definition> orthogonal_operations();
std::vector<Definition> distance_operations();

} // namespace breakeven::operations
