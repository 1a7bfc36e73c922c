#pragma once

#include <cstddef>
#include <string>

#include "engine/lessons/answer.h"

// A step for a terminal. Both end in a line end.
namespace breakeven {

/// Its number, title, question and guesses.
std::string question_text(const Lesson& lesson, std::size_t step);

/// The right guess, the bars or a table in place of the view, and the words.
std::string answer_text(const Lesson& lesson, std::size_t step, const Recording& recording);

} // namespace breakeven
