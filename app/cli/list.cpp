#include <fmt/core.h>

#include <algorithm>

#include "app/cli/output.h"
#include "app/cli/session.h"
#include "engine/catalogue/implementations.h"
#include "engine/input/typed_values.h"
#include "engine/model/text.h"
#include "engine/operations/operation.h"
#include "engine/report/labels.h"
#include "engine/report/table.h"

namespace breakeven::cli {
namespace {

template <class Choice>
std::string names_in(const std::vector<Choice>& choices) {
    std::vector<std::string_view> names(choices.size());
    std::ranges::transform(choices, names.begin(), name_of<Choice>);
    return joined(names, ", ");
}

Section section_of(const Operation& operation, const Survey& survey) {
    const std::string id(operation.id);
    Section section{fmt::format("{}: {}, {}", id, operation.title, operation.formula),
                    {{"shape", fmt::format("{}{}; by default {} with n in {}", joined(operation.dimensions, " x "),
                                           operation.batched ? ", alone or in a batch" : "",
                                           to_string(operation.default_shape), typed_sizes(operation.default_sizes))},
                     {"precision", names_in(operation.precisions)},
                     {"transpose", names_in(operation.transposes)}}};
    for (const Device device : {Device::cpu, Device::gpu}) {
        const auto& table = device == Device::cpu ? survey.cpu_implementations : survey.gpu_implementations;
        if (const auto row = table.find(id); row != table.end()) {
            section.rows.push_back({std::string(name_of(device)), joined(row->second, ", ")});
        }
    }
    std::erase_if(section.rows, [](const Row& row) { return row.value.empty(); });
    return section;
}

} // namespace

Exit execute(const ListCommand& /*command*/) {
    Session session;
    const Exit ending = session.survey(0, CeilingsPolicy::ignored);
    if (ending == Exit::interrupted) {
        return ending;
    }
    std::vector<Section> sections;
    for (const Operation& operation : operations()) {
        sections.push_back(section_of(operation, session.surveyed()));
    }
    sections.push_back({"Implementations"});
    for (const ImplementationName& name : implementation_names) {
        sections.back().rows.push_back(
            {std::string(name.id), fmt::format("{}{}", name.description, name.teaching ? " (for teaching)" : "")});
    }
    sections.push_back({"Transfer modes"});
    for (const std::string_view name : names_of<Transfer>) {
        sections.back().rows.push_back({std::string(name), std::string(description_of(*from_name<Transfer>(name)))});
    }
    print(to_text(sections));
    if (const Machine& machine = session.surveyed().machine; ending == Exit::done && !machine.gpu) {
        say("The GPU's implementations are not listed. " + machine.no_gpu_reason);
    }
    return ending;
}

} // namespace breakeven::cli
