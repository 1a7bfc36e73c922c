#pragma once

#include <string>
#include <vector>

#include "engine/lessons/lesson.h"
#include "engine/recording/recording.h"

namespace breakeven::lessons {

struct LessonPlan {
    Plan plan;
    /// A sentence for each run that was made smaller.
    std::vector<std::string> notes;
};

/// One study for each run, halved until it fits the machine's memory and its card's.
LessonPlan plan_of(const Lesson& lesson, const Machine& machine);

/// The run's study as the recording has it: at full size, or as plan_of() shrank it.
Study study_in(const recording::Recording& recording, const LessonRun& run);

/// Says that the run was made smaller. Empty if `measured` is its own study.
std::string shrinking_note(const LessonRun& run, const Study& measured);

} // namespace breakeven::lessons
