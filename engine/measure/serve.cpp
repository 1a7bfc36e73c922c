#include "engine/measure/serve.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <thread>

#include "engine/measure/measure_case.h"

namespace breakeven {
namespace {

/// A window keeps its runners between runs, and should not keep their gigabytes.
constexpr int idle_milliseconds_before_release = 10'000;

/// Libraries print to standard output, so replies get a descriptor of their own.
std::FILE* take_standard_output() {
    std::FILE* replies = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return replies;
}

/// The reader's end closes however the parent dies, and a thread notices that even during a long library call.
void exit_when_unread(int descriptor) {
    std::thread([descriptor] {
        pollfd reader{.fd = descriptor, .events = 0};
        while (poll(&reader, 1, -1) < 0 && errno == EINTR) {
        }
        _exit(0);
    }).detach();
}

bool request_comes_soon() {
    pollfd requests{.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&requests, 1, idle_milliseconds_before_release) != 0;
}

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
    std::FILE* replies = take_standard_output();
    exit_when_unread(fileno(replies));
    const auto send = [&](const Reply& reply) {
        std::fprintf(replies, "%s\n", encode_reply(reply).c_str());
        std::fflush(replies);
    };

    const std::unique_ptr<Backend> backend = make_backend();
    send(backend->greeting());
    Workload workload;
    std::string line;
    while (backend->usable()) {
        if (!request_comes_soon()) {
            workload = {};
            backend->release();
        }
        if (!std::getline(std::cin, line)) {
            break;
        }
        send(std::visit(Answer{*backend, workload}, decode_request(line)));
    }
    return 0;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}

} // namespace breakeven
