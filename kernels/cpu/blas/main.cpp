// The runner for one BLAS or LAPACK of the user's. It links no other, whose routines would stand in for that one's.
#include <fmt/core.h>

#include "engine/measure/serve.h"
#include "engine/operations/operation.h"
#include "kernels/cpu/common/backend.h"

namespace breakeven::cpu {
namespace {

std::unique_ptr<measure::Backend> load_backend(const std::string& name, const std::string& path) try {
    BlasLibrary library{platform::SharedLibrary(path)};
    Implementation implementation = *operations::builtin_catalogue().implementation(name);
    implementation.author = Author::library;
    if (implementation.description.empty()) {
        implementation.description = "a BLAS or LAPACK given with --blas";
    }
    Machine machine{.library_versions = {{implementation.label, library.version()}}};
    return make_backend(std::move(machine), std::move(library), Shared(std::move(implementation)));
} catch (const std::runtime_error& cause) {
    throw measure::Skip(fmt::format("{} is left out: {}.", name, cause.what()));
}

} // namespace
} // namespace breakeven::cpu

/// The arguments are the implementation's id and the library's path.
int main(int argc, char** argv) {
    return argc != 3 ? 2 : breakeven::measure::serve([&] { return breakeven::cpu::load_backend(argv[1], argv[2]); });
}
