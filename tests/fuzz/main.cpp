// libFuzzer's entry point. BREAKEVEN_FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/targets.h"

namespace breakeven::fuzz {
namespace {

const Target& chosen_target() {
    const char* name = std::getenv("BREAKEVEN_FUZZ_TARGET");
    const auto* found = std::ranges::find(targets, name == nullptr ? "" : name, &Target::name);
    if (found == targets.end()) {
        throw std::invalid_argument("There is no such target. Start this with tests/fuzz/run.sh.");
    }
    return *found;
}

} // namespace
} // namespace breakeven::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
    static const breakeven::fuzz::Target& target = breakeven::fuzz::chosen_target();
    target.attempt({reinterpret_cast<const char*>(bytes), count});
    return 0;
}
