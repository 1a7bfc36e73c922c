#include "engine/measure/serve.h"

#include <iostream>

#include "engine/measure/measure_case.h"
#include "engine/platform/streams.h"

namespace breakeven {
namespace {

/// A window keeps its runners between runs, and should not keep their gigabytes.
constexpr double idle_seconds_before_release = 10;

struct Answer {
    Backend& backend;
    Workload& workload;

    Reply operator()(const OffersRequest& request) const { return backend.offers(request.series.at(request.size)); }

    Reply operator()(const MeasureRequest& request) const {
        Result result = measure_case(backend, workload, request.to_measure, request.budget);
        return Measured{.result = std::move(result), .must_restart = !backend.usable()};
    }

    Reply operator()(const CeilingsRequest& /*request*/) const {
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
    const int replies = take_standard_output();
    exit_when_unread(replies);
    const auto send = [&](const Reply& reply) { std::ignore = write_all(replies, encode_reply(reply) + '\n'); };

    const std::unique_ptr<Backend> backend = make_backend();
    const Greeting greeting = backend->greeting();
    send(greeting);
    Catalogue known = builtin_catalogue();
    known.add(greeting.catalogue);
    Workload workload;
    std::string line;
    while (backend->usable()) {
        if (!wait_readable({standard_input}, idle_seconds_before_release).front()) {
            workload = {};
            backend->release();
        }
        if (!std::getline(std::cin, line)) {
            break;
        }
        send(std::visit(Answer{*backend, workload}, decode_request(line, known)));
    }
    return 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}

} // namespace breakeven
