#include "engine/runners/ceilings_cache.h"

#include <fmt/core.h>

#include <fstream>

#include "engine/protocol/runner_messages.h"
#include "engine/recording/validation.h"
#include "engine/runners/cache_files.h"

namespace breakeven::runners {

namespace fs = std::filesystem;

/// Change it with the way in which ceilings are measured.
constexpr const char* ceilings_method = "3";

CeilingsCache::CeilingsCache(const fs::path& folder, Device device, const Machine& machine)
    : device_(device),
      file_(cache_file(folder, fmt::format("ceilings-{}", name_of(device)), machine, ceilings_method)) {}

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

void CeilingsCache::store(const Ceilings& ceilings) const {
    if (ceilings.sound()) {
        write_cache_file(file_, protocol::encode_reply(ceilings) + '\n');
    }
}

} // namespace breakeven::runners
