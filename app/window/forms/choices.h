#pragma once

#include <string>
#include <vector>

#include "app/window/widgets/builders.h"
#include "app/window/widgets/chips.h"
#include "engine/operations/operation.h"
#include "engine/protocol/events.h"

// What the forms offer for an operation, read from the tables.

namespace breakeven::window {

/// Fills the box with every operation; an item's data is its id.
void offer_operations(QComboBox* box);
const Shared<Operation>& chosen_operation(const QComboBox& box);

/// "Tall: 16n × n". The first is the operation's default.
std::vector<std::string> shape_presets(const Operation& operation);
/// The shape in a preset, or free text as it is.
std::string shape_in(const std::string& text);
/// The preset for a typed shape, if it has one, or else the text.
std::string preset_for(const Operation& operation, const std::string& shape);
/// "rows × cols × inner"
std::string dimensions_of(const Operation& operation);

std::vector<Chip> precision_chips(const Operation& operation);
std::vector<Chip> transpose_chips(const Operation& operation, bool with_conjugates = true);
std::vector<Chip> transfer_chips();
std::vector<Chip> input_chips(const Operation& operation);
std::vector<Chip> implementation_chips(const Operation& operation, const protocol::Survey& survey);

} // namespace breakeven::window
