#pragma once

#include <filesystem>
#include <string_view>

// These throw std::runtime_error, with a sentence that names the file and the cause.
namespace breakeven {

/// Makes `bytes` the whole content of the file. On any failure, an old file stays as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Adds `bytes` to an existing file.
void append_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws what write_file() would for this path, short of a full disk, and changes nothing.
void require_writable(const std::filesystem::path& path);

} // namespace breakeven
