#pragma once

#include <filesystem>
#include <string>

namespace breakeven::test {

/// A new folder, removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

/// Empty for a missing file.
std::string contents_of(const std::filesystem::path& file);

} // namespace breakeven::test
