#pragma once

#include <string>
#include <vector>

namespace breakeven {

/// Plain text, not yet escaped for any format.
struct Row {
    std::string label;
    std::string value;
};

struct Section {
    std::string title;
    std::vector<Row> rows;
};

struct Table {
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;
};

/// In aligned columns, safe for a terminal.
std::string to_text(const Table& table);
std::string to_text(const std::vector<Section>& sections);

} // namespace breakeven
