#pragma once

#include <ostream>

#include "engine/catalogue/scalar_types.h"
#include "engine/operations/operation.h"
#include "engine/protocol/events.h"

namespace breakeven {

inline Shared<Operation> operation_named(std::string_view id) {
    return operations::builtin_catalogue().operation(id);
}

inline Shared<Implementation> implementation_named(std::string_view id) {
    return operations::builtin_catalogue().implementation(id);
}

inline const std::vector<Shared<Operation>>& builtin_operations() {
    return operations::builtin_catalogue().operations.rows;
}

/// Of a machine whose runners have the usual libraries for every operation.
inline protocol::Survey usual_survey(const Machine& machine, const Ceilings& ceilings = {}) {
    protocol::Survey survey{.machine = machine, .ceilings = ceilings, .catalogue = operations::builtin_catalogue()};
    for (const Shared<Operation>& operation : builtin_operations()) {
        survey.cpu_implementations[operation->id] = {"eigen", "openblas", "naive"};
        survey.gpu_implementations[operation->id] = {"cublas", "looped"};
    }
    return survey;
}

template <class Description>
std::ostream& operator<<(std::ostream& stream, const Shared<Description>& described) {
    return stream << described->id;
}

} // namespace breakeven
