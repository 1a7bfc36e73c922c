#pragma once

#include <vector>

#include "engine/operations/operation.h"

// The plain linear algebra that checkers are made of. It shares nothing with what they check.
namespace breakeven::operations {

/// More precise than anything measured: 64 bits of mantissa.
using Wide = long double;
using Vector = std::vector<Wide>;

/// The distance from 1 to the next number of the type that the precision's sums are kept in.
inline Wide epsilon_of(const Precision& precision) {
    return accumulator_type(precision)->rounding_unit;
}

/// A view of one member of an operand, in any precision. Of complex numbers it shows one part, at first the real.
class Matrix {
public:
    Matrix(const Problem& problem, const Operand& operand, const std::byte* address, Index member);

    [[nodiscard]] Index rows() const { return rows_; }
    [[nodiscard]] Index cols() const { return cols_; }

    Wide operator()(Index row, Index col = 0) const {
        if (part_ != Part::all && !(part_ == Part::upper ? row <= col : row >= col)) {
            return 0;
        }
        if (ones_on_diagonal_ && row == col) {
            return 1;
        }
        const Index index = row * row_stride_ + col * col_stride_;
        const Wide value =
            std::visit([&]<class T>(T) -> Wide { return reinterpret_cast<const T*>(data_)[index]; }, type_);
        return negated_ ? -value : value;
    }

    [[nodiscard]] Matrix transposed(bool yes = true) const;
    /// After BLAS's N, T or C.
    [[nodiscard]] Matrix after(char letter) const;
    /// Of a complex matrix alone.
    [[nodiscard]] Matrix imaginary() const;
    /// With zeros in place of the other triangle.
    [[nodiscard]] Matrix lower() const;
    [[nodiscard]] Matrix upper() const;
    /// The L of an LU factorisation, whose diagonal holds U's.
    [[nodiscard]] Matrix unit_lower() const;

private:
    enum class Part { all, lower, upper };

    const std::byte* data_;
    StoredType type_;
    Index rows_;
    Index cols_;
    Index row_stride_;
    Index col_stride_;
    Part part_ = Part::all;
    bool ones_on_diagonal_ = false;
    bool conjugated_ = false;
    bool negated_ = false;
};

/// One member of a batch: its operands, and the sums that are worth spreading over threads.
class Member {
public:
    Member(const Inputs& inputs, Index index);

    [[nodiscard]] const Problem& problem() const { return inputs_.problem; }
    [[nodiscard]] Index index() const { return index_; }
    [[nodiscard]] Matrix input(std::size_t operand) const { return output(inputs_.buffers, operand); }
    [[nodiscard]] Matrix output(const Buffers& outputs, std::size_t operand) const;

    /// The indices of an operand that has whole numbers.
    [[nodiscard]] const std::int32_t* indices(std::size_t operand) const {
        return inputs_.buffers.as<std::int32_t>(operand);
    }

    [[nodiscard]] Vector times(const Matrix& matrix, const Vector& vector) const;
    [[nodiscard]] Wide frobenius_norm(const Matrix& matrix) const;
    void parallel_for(Index count, Index grain, const std::function<void(IndexRange)>& body) const;

private:
    Inputs inputs_;
    std::vector<Operand> operands_;
    Index index_;
};

/// Random entries of about ±1. The error in a matrix's product with it stands for the error in the whole matrix.
Vector probe(Index length);

Wide norm(const Vector& vector);
Wide distance_between(const Vector& one, const Vector& other);

} // namespace breakeven::operations
