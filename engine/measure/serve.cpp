#include "engine/measure/serve.h"

#include <iostream>

#include "engine/measure/measure_case.h"
#include "engine/platform/streams.h"

namespace breakeven::measure {
namespace {

/// A window keeps its runners between runs, and should not keep their gigabytes.
constexpr double idle_seconds_before_release = 10;

struct Answer {
    Backend& backend;
    Workload& workload;

    protocol::Reply operator()(const protocol::OffersRequest& request) const {
        return backend.offers(request.series.at(request.size));
    }

    protocol::Reply operator()(const protocol::MeasureRequest& request) const {
        Result result = measure_case(backend, workload, request.to_measure, request.budget);
        return protocol::Measured{.result = std::move(result), .must_restart = !backend.usable()};
    }

    protocol::Reply operator()(const protocol::CeilingsRequest& /*request*/) const {
        workload = {};
        backend.release();
        try {
            return backend.ceilings();
        } catch (const std::exception& failure) {
            std::cerr << "The ceilings could not be measured: " << failure.what() << '\n';
            return Ceilings{};
        }
    }
};

} // namespace

int serve(const std::function<std::unique_ptr<Backend>()>& make_backend) try {
    const int replies = platform::take_standard_output();
    platform::exit_when_unread(replies);
    const auto send = [&](const protocol::Reply& reply) {
        std::ignore = platform::write_all(replies, protocol::encode_reply(reply) + '\n');
    };

    std::unique_ptr<Backend> backend;
    try {
        backend = make_backend();
    } catch (const Skip& unusable) {
        send(protocol::Greeting{.machine = {.warnings = {unusable.what()}}});
        return 0;
    }
    const protocol::Greeting greeting = backend->greeting();
    send(greeting);
    catalogue::Catalogue known = operations::builtin_catalogue();
    known.add(greeting.catalogue);
    Workload workload;
    std::string line;
    while (backend->usable()) {
        if (!platform::wait_readable({platform::standard_input}, idle_seconds_before_release).front()) {
            workload = {};
            backend->release();
        }
        if (!std::getline(std::cin, line)) {
            break;
        }
        send(std::visit(Answer{*backend, workload}, protocol::decode_request(line, known)));
    }
    return 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}

} // namespace breakeven::measure
