#pragma once

namespace breakeven::window {

/// Gives the whole application its palette, font and style sheet.
void apply_theme(bool dark);

} // namespace breakeven::window
