#include "app/cli/output.h"
#include "app/cli/session.h"
#include "engine/report/machine_report.h"

namespace breakeven::cli {

Exit execute(const MachineCommand& command) {
    const int gpu_index = input::parse_gpu_index(command.gpu);
    Session session;
    const Exit ending = session.survey(
        gpu_index, command.fresh_ceilings ? protocol::CeilingsPolicy::again : protocol::CeilingsPolicy::cached,
        command.via);
    if (ending == Exit::done) {
        const protocol::Survey& survey = session.surveyed();
        print(command.json ? report::machine_json(survey.machine, survey.ceilings)
                           : report::to_text(report::machine_sections(survey.machine, survey.ceilings)));
    }
    return ending;
}

} // namespace breakeven::cli
