#pragma once

#include <string_view>

namespace breakeven::window {

inline constexpr std::string_view small_lesson = R"(Lesson: A <b>small</b> one
About: Two questions & no more.

Run: sweep
  Operation: gemm
  Size: 32, 128, 1024

Step: Who wins
  Question: Who wins at the largest size?
  Guess if time(sweep pageable) beats time(sweep cpu): The GPU
  Guess otherwise: <i>Not</i> the GPU
  Bar: CPU = time(sweep cpu)
  Bar: GPU = time(sweep pageable)
  Say: The CPU takes {time(sweep cpu)}. </p><script>

Step: The curves
  Question: Where do they cross?
  View: time of sweep
  Say: The GPU takes {time(sweep pageable)}.
)";

} // namespace breakeven::window
