#pragma once

#include <string>
#include <vector>

#include "engine/recording/recording.h"
#include "engine/report/origin.h"

namespace breakeven {

/// Verdicts, tables, machine and command, to paste into a forum.
std::string to_markdown(const Recording& recording, Origin origin);

struct ChartImage {
    std::string caption;
    std::string media_type; ///< "image/png" or "image/svg+xml"
    std::string base64;
};

/// One page that needs no other file: verdicts, charts, tables, machine and method.
std::string to_html(const Recording& recording, Origin origin, const std::vector<ChartImage>& charts);

} // namespace breakeven
