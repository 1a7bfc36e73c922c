#include "engine/recording/typed_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>
#include <stdexcept>

#include "engine/recording/limits.h"
#include "engine/recording/typed_text.h"

namespace breakeven {
namespace {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<const Arguments&...> message, const Arguments&... arguments) {
    throw std::invalid_argument(fmt::format(message, arguments...));
}

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

struct Quantity {
    double number = 0;
    std::string unit; ///< All that follows the number.
};

/// A number too large or too small for a double comes back as infinity, for the caller's limit to refuse.
std::optional<Quantity> quantity_of(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error == std::errc::invalid_argument || !std::isfinite(number)) {
        return std::nullopt;
    }
    return Quantity{error == std::errc{} ? number : HUGE_VAL, std::string(trimmed({end, text.end()}))};
}

struct Unit {
    std::string_view names; ///< Each between spaces.
    double times = 1;
    double over = 1; ///< Dividing by 1000 rounds as the literal would; multiplying by 0.001 does not.
};

std::optional<double> value_of(const Quantity& quantity, std::span<const Unit> units) {
    for (const Unit& unit : units) {
        if (!contains(quantity.unit, " ") && contains(unit.names, " " + quantity.unit + " ")) {
            return quantity.number * unit.times / unit.over;
        }
    }
    return std::nullopt;
}

/// Whether the text ends as 1.000 and 12,500 do, which are thousands to some and fractions to others.
bool may_be_thousands(std::string_view text, char mark) {
    const auto at = text.find(mark);
    return at != std::string_view::npos && at >= 1 && at <= 3 && text.front() != '0' &&
           std::min(text.find_first_not_of("0123456789", at + 1), text.size()) == at + 4;
}

/// One figure stands alone here, so a comma can be a decimal mark.
double parse_measure(std::string_view typed, std::span<const Unit> units, std::string_view examples) {
    const std::string text = plain(typed);
    if (may_be_thousands(text, ',')) {
        refuse("The comma in {} could mark thousands or decimals. Leave it out, or use a point.", in_quotes(text));
    }
    const auto quantity = quantity_of(replaced(text, ",", "."));
    const auto value = quantity ? value_of(*quantity, units) : std::nullopt;
    if (!value) {
        refuse("{} {}. Write it like {}.", in_quotes(trimmed(typed)),
               quantity && quantity->unit.empty() ? "has no unit" : "is not understood", examples);
    }
    if (*value != 0 && !(*value >= 1e-15 && *value <= 1e18)) {
        refuse("{} is {}.", in_quotes(text), *value < 0 ? "negative" : "out of range");
    }
    return *value;
}

double positive(double value) {
    if (value == 0) {
        refuse("It must be more than zero.");
    }
    return value;
}

std::optional<double> count_value(const Quantity& quantity) {
    static constexpr Unit multiples[] = {{"  "},           {" k ", 1e3},     {" m ", 1e6},     {" g ", 1e9},
                                         {" ki ", 0x1p10}, {" mi ", 0x1p20}, {" gi ", 0x1p30}, {" ti ", 0x1p40}};
    if (!quantity.unit.starts_with('^')) {
        return value_of(quantity, multiples);
    }
    const auto exponent = quantity_of(trimmed(quantity.unit.substr(1)));
    if (!exponent || !exponent->unit.empty()) {
        return std::nullopt;
    }
    return std::copysign(std::pow(std::abs(quantity.number), exponent->number), quantity.number);
}

[[noreturn]] void refuse_count(const std::string& text, const std::string& unit) {
    if (unit.starts_with(',')) {
        refuse("A comma does not belong in {}. Write a large number like 1000000, 1e6 or 1M.", in_quotes(text));
    }
    if (!unit.empty() && is_digit(unit.front())) {
        refuse("{} could be one number or several. Leave out the space, or put a comma there.", in_quotes(text));
    }
    if (unit.size() <= 3 && unit.ends_with('b')) {
        refuse("{} is in bytes, but a size counts elements. Write it like 4096, 4k or 4Mi.", in_quotes(text));
    }
    refuse("{} is not a number. Write it like 4096, 4k, 4Ki, 1e6 or 2^20.", in_quotes(text));
}

