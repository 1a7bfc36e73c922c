#pragma once

#include "app/lessons/canvas.h"
#include "app/lessons/slide.h"

namespace breakeven::slides {

/// Slides are laid out at this size, and scaled to any other.
inline constexpr QSize slide_size{1280, 720};

/// The measurement grows in as `shown` goes from 0 to 1, and only then is the right guess named.
Legibility paint_slide(QPainter& painter, const Slide& slide, const charts::Colours& colours, double shown = 1);

} // namespace breakeven::slides
