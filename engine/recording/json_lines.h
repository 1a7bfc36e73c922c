#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/protocol/runner_messages.h"
#include "engine/recording/recording.h"

// Values as single lines of JSON, without line ends. Doubles keep every bit, and unknown keys are ignored. The decoders
// throw std::runtime_error, with a phrase that names the key at fault.
namespace breakeven {

/// The line is not JSON at all, as when it was cut short.
class NotJson : public std::runtime_error {
public:
    NotJson() : std::runtime_error("it is not valid JSON") {}
};

/// Everything but the results, marked with a format version.
std::string encode_header(const Recording& recording, int format);
/// The format version of a header, or 0 for any other line.
int format_of(std::string_view line);
Recording decode_header(std::string_view line);

std::string encode_result(const Result& result);
Result decode_result(std::string_view line);

} // namespace breakeven
