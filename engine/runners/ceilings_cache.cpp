#include "engine/runners/ceilings_cache.h"

#include <fmt/core.h>

#include <fstream>

#include "engine/platform/version.h"
#include "engine/platform/write_file.h"
#include "engine/protocol/runner_messages.h"
#include "engine/recording/validation.h"

namespace breakeven::runners {

namespace fs = std::filesystem;

namespace {

/// Ceilings hold only for this hardware, these libraries' versions, and ours. Empty without a folder.
fs::path file_of_ceilings(const fs::path& folder, Device device, const Machine& machine) {
    constexpr const char* method = " 3"; // Change it with the way in which ceilings are measured.
    const std::size_t key = std::hash<std::string>{}(platform::version + std::string(method) +
                                                     protocol::encode_reply(protocol::Greeting{machine}));
    return folder.empty() ? folder : folder / fmt::format("ceilings-{}-{:016x}", name_of(device), key);
}

} // namespace

CeilingsCache::CeilingsCache(const fs::path& folder, Device device, const Machine& machine)
    : device_(device), file_(file_of_ceilings(folder, device, machine)) {}

std::optional<Ceilings> CeilingsCache::load() const {
    std::ifstream file(file_);
    if (!file) {
        return std::nullopt;
    }
    try {
        std::string line;
        std::getline(file, line);
        const auto ceilings = std::get<Ceilings>(protocol::decode_reply(line, {}));
        recording::require_valid(ceilings);

        const bool whole = device_ == Device::cpu ? ceilings.cpu.has_value() : ceilings.gpu.has_value();
        return whole && ceilings.sound() ? std::optional(ceilings) : std::nullopt;
    } catch (const std::exception&) {
        throw std::runtime_error(
            fmt::format("The cached ceilings in {} are damaged, and are not used.", file_.string()));
    }
}

void CeilingsCache::store(const Ceilings& ceilings) const try {
    if (ceilings.sound()) {
        fs::create_directories(file_.parent_path());
        platform::write_file(file_, protocol::encode_reply(ceilings) + '\n');
    }
} catch (const std::runtime_error&) {
    return; // They can be measured again.
}

} // namespace breakeven::runners
