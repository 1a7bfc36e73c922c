#pragma once

#include <filesystem>
#include <string_view>

namespace breakeven {

/// False, with errno set, if not every byte was written.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

// The rest throw std::runtime_error, with a sentence that names the file and the cause.

/// Makes `bytes` the whole content of the file. On any failure, an old file stays as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Adds `bytes` to an existing file.
void append_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws what write_file() would for this path, short of a full disk, and changes nothing.
void require_writable(const std::filesystem::path& path);

} // namespace breakeven
