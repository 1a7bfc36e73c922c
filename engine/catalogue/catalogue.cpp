#include "engine/catalogue/catalogue.h"

#include "engine/model/text.h"

namespace breakeven::catalogue {

void Catalogue::add(const Precision& precision) {
    scalar_types.add(stored_type(precision));
    scalar_types.add(accumulator_type(precision));
    scalar_types.add(precision);
}

void Catalogue::add(const Shared<Operation>& operation) {
    std::ranges::for_each(operation->precisions, [this](const Precision& precision) { add(precision); });
    operations.add(operation);
}

void Catalogue::add(const Catalogue& other) {
    const auto add_one = [this](const auto& row) { add(row); };
    std::ranges::for_each(other.scalar_types.rows, add_one);
    std::ranges::for_each(other.operations.rows, add_one);
    std::ranges::for_each(other.implementations.rows, add_one);
}

Precision Catalogue::scalar_type(std::string_view id) const {
    if (const Precision* found = scalar_types.find(id)) {
        return *found;
    }
    refuse("There is no precision {}.", in_quotes(id));
}

Shared<Operation> Catalogue::operation(std::string_view id) const {
    if (const Shared<Operation>* found = operations.find(id)) {
        return *found;
    }
    refuse("There is no operation {}.", in_quotes(id));
}

Shared<Implementation> Catalogue::implementation(std::string_view id) const {
    const Shared<Implementation>* found = implementations.find(id);
    return found != nullptr ? *found : Shared<Implementation>({.id = std::string(id), .label = std::string(id)});
}

} // namespace breakeven::catalogue
