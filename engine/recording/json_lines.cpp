// It also defines protocol.h.
#include "engine/recording/json_lines.h"

#include "engine/model/limits.h"
#include "engine/recording/json_values.h"

namespace breakeven::json {
namespace {

/// Checked before parsing, because each level costs the parser memory.
void require_shallow(std::string_view line) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        if (letter == '"') {
            quoted = !quoted;
        } else if (quoted) {
            at += letter == '\\' ? 1 : 0;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') && ++depth > limits::nesting) {
            throw std::runtime_error(fmt::format("it is nested deeper than the limit of {} levels", limits::nesting));
        }
    }
}

} // namespace

Json parse(std::string_view line) {
    require_shallow(line);
    Json json = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (json.is_discarded()) {
        throw NotJson();
    }
    return json;
}

std::string dump(const Json& json) {
    return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

} // namespace breakeven::json

namespace breakeven {
namespace {

using json::Json;

constexpr const char* format_key = "breakeven_format";
constexpr std::array request_keys{"offers", "measure", "ceilings"};
constexpr std::array reply_keys{"greeting", "offers", "measured", "ceilings"};

} // namespace

std::string encode_request(const Request& request) {
    return json::write_message(request, request_keys);
}

std::string encode_reply(const Reply& reply) {
    return json::write_message(reply, reply_keys);
}

Request decode_request(std::string_view line) {
    return json::read_message<Request>(json::parse(line), request_keys);
}

Reply decode_reply(std::string_view line) {
    return json::read_message<Reply>(json::parse(line), reply_keys);
}

std::string encode_header(const Recording& recording, int format) {
    Json header = json::write(recording);
    header[format_key] = format; // Keys are sorted, so the file starts with this one.
    return json::dump(header);
}

int format_of(std::string_view line) {
    try {
        const Json header = json::parse(line);
        return header.contains(format_key) ? json::read<int>(header[format_key], format_key) : 0;
    } catch (const std::runtime_error&) {
        return 0;
    }
}

Recording decode_header(std::string_view line) {
    return json::read<Recording>(json::parse(line), "header");
}

std::string encode_result(const Result& result) {
    return json::dump(json::write(result));
}

Result decode_result(std::string_view line) {
    return json::read<Result>(json::parse(line), "result");
}

} // namespace breakeven
