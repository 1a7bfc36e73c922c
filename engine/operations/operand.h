#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/model/problem.h"
#include "engine/operations/half.h"

namespace breakeven::operations {

/// What a side of an operand is as long as.
enum class Axis {
    one,
    rows,
    cols,
    inner,
    shorter,  ///< The lesser of rows and cols.
    partners, ///< The rows again, as the columns of a matrix of all pairs.
    batch,
    offsets, ///< One more than the rows: where each row of a sparse matrix starts, and where the last ends.
};

enum class Role {
    in,
    consumed, ///< An input that the routine may destroy.
    out,
    updated,  ///< In and out, and still a fair input afterwards, as in y += a·x.
    replaced, ///< In and out, as a matrix that becomes its factors.
};

constexpr bool is_input(Role role) {
    return role != Role::out;
}

constexpr bool is_output(Role role) {
    return role != Role::in && role != Role::consumed;
}

/// Whether a second call could not use what the first one left.
constexpr bool is_destroyed(Role role) {
    return role == Role::consumed || role == Role::replaced;
}

/// Whether it must be put back before each sample.
constexpr bool is_restored(Role role) {
    return is_destroyed(role) || role == Role::updated;
}

/// `scalar` is of the problem's precision.
enum class Element { scalar, int32 };

/// A dense matrix, column-major unless the problem says otherwise. The members of a batch follow each other without
/// gaps.
struct Operand {
    std::string_view name;
    Role role = Role::in;
    Axis rows = Axis::one;
    Axis cols = Axis::one;
    Element element = Element::scalar;
    /// An operand of a user's operation has no axes, and this many elements.
    Index count = 1;
};

/// The axes as a column-major matrix of the same bytes would have them.
Operand as_stored(const Problem& problem, Operand operand);

Index extent_of(const Problem& problem, Axis axis);
Index element_bytes(const Problem& problem, const Operand& operand);
/// Of one member of the batch.
Index member_elements(const Problem& problem, const Operand& operand);
/// Of the whole batch.
Index operand_bytes(const Problem& problem, const Operand& operand);

/// The operands of the problem's operation.
std::vector<Operand> operands_of(const Problem& problem);

/// Where each operand is, in host or device memory, in the order of operands_of().
struct Buffers {
    static constexpr std::size_t capacity = 8;
    std::array<std::byte*, capacity> address{};

    template <class T>
    [[nodiscard]] T* as(std::size_t operand) const {
        return reinterpret_cast<T*>(address[operand]);
    }
};

/// The C++ types in which built-in operations keep real numbers. A complex one is two of them.
using StoredType = std::variant<float, double, Half, Bfloat16>;

/// Its place among catalogue::stored_types. Both throw std::invalid_argument for a precision that has none.
std::size_t stored_place_of(const Precision& precision);
StoredType zero_of(const Precision& precision);

/// How many real numbers one element is.
inline Index parts_of(const Precision& precision) {
    return precision->complex ? 2 : 1;
}

/// Calls `function` with a zero of the real type that the precision is stored in.
template <class Function>
decltype(auto) with_real_type(const Precision& precision, Function&& function) {
    return std::visit(function, zero_of(precision));
}

/// The same where there is arithmetic to do, which the 16-bit types lack.
template <class Function>
decltype(auto) with_float_or_double(const Precision& precision, Function&& function) {
    const StoredType zero = zero_of(precision);
    return std::holds_alternative<float>(zero) ? function(0.0F) : function(std::get<double>(zero));
}

/// One value for each of catalogue::stored_types. Those that are left out are empty.
template <class Value>
struct ForEachType {
    Value f32, f64, c64, c128, f16, bf16;

    const Value& operator[](const Precision& precision) const {
        return *std::array{&f32, &f64, &c64, &c128, &f16, &bf16}.at(stored_place_of(precision));
    }
};

} // namespace breakeven::operations
