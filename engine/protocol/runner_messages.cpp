#include "engine/protocol/runner_messages.h"

#include "engine/recording/json_values.h"

namespace breakeven::protocol {
namespace {

constexpr std::array request_keys{"offers", "measure", "ceilings"};
constexpr std::array reply_keys{"greeting", "offers", "measured", "ceilings"};

} // namespace

BREAKEVEN_FIELDS(Greeting, machine, implementations, catalogue)

void fields(recording::json::Is<OffersRequest> auto& request, auto field) {
    recording::json::fields(request.series, field);
    field("size", request.size);
}

BREAKEVEN_FIELDS(Offer, implementation, threaded, transfers)

void fields(recording::json::Is<MeasureRequest> auto& request, auto field) {
    field("case", request.to_measure);
    field("budget", request.budget);
}

BREAKEVEN_FIELDS(Measured, result, must_restart)

void fields(recording::json::Is<CeilingsRequest> auto& /*request*/, auto /*field*/) {}

std::string encode_request(const Request& request) {
    return recording::json::write_message(request, request_keys);
}

std::string encode_reply(const Reply& reply) {
    return recording::json::write_message(reply, reply_keys);
}

Request decode_request(std::string_view line, const catalogue::Catalogue& known) {
    return recording::json::Reader(known).read_message<Request>(recording::json::parse(line), request_keys);
}

Reply decode_reply(std::string_view line, const catalogue::Catalogue& known) {
    return recording::json::Reader(known).read_message<Reply>(recording::json::parse(line), reply_keys);
}

} // namespace breakeven::protocol
