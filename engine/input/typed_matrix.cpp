#include "engine/input/typed_matrix.h"

#include <filesystem>
#include <mutex>

#include "engine/input/typed_code.h"
#include "engine/input/typed_values.h"
#include "engine/model/text.h"
#include "engine/operations/matrix_market.h"
#include "engine/platform/folders.h"

namespace breakeven::input {
namespace {

/// The window parses its form at each key press, so the last file is remembered until it changes.
TypedMatrix matrix_in_file(const std::string& path) {
    static std::mutex mutex;
    static TypedMatrix last;
    static std::filesystem::file_time_type last_changed;
    const std::scoped_lock lock(mutex);
    std::error_code error;
    const auto changed = std::filesystem::last_write_time(platform::expanded(path), error);
    if (error || path != last.matrix.path || changed != last_changed) {
        const operations::SparseRows file = operations::read_matrix_market(path);
        last = {{Sparsity::file, path, file.cols, std::ssize(file.entry_cols)}, file.rows()};
        last_changed = changed;
    }
    return last;
}

} // namespace

TypedMatrix parse_matrix(std::string_view text) {
    constexpr Index usual_row_entries = 16;
    const std::string name = replaced(plain(text), " ", "");
    if (name == "stencil") {
        return {{.kind = Sparsity::stencil}};
    }
    if (name == "random" || name.starts_with("random:")) {
        return {{.kind = Sparsity::random,
                 .entries = name == "random" ? usual_row_entries : parse_count(name.substr(name.find(':') + 1))}};
    }
    const std::string path = parse_path(text);
    if (!contains(path, "/") && !contains(path, ".") && !std::filesystem::exists(path)) {
        refuse("{} is none of stencil, random, random:32 or a Matrix Market file.", in_quotes(trimmed(text)));
    }
    return matrix_in_file(path);
}

} // namespace breakeven::input
