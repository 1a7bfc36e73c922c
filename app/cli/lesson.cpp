#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "engine/lessons/shipped.h"

namespace breakeven::cli {

Exit execute(const LessonCommand& /*command*/) {
    for (const LessonSource& source : shipped_lessons()) {
        print(source.name + '\n');
    }
    return Exit::done;
}

} // namespace breakeven::cli
