#pragma once

#include <string>

#include "app/lessons/slide.h"

namespace breakeven::slides {

/// One HTML page that needs no other file: the questions to tick, then on a new sheet the answers with their pictures.
std::string handout_of(const lessons::Lesson& lesson, const Measurements& measurements);

} // namespace breakeven::slides
