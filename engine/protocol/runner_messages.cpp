#include "engine/protocol/runner_messages.h"

#include "engine/recording/json_values.h"

namespace breakeven {
namespace {

constexpr std::array request_keys{"offers", "measure", "ceilings"};
constexpr std::array reply_keys{"greeting", "offers", "measured", "ceilings"};

} // namespace

void fields(json::Is<Greeting> auto& greeting, auto field) {
    field("machine", greeting.machine);
    field("implementations", greeting.implementations);
    field("catalogue", greeting.catalogue, json::Optional{});
}

void fields(json::Is<OffersRequest> auto& request, auto field) {
    json::fields(request.series, field);
    field("size", request.size);
}

void fields(json::Is<Offer> auto& offer, auto field) {
    field("implementation", offer.implementation);
    field("threaded", offer.threaded);
}

void fields(json::Is<MeasureRequest> auto& request, auto field) {
    field("case", request.to_measure);
    field("budget", request.budget);
}

void fields(json::Is<Measured> auto& reply, auto field) {
    field("result", reply.result);
    field("must_restart", reply.must_restart);
}

void fields(json::Is<CeilingsRequest> auto& /*request*/, auto /*field*/) {}

std::string encode_request(const Request& request) {
    return json::write_message(request, request_keys);
}

std::string encode_reply(const Reply& reply) {
    return json::write_message(reply, reply_keys);
}

Request decode_request(std::string_view line, const Catalogue& known) {
    return json::Reader(known).read_message<Request>(json::parse(line), request_keys);
}

Reply decode_reply(std::string_view line, const Catalogue& known) {
    return json::Reader(known).read_message<Reply>(json::parse(line), reply_keys);
}

} // namespace breakeven
