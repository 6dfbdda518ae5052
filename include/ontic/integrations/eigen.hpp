#pragma once

#include <ontic/core/result.hpp>
#include <ontic/kind/attributes.hpp>

#include <Eigen/Geometry>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

// Makes Eigen's vectors, quaternions and matrices `by_name` fields that paths, hashes and saves can
// see inside. Include it before a kind that has one is used.
//
// A quaternion, and a vector of up to four, has the parts x, y, z and w, as GLM's has. A longer
// vector's are numbered from 0, and a matrix's are m00, m01 and so on, by row and then column. One
// with more than ten rows or columns, or a dynamic size, has no parts and is saved as a list of
// rows.

namespace ontic::detail {

template <int Row, int Column>
struct EigenCoefficient {
    template <class T>
    auto& operator()(T& whole) const noexcept {
        return whole(Row, Column);
    }
};

template <int I>
struct EigenQuaternionPart {
    template <class T>
    auto& operator()(T& whole) const noexcept {
        return whole.coeffs().data()[I];
    }
};

template <int Rows, int Columns, int I>
constexpr auto eigen_part_name() noexcept {
    constexpr char digits[] = "0123456789";
    if constexpr (Rows == 1 || Columns == 1) {
        return FixedString<2>{std::string_view{Rows * Columns <= 4 ? "xyzw" : digits}.substr(I, 1)};
    } else {
        return FixedString<4>{{'m', digits[I / Columns], digits[I % Columns], '\0'}};
    }
}

template <class Matrix>
struct EigenRows {
    using Row = std::vector<typename Matrix::Scalar>;

    /// A matrix without rows has no other way to tell its columns.
    struct Saved {
        Eigen::Index columns = 0;
        std::vector<Row> rows;
    };

    static Saved to(const Matrix& matrix) {
        Saved saved = {matrix.cols(), {}};
        for (Eigen::Index i = 0; i != matrix.rows(); ++i)
            saved.rows.emplace_back(matrix.row(i).begin(), matrix.row(i).end());
        return saved;
    }

    static Result<Matrix> from(const Saved& saved) {
        const auto fits = [](Eigen::Index size, int fixed, int most) {
            return size >= 0 && (fixed == Eigen::Dynamic ? most == Eigen::Dynamic || size <= most
                                                         : size == fixed);
        };
        bool sound =
            fits(std::ssize(saved.rows), Matrix::RowsAtCompileTime, Matrix::MaxRowsAtCompileTime) &&
            fits(saved.columns, Matrix::ColsAtCompileTime, Matrix::MaxColsAtCompileTime);
        for (const Row& row : saved.rows) sound = sound && std::ssize(row) == saved.columns;
        if (!sound)
            return Error{ErrorCode::bad_format, "the rows and columns don't fit this matrix"};
        Matrix matrix;
        matrix.resize(std::ssize(saved.rows), saved.columns);
        Eigen::Index i = 0;
        for (const Row& row : saved.rows)
            std::copy(row.begin(), row.end(), matrix.row(i++).begin());
        return matrix;
    }
};

template <class Matrix, int Rows, int Columns>
constexpr auto eigen_attributes() {
    if constexpr (Rows > 0 && Rows <= 10 && Columns > 0 && Columns <= 10) {
        return []<int... I>(std::integer_sequence<int, I...>) {
            return attributes(by_name, members(member<eigen_part_name<Rows, Columns, I>()>(
                                           EigenCoefficient<I / Columns, I % Columns>{})...));
        }(std::make_integer_sequence<int, Rows * Columns>{});
    } else {
        return attributes(by_name, saved_as(&EigenRows<Matrix>::to, &EigenRows<Matrix>::from));
    }
}

} // namespace ontic::detail

template <class T, int Rows, int Columns, int... Rest>
inline constexpr auto ontic::attributes_of<Eigen::Matrix<T, Rows, Columns, Rest...>> =
    ontic::detail::eigen_attributes<Eigen::Matrix<T, Rows, Columns, Rest...>, Rows, Columns>();

template <class T, int Options>
inline constexpr auto ontic::attributes_of<Eigen::Quaternion<T, Options>> = ontic::attributes(
    ontic::by_name, ontic::members(ontic::member<"x">(ontic::detail::EigenQuaternionPart<0>{}),
                                   ontic::member<"y">(ontic::detail::EigenQuaternionPart<1>{}),
                                   ontic::member<"z">(ontic::detail::EigenQuaternionPart<2>{}),
                                   ontic::member<"w">(ontic::detail::EigenQuaternionPart<3>{})));
