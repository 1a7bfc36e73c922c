#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/catalogue/catalogue.h"
#include "engine/model/ceilings.h"
#include "engine/model/machine.h"
#include "engine/model/result.h"

// What the engine and a runner say to each other, one JSON line at a time. The runner greets, then answers each
// request with one reply.
namespace breakeven::protocol {

/// For each operation, the ids of its implementations.
using ImplementationIds = std::map<std::string, std::vector<std::string>>;

inline bool lists(const ImplementationIds& ids, const std::string& operation, std::string_view implementation) {
    const auto row = ids.find(operation);
    return row != ids.end() && std::ranges::count(row->second, implementation) > 0;
}

struct Greeting {
    /// The runner's own part: a CPU runner fills `cpu`, and a GPU runner `gpu` or `no_gpu_reason`.
    Machine machine;
    /// What it can run.
    ImplementationIds implementations;
    /// Describes those implementations.
    catalogue::Catalogue catalogue;

    bool operator==(const Greeting&) const = default;
};

/// Which implementations apply to this problem? Answered with Offers.
struct OffersRequest {
    Series series;
    Index size = 1;

    bool operator==(const OffersRequest&) const = default;
};

struct Offer {
    Shared<Implementation> implementation;
    /// Whether it can use more than one CPU thread on this problem.
    bool threaded = false;
    /// The only modes that it has. Empty for all.
    std::vector<Transfer> transfers;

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

/// Throw std::runtime_error or std::invalid_argument for a line that is not a message. Ids refer to `known`.
Request decode_request(std::string_view line, const catalogue::Catalogue& known);
Reply decode_reply(std::string_view line, const catalogue::Catalogue& known);

} // namespace breakeven::protocol