Index parse_size(std::string_view text) {
    if (contains(text, "x")) {
        refuse("{} is a shape. Give it as the shape, or give the size as one number.", in_quotes(text));
    }
    const Index size = parse_count(text);
    if (size == 0) {
        refuse("A size is at least 1.");
    }
    return size;
}

/// With ".." for each other way to write a range.
std::string with_range_marks(const std::string& item) {
    std::string text = replaced(replaced(replaced(item, "...", ".."), "to", ".."), ":", "..");
    const auto dash = text.find('-', 1);
    if (!contains(text, "..") && dash != std::string::npos && text[dash - 1] != 'e' && text[dash - 1] != '^') {
        text.replace(dash, 1, "..");
    }
    return text;
}

SizeRange parse_range(const std::string& text) {
    const std::vector<std::string> ends = split(replaced(text, "..", ","), ',');
    if (ends.size() != 2 || ends[0].empty() || ends[1].empty()) {
        refuse("A range has two ends, like 16..4096.");
    }
    const SizeRange range{parse_size(ends[0]), parse_size(ends[1])};
    if (range.first > range.last) {
        refuse("The range is reversed. Write {}..{}.", range.last, range.first);
    }
    return range;
}

std::string typed_size(Index size) {
    constexpr Index mebi = Index{1} << 20;
    return size % mebi == 0 ? fmt::format("{}Mi", size / mebi) : std::to_string(size);
}

} // namespace

Index parse_count(std::string_view typed) {
    const std::string text = plain(typed);
    if (text.empty()) {
        refuse("A number is missing.");
    }
    const auto quantity = quantity_of(replaced(replaced(replaced(text, "**", "^"), "_", ""), "'", ""));
    if (quantity && (quantity->unit.empty() || quantity->unit.starts_with('.')) && !contains(text, "e") &&
        may_be_thousands(text, '.')) {
        refuse("The point in {} could mark thousands or decimals. Leave it out.", in_quotes(text));
    }
    const auto value = quantity ? count_value(*quantity) : std::nullopt;
    if (!value) {
        refuse_count(text, quantity ? quantity->unit : "");
    }
    if (*value < 0) {
        refuse("{} is negative.", in_quotes(text));
    }
    if (!(*value <= static_cast<double>(limits::dimension))) {
        refuse("{} is above the limit of 2^40.", in_quotes(text));
    }
    const double whole = std::round(*value);
    if (std::abs(*value - whole) > whole * 1e-15) { // 4.1k is not exactly 4100 in binary.
        refuse("{} is not a whole number.", in_quotes(text));
    }
    return static_cast<Index>(whole);
}

std::vector<std::string> number_items_of(std::string_view text) {
    std::vector<std::string> items = items_of(text);
    for (std::size_t index = 1; index < items.size(); ++index) {
        if (items[index].size() > 1 && items[index][0] == '0' && is_digit(items[index][1])) {
            refuse("A comma separates values, so {} is not one number. Leave out its commas, as in 1000000 or 1e6.",
                   in_quotes(trimmed(text)));
        }
    }
    return items;
}

Sizes parse_sizes(std::string_view text) {
    const std::vector<std::string> items = number_items_of(text);
    if (items.empty()) {
        refuse("Give a range, like 16..4096, or a list, like 320,500.");
    }
    std::vector<Index> sizes;
    for (const std::string& item : items) {
        const std::string marked = with_range_marks(item);
        if (!contains(marked, "..")) {
            sizes.push_back(parse_size(item));
        } else if (items.size() == 1) {
            return parse_range(marked);
        } else {
            refuse("Give either one range or a list. A comma always separates, so it cannot be part of a range.");
        }
    }
    std::ranges::sort(sizes);
    sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
    return sizes;
}

