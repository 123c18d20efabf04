// Fits a polynomial from one thumbnail's colours to another's, by iteratively reweighted least squares.

#include "check/verify/picture/color_map.hpp"

namespace seedreel {
namespace {

constexpr std::size_t term_count = 13;
using Terms = std::array<double, term_count>;
/// The YCbCr colour that each term adds.
using Polynomial = std::array<Vec3, term_count>;

Terms terms_of(Vec3 color) {
    const double y = color.x / 128 - 1;
    const double u = color.y / 64;
    const double v = color.z / 64;
    return {1, y, u, v, y * y, u * u, v * v, y * u, y * v, u * v, y * y * y, y * y * u, y * y * v};
}

Vec3 value_of(const Polynomial& polynomial, const Terms& terms) {
    Vec3 sum;
    for (std::size_t i = 0; i < term_count; ++i) {
        sum = sum + polynomial[i] * terms[i];
    }
    return sum;
}

/// Returns the YCbCr colour of a cell.
Vec3 cell_color(const Thumbnail& thumbnail, int x, int y) {
    const auto& luma = thumbnail.luma;
    const int sum = *luma.at(2 * x, 2 * y) + *luma.at(2 * x + 1, 2 * y) + *luma.at(2 * x, 2 * y + 1) +
                    *luma.at(2 * x + 1, 2 * y + 1);
    const Thumbnail::Cell cell = *thumbnail.cells.at(x, y);
    return {sum / 4.0, static_cast<double>(cell.blue), static_cast<double>(cell.red)};
}

struct ColorPair {
    Terms terms;
    Vec3 result;
    double weight = 1;
};

/// Solves the normal equations by Gauss-Jordan elimination. They are positive definite, so it needs no
/// pivoting.
Polynomial fitted(std::span<const ColorPair> pairs) {
    std::array<Terms, term_count> matrix{};
    Polynomial sums{};
    for (const ColorPair& pair : pairs) {
        for (std::size_t row = 0; row < term_count; ++row) {
            const double factor = pair.weight * pair.terms[row];
            for (std::size_t column = 0; column < term_count; ++column) {
                matrix[row][column] += factor * pair.terms[column];
            }
            sums[row] = sums[row] + pair.result * factor;
        }
    }
    for (std::size_t pivot = 0; pivot < term_count; ++pivot) {
        // This small amount keeps a term that the colours leave undecided near 0.
        matrix[pivot][pivot] += 0.01;
        for (std::size_t row = 0; row < term_count; ++row) {
            const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (std::size_t column = 0; column < term_count; ++column) {
                matrix[row][column] -= factor * matrix[pivot][column];
            }
            sums[row] = sums[row] - sums[pivot] * factor;
        }
    }
    for (std::size_t row = 0; row < term_count; ++row) {
        sums[row] = sums[row] * (1 / matrix[row][row]);
    }
    return sums;
}

} // namespace

Thumbnail recolored_like(const Thumbnail& source, const Thumbnail& result) {
    std::vector<ColorPair> pairs;
    for (int y = 0; y < source.cells.area().bottom; ++y) {
        for (int x = y % 2; x < source.cells.area().right; x += 2) {
            if (source.cells.at(x, y)->is_known && result.cells.at(x, y)->is_known) {
                pairs.push_back({terms_of(cell_color(source, x, y)), cell_color(result, x, y)});
            }
        }
    }
    // In each round, the cells that are off by more than this many levels lose most of their weight.
    Polynomial polynomial = fitted(pairs);
    for (const double levels : {16, 10}) {
        for (ColorPair& pair : pairs) {
            const Vec3 error = value_of(polynomial, pair.terms) - pair.result;
            pair.weight = 1 / (1 + dot(error, error) / (levels * levels));
        }
        polynomial = fitted(pairs);
    }
    Thumbnail recolored = source;
    for (const Rect pixel : divided(source.cells.area(), {1, 1})) {
        const auto [x, y] = std::pair{pixel.left, pixel.top};
        const Vec3 color = cell_color(source, x, y);
        const Vec3 mapped = value_of(polynomial, terms_of(color));
        const double slope = value_of(polynomial, terms_of(color + Vec3{1, 0, 0})).x - mapped.x;
        recolored.cells.at(x, y)->blue =
            static_cast<std::int8_t>(nearest_level(static_cast<float>(mapped.y) + 128) - 128);
        recolored.cells.at(x, y)->red =
            static_cast<std::int8_t>(nearest_level(static_cast<float>(mapped.z) + 128) - 128);
        compute<std::uint8_t>({2 * x, 2 * y, 2 * x + 2, 2 * y + 2}, recolored.luma, [&](int column, int row) {
            return nearest_level(
                static_cast<float>(mapped.x + slope * (*source.luma.at(column, row) - color.x)));
        });
    }
    return recolored;
}

} // namespace seedreel
