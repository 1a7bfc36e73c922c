#include "app/lessons/bar_scale.h"

#include <algorithm>
#include <cmath>

namespace breakeven::slides {
namespace {

constexpr double widest_linear_span = 60;

bool has_length(double value) {
    return std::isfinite(value) && value > 0;
}

} // namespace

BarScale::BarScale(const std::vector<lessons::LessonBar>& bars) {
    double least = HUGE_VAL;
    for (const lessons::LessonBar& bar : bars) {
        if (bar.value && has_length(*bar.value)) {
            least = std::min(least, *bar.value);
            top_ = std::max(top_, *bar.value);
        }
    }
    if (top_ > widest_linear_span * least) {
        foot_ = std::pow(10, std::floor(std::log10(least / 1.5)));
    }
}

double BarScale::length_of(double value) const {
    if (!has_length(value)) {
        return 0;
    }
    return logarithmic() ? (std::log(value) - std::log(foot_)) / (std::log(top_) - std::log(foot_)) : value / top_;
}

std::vector<double> BarScale::decades() const {
    std::vector<double> lengths;
    for (int power = 0; logarithmic() && foot_ * std::pow(10, power) <= top_; ++power) {
        lengths.push_back(length_of(foot_ * std::pow(10, power)));
    }
    return lengths;
}

} // namespace breakeven::slides
