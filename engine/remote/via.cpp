#include "engine/remote/via.h"

#include <wordexp.h>

#include "engine/model/text.h"

namespace breakeven {
namespace {

constexpr const char* far_program = "breakeven-cli";

std::vector<std::string> split_as_a_shell(const std::string& command) {
    wordexp_t expanded{};
    const int error = wordexp(command.c_str(), &expanded, WRDE_NOCMD);
    if (error == WRDE_BADCHAR || error == WRDE_CMDSUB) {
        refuse("Give one command and its arguments, like ssh lab-gpu. Put any of | & ; < > ( ) ` in single quotes.");
    }
    if (error != 0) {
        refuse("A quotation mark or a bracket is not closed.");
    }
    std::vector<std::string> words(expanded.we_wordv, expanded.we_wordv + expanded.we_wordc);
    wordfree(&expanded);
    if (words.empty()) {
        refuse("{} gives no command.", in_quotes(command));
    }
    return words;
}

} // namespace

bool Via::is_here() const {
    return trimmed(command).empty();
}

std::vector<std::string> Via::words() const {
    std::vector<std::string> words = split_as_a_shell(std::string(trimmed(command)));
    // The last word may be a whole line for the far shell: 'module load cuda; breakeven-cli'.
    const std::string last = " " + words.back();
    if (last.substr(last.find_last_of(" /;&") + 1) != far_program) {
        words.emplace_back(far_program);
    }
    words.emplace_back("serve");
    return words;
}

void require_valid(const Via& via) {
    if (!via.is_here()) {
        static_cast<void>(via.words());
    }
}

} // namespace breakeven
