#include "engine/report/table.h"

#include <algorithm>

#include "engine/report/escape.h"

namespace breakeven {
namespace {

/// One long cell, such as a message, must not push every other row off the screen.
constexpr std::size_t widest_column = 72;

std::size_t width_of(const std::string& text) {
    const auto starts_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; };
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string aligned(std::vector<std::vector<std::string>> lines, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (auto& line : lines) {
        widths.resize(std::max(widths.size(), line.size()));
        for (std::size_t column = 0; column < line.size(); ++column) {
            line[column] = for_terminal(line[column]);
            widths[column] = std::max(widths[column], std::min(width_of(line[column]), widest_column));
        }
    }
    std::string text;
    for (const auto& line : lines) {
        std::string padded(indent);
        for (std::size_t column = 0; column < line.size(); ++column) {
            padded += line[column];
            padded.append(2 + widths[column] - std::min(widths[column], width_of(line[column])), ' ');
        }
        text += padded.substr(0, padded.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

} // namespace

std::string to_text(const Table& table) {
    std::vector<std::vector<std::string>> lines{table.header};
    lines.insert(lines.end(), table.rows.begin(), table.rows.end());
    return aligned(std::move(lines), "");
}

std::string to_text(const std::vector<Section>& sections) {
    std::string text;
    for (const Section& section : sections) {
        std::vector<std::vector<std::string>> lines;
        lines.reserve(section.rows.size());
        for (const Row& row : section.rows) {
            lines.push_back({row.label, row.value});
        }
        text += (text.empty() ? "" : "\n") + for_terminal(section.title) + '\n' + aligned(std::move(lines), "  ");
    }
    return text;
}

} // namespace breakeven
