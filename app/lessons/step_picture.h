#pragma once

#include "app/lessons/canvas.h"
#include "app/lessons/slide.h"

namespace breakeven::slides {

/// The step's bars, chart or table under its caption, in large type. It grows in as `shown` goes from 0 to 1.
void paint_step_picture(Canvas& canvas, const Slide& slide, const QRectF& area, double shown = 1);

/// The most height that the slide's bars can use.
double bars_height(const lessons::Answer& answer);

} // namespace breakeven::slides