Extent parse_extent(std::string_view typed) {
    std::string text = plain(typed);
    if (text == "n") {
        return swept_size;
    }
    if (std::ranges::none_of(text, is_digit) || contains(text.substr(0, text.size() - 1), "n")) {
        refuse("{} is not a number, n, or a multiple such as 16n.", in_quotes(text));
    }
    const bool swept = text.ends_with('n');
    if (swept) {
        text = trimmed(text.substr(0, text.size() - 1));
        text.resize(text.size() - (text.ends_with('*') ? 1 : 0));
    }
    const Index factor = parse_count(text);
    if (factor == 0) {
        refuse("A dimension or a batch is at least 1.");
    }
    return {factor, swept};
}

Shape parse_shape(std::string_view typed) {
    std::string text = replaced(replaced(plain(typed), "by", "x"), "**", "^");
    if (contains(text, ",")) {
        refuse("A comma does not belong in a shape. Join its dimensions with x, like 10000x2.");
    }
    if (contains(text, "*") && !contains(text, "x")) {
        if (contains(text, "n") && std::ranges::any_of(text, is_digit)) {
            refuse("The * in {} could join two dimensions or multiply. Write 16xn or 16n.", in_quotes(text));
        }
        text = replaced(text, "*", "x");
    }
    Shape shape;
    for (const std::string& part : split(text, 'x')) {
        if (part.empty()) {
            refuse("A dimension is missing in {}.", in_quotes(text));
        }
        shape.push_back(parse_extent(part));
    }
    return shape;
}

double parse_seconds(std::string_view text) {
    static constexpr Unit units[] = {
        {" ns nsec nanosecond nanoseconds ", 1, 1e9},
        {" us usec microsecond microseconds ", 1, 1e6},
        {" ms msec millisecond milliseconds ", 1, 1e3},
        {" s sec secs second seconds "},
        {" min mins minute minutes ", 60},
        {" h hr hour hours ", 3600},
    };
    return positive(parse_measure(text, units, "75 us, 0.5 ms, 2 s or 10 min"));
}

double parse_bytes_per_second(std::string_view text) {
    static constexpr Unit units[] = {{" mb/s ", 1e6},     {" gb/s ", 1e9},     {" tb/s ", 1e12},
                                     {" mib/s ", 0x1p20}, {" gib/s ", 0x1p30}, {" gbit/s ", 1e9, 8}};
    if (contains(text, "Gb") || contains(text, "Mb")) {
        refuse("{} could be bits or bytes. Write GB/s or Gbit/s.", in_quotes(trimmed(text)));
    }
    return positive(parse_measure(text, units, "25 GB/s"));
}

double parse_factor(std::string_view text) {
    static constexpr Unit units[] = {{"  x "}};
    return positive(parse_measure(text, units, "2 or 0.5x"));
}

double parse_percentage(std::string_view text) {
    static constexpr Unit units[] = {{" % ", 1, 100}};
    return trimmed(text) == "0" ? 0 : parse_measure(text, units, "2%");
}

std::string typed_sizes(const Sizes& sizes) {
    if (const auto* range = std::get_if<SizeRange>(&sizes)) {
        return typed_size(range->first) + ".." + typed_size(range->last);
    }
    std::vector<std::string> items;
    std::ranges::transform(std::get<std::vector<Index>>(sizes), std::back_inserter(items), typed_size);
    return joined(items, ",");
}

std::string typed_seconds(double seconds) {
    const bool whole_milliseconds = seconds < 1 && std::round(seconds * 1e3) / 1e3 == seconds;
    return whole_milliseconds ? fmt::format("{}ms", std::round(seconds * 1e3)) : fmt::format("{}s", seconds);
}

} // namespace breakeven
