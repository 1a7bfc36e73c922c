#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/choices.h"
#include "engine/model/shape.h"

namespace breakeven::inline model {

// What a scalar type, an operation and an implementation say of themselves. A case points to its three descriptions,
// so whatever holds a case needs no table, and infers nothing from a name.

/// A description that many values share. Two are equal if their ids are.
template <class Description>
class Shared {
public:
    Shared() = default;
    explicit Shared(Description description) : held_(std::make_shared<const Description>(std::move(description))) {}

    const Description& operator*() const {
        static const Description none;
        return held_ ? *held_ : none;
    }
    const Description* operator->() const { return &**this; }

    bool operator==(const Shared& other) const { return (*this <=> other) == 0; }
    bool operator==(std::string_view id) const { return (*this)->id == id; }
    std::strong_ordering operator<=>(const Shared& other) const {
        return held_ == other.held_ ? std::strong_ordering::equal : (*this)->id <=> other->id;
    }

private:
    std::shared_ptr<const Description> held_;
};

template <class Description>
std::string_view name_of(const Shared<Description>& described) {
    return described->id;
}

struct ScalarType {
    std::string id;
    std::string description;
    int bytes = 0;
    /// The distance from 1 to the next number that its arithmetic tells apart.
    double rounding_unit = 0;
    bool complex = false;
    /// The arithmetic ceiling that bounds it: the start of a `_flops` key of the ceilings.
    std::string ceiling;
    /// Set if it is a GPU's coarser arithmetic on the data of that other type.
    std::optional<Shared<ScalarType>> stored_as;
    /// Other names that people type for it.
    std::vector<std::string> aliases;
    /// Set if its products are summed in that finer type, and only the result is rounded to its own.
    std::optional<Shared<ScalarType>> accumulated_in;

    bool operator==(const ScalarType&) const = default;
};

using Precision = Shared<ScalarType>;

/// The type of the data, and so of the CPU results that the GPU's are compared with.
inline const Precision& stored_type(const Precision& precision) {
    return precision->stored_as ? *precision->stored_as : precision;
}

inline const Precision& accumulator_type(const Precision& precision) {
    return precision->accumulated_in ? *precision->accumulated_in : stored_type(precision);
}

/// How near good libraries come to the ceilings.
struct Efficiency {
    double share_of_ceiling = 0.7;
    /// A factorisation works through its columns one after another, and pays a latency for each.
    double gpu_launches_per_column = 0;
    double cpu_seconds_per_column = 0;
    /// What a root or an exponential costs beyond the flop count, which tells on a card with weak f64.
    std::optional<double> function_flops_per_output;

    bool operator==(const Efficiency&) const = default;
};

struct Problem;
struct Work;

struct Operation {
    std::string id;
    std::string title;
    std::string formula;
    /// The heading under which it is offered.
    std::string group;
    std::vector<std::string> aliases;
    /// What each dimension of a shape is.
    std::vector<std::string> dimensions;
    Shape default_shape;
    SizeRange default_sizes;
    /// The first is the default.
    std::vector<Transpose> transposes{Transpose::none};
    std::vector<Precision> precisions;
    bool batched = false;
    /// Its last dimension counts steps of arithmetic, not elements.
    bool counts_steps = false;
    /// It factorises a matrix of its first two dimensions, and so works through the lesser.
    bool rectangular = false;
    /// It needs at least as many rows as columns.
    bool tall = false;
    /// Its first input is a sparse matrix of as many rows as its one dimension.
    bool sparse = false;
    /// A Fourier transform: its second dimension may be left out, and it is quickest where a side has small factors.
    bool fourier = false;
    Efficiency efficiency;
    /// Every routine does at least its flop count, so a result's rate shows what the hardware can do.
    bool exact_flops = false;
    /// The names of its inputs, in the order of the formula.
    std::vector<std::string> inputs;
    /// The id of an operation that often serves in its place, and that its verdict is compared with.
    std::string cheaper_alternative;
    /// It is a user's file.
    bool own = false;
    /// The counts of any problem. Null if only a recording or a user's file describes the operation: its results have
    /// their own.
    Work (*work)(const Problem&) = nullptr;

    bool operator==(const Operation&) const = default;
};

enum class Author { unknown, library, ours, user };

constexpr auto names_for(Author) {
    return name_list("unknown", "library", "breakeven", "user");
}

/// A way to compute. Which operations have it is in the runners' greetings.
struct Implementation {
    std::string id;
    std::string label;
    std::string description;
    Author author = Author::unknown;
    /// Slow on purpose: runs only when asked for, and never counts in a verdict.
    bool teaching = false;
    /// One call for each member of a batch.
    bool looped = false;
    /// What a user gets with no effort. It is never dropped on its default threads, and has a curve of its own.
    bool cpu_reference = false;
    /// It spreads over several cards, so one card's ceilings do not bound it.
    bool several_gpus = false;
    /// It runs in the user's Python.
    bool python = false;
    /// It decides for itself how many of a case's threads to use.
    bool own_threads = false;
    /// Of a teaching kernel on the GPU, as a phrase.
    std::string slow_because;

    [[nodiscard]] bool by_user() const { return author == Author::user; }

    bool operator==(const Implementation&) const = default;
};

} // namespace breakeven::inline model
