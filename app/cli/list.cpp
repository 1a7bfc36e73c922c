#include <fmt/core.h>

#include <algorithm>

#include "app/cli/output.h"
#include "app/cli/session.h"
#include "engine/input/typed_values.h"
#include "engine/model/text.h"
#include "engine/operations/operation.h"
#include "engine/report/labels.h"
#include "engine/report/table.h"

namespace breakeven::cli {
namespace {

report::Section section_of(const Operation& operation, const protocol::Survey& survey) {
    const std::string& id = operation.id;
    report::Section section{
        fmt::format("{}: {}, {}", id, operation.title, operation.formula),
        {{"shape", fmt::format("{}{}; by default {} with n in {}", joined(operation.dimensions, " x "),
                               operation.batched ? ", alone or in a batch" : "", to_string(operation.default_shape),
                               input::typed_sizes(operation.default_sizes))},
         {"inputs", joined(operation.inputs, ", ")},
         {"precision", joined(names_in(operation.precisions), ", ")},
         {"transpose", joined(names_in(operation.transposes), ", ")}}};
    for (const Device device : {Device::cpu, Device::gpu}) {
        const auto& table = survey.implementations_on(device);
        if (const auto row = table.find(id); row != table.end()) {
            section.rows.push_back({std::string(name_of(device)), joined(row->second, ", ")});
        }
    }
    std::erase_if(section.rows, [](const report::Row& row) { return row.value.empty(); });
    return section;
}

} // namespace

Exit execute(const ListCommand& /*command*/) {
    Session session;
    const Exit ending = session.survey(0, protocol::CeilingsPolicy::ignored);
    if (ending == Exit::interrupted) {
        return ending;
    }
    catalogue::Catalogue catalogue = operations::builtin_catalogue();
    catalogue.add(session.surveyed().catalogue);
    std::vector<report::Section> sections;
    sections.reserve(catalogue.operations.rows.size());
    for (const Shared<Operation>& operation : catalogue.operations.rows) {
        sections.push_back(section_of(*operation, session.surveyed()));
    }
    sections.push_back({"Implementations"});
    for (const Shared<Implementation>& row : catalogue.implementations.rows) {
        sections.back().rows.push_back({row->id, row->description + (row->teaching ? " (for teaching)" : "")});
    }
    sections.push_back({"Transfer modes"});
    for (const std::string_view name : names_of<Transfer>) {
        sections.back().rows.push_back(
            {std::string(name), std::string(report::description_of(*from_name<Transfer>(name)))});
    }
    print(report::to_text(sections));
    if (const Machine& machine = session.surveyed().machine; ending == Exit::done && !machine.gpu) {
        say("The GPU's implementations are not listed. " + machine.no_gpu_reason);
    }
    return ending;
}

} // namespace breakeven::cli
