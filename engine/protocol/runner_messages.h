#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/model/ceilings.h"
#include "engine/model/machine.h"
#include "engine/model/result.h"

// What the engine and a runner say to each other, one JSON line at a time. The runner greets, then answers each
// request with one reply.
namespace breakeven {

struct Greeting {
    /// The runner's own part: the CPU runner fills `cpu`, the CUDA runner `gpu` or `no_gpu_reason`.
    Machine machine;
    /// For each operation, every implementation in the runner's table.
    std::map<std::string, std::vector<std::string>> implementations;

    bool operator==(const Greeting&) const = default;
};

/// Which implementations apply to this problem? Answered with Offers.
struct OffersRequest {
    Series series;
    Index size = 1;

    bool operator==(const OffersRequest&) const = default;
};

struct Offer {
    std::string implementation;
    /// Whether it can use more than one CPU thread on this problem.
    bool threaded = false;

    bool operator==(const Offer&) const = default;
};

using Offers = std::vector<Offer>;

/// Answered with Measured.
struct MeasureRequest {
    Case to_measure;
    Budget budget;

    bool operator==(const MeasureRequest&) const = default;
};

struct Measured {
    Result result;
    /// The runner is beyond use, as after a sticky CUDA error, and exits after this reply.
    bool must_restart = false;

    bool operator==(const Measured&) const = default;
};

/// Answered with the Ceilings of the runner's device, which are empty if they could not be measured.
struct CeilingsRequest {
    bool operator==(const CeilingsRequest&) const = default;
};

using Request = std::variant<OffersRequest, MeasureRequest, CeilingsRequest>;
using Reply = std::variant<Greeting, Offers, Measured, Ceilings>;

/// One line, without its line end.
std::string encode_request(const Request& request);
std::string encode_reply(const Reply& reply);

/// Throw std::runtime_error for a line that is not a message.
Request decode_request(std::string_view line);
Reply decode_reply(std::string_view line);

} // namespace breakeven
