#include "core/image/yuv.hpp"

#include "core/base/vector_code.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace seedreel {
namespace {

/// The weights of red, green and blue for one YUV channel, in Q15 fixed point. The chroma weights add up to
/// 0, so greys stay grey.
struct Weights {
    int r;
    int g;
    int b;
    int offset;

    /// Returns the YUV sample for red, green and blue that are each a sum over 2^`summed` pixels. The result
    /// has 8 + `extra` bits.
    [[nodiscard]] constexpr int apply(int red, int green, int blue, int summed = 0, int extra = 0) const {
        const int shift = 15 + summed - extra;
        return (r * red + g * green + b * blue + (offset << (15 + summed)) + (1 << (shift - 1))) >> shift;
    }
};

constexpr Weights luma{5983, 20127, 2032, 16};
constexpr Weights blue_chroma{-3298, -11094, 14392, 128};
constexpr Weights red_chroma{14392, -13072, -1320, 128};

/// Pointers to two rows of pixels and to the Y, U and V samples that they become. Each starts at the left
/// edge of the area to convert.
struct RowPair {
    std::array<const Color*, 2> pixels;
    std::array<std::uint8_t*, 2> y;
    std::uint8_t* u;
    std::uint8_t* v;
};

std::uint8_t byte(int level) { return static_cast<std::uint8_t>(level); }

void convert_plain(const RowPair& rows, int from, int to, bool by_alpha) {
    for (int x = from; x < to; x += 2) {
        const std::array block{rows.pixels[0][x], rows.pixels[0][x + 1], rows.pixels[1][x],
                               rows.pixels[1][x + 1]};
        std::array<int, 3> sum{};
        int total = 0;
        for (const Color pixel : block) {
            const int weight = by_alpha ? pixel.a : 1;
            sum = {sum[0] + pixel.r * weight, sum[1] + pixel.g * weight, sum[2] + pixel.b * weight};
            total += weight;
        }
        if (by_alpha && total > 0) {
            sum = {(4 * sum[0] + total / 2) / total, (4 * sum[1] + total / 2) / total,
                   (4 * sum[2] + total / 2) / total};
        }
        for (std::size_t i = 0; i < block.size(); ++i) {
            const Color pixel = block[i];
            rows.y[i / 2][x + static_cast<int>(i % 2)] =
                byte(by_alpha && pixel.a == 0 ? luma.apply(sum[0], sum[1], sum[2], 2)
                                              : luma.apply(pixel.r, pixel.g, pixel.b));
        }
        rows.u[x / 2] = byte(blue_chroma.apply(sum[0], sum[1], sum[2], 2));
        rows.v[x / 2] = byte(red_chroma.apply(sum[0], sum[1], sum[2], 2));
    }
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics): the plain path above serves every other CPU

/// Eight pixels, or eight sums of pixels, with two 16-bit channels in each 32-bit word.
struct Channels {
    __m256i red_blue;
    __m256i green_alpha;
};

[[gnu::target("avx2")]] inline Channels load(const Color* pixels) {
    const __m256i words = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(pixels));
    return {_mm256_and_si256(words, _mm256_set1_epi16(0xff)), _mm256_srli_epi16(words, 8)};
}

[[gnu::target("avx2")]] inline __m256i weigh(const Channels& channels, const Weights& weights, int summed) {
    const __m256i outer =
        _mm256_madd_epi16(channels.red_blue, _mm256_set1_epi32(weights.b * 65536 | (weights.r & 0xffff)));
    const __m256i inner = _mm256_madd_epi16(channels.green_alpha, _mm256_set1_epi32(weights.g & 0xffff));
    const __m256i bias = _mm256_set1_epi32((2 * weights.offset + 1) << (14 + summed));
    return _mm256_srai_epi32(_mm256_add_epi32(_mm256_add_epi32(outer, inner), bias), 15 + summed);
}

/// Converts two rows to YUV 4:2:0, sixteen columns at a time. Returns the number of columns that it
/// converted.
[[gnu::target("avx2")]] int convert_avx2(const RowPair& pair, int width) {
    // The compiler knows that the stores below cannot change this local copy of the pointers.
    const RowPair rows{{pair.pixels[0], pair.pixels[1]}, {pair.y[0], pair.y[1]}, pair.u, pair.v};
    const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    int x = 0;
    for (; x + 16 <= width; x += 16) {
        const Channels a = load(rows.pixels[0] + x);
        const Channels b = load(rows.pixels[0] + x + 8);
        const Channels c = load(rows.pixels[1] + x);
        const Channels d = load(rows.pixels[1] + x + 8);
        const __m256i y = _mm256_permutevar8x32_epi32(
            _mm256_packus_epi16(_mm256_packs_epi32(weigh(a, luma, 0), weigh(b, luma, 0)),
                                _mm256_packs_epi32(weigh(c, luma, 0), weigh(d, luma, 0))),
            in_order);
        _mm_storeu_si128(reinterpret_cast<__m128i*>(rows.y[0] + x), _mm256_castsi256_si128(y));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(rows.y[1] + x), _mm256_extracti128_si256(y, 1));

        const Channels sums{_mm256_hadd_epi32(_mm256_add_epi16(a.red_blue, c.red_blue),
                                              _mm256_add_epi16(b.red_blue, d.red_blue)),
                            _mm256_hadd_epi32(_mm256_add_epi16(a.green_alpha, c.green_alpha),
                                              _mm256_add_epi16(b.green_alpha, d.green_alpha))};
        const __m256i both = _mm256_permutevar8x32_epi32(
            _mm256_packs_epi32(weigh(sums, blue_chroma, 2), weigh(sums, red_chroma, 2)), in_order);
        const __m128i chroma =
            _mm_packus_epi16(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
        _mm_storel_epi64(reinterpret_cast<__m128i*>(rows.u + x / 2), chroma);
        _mm_storel_epi64(reinterpret_cast<__m128i*>(rows.v + x / 2), _mm_srli_si128(chroma, 8));
    }
    return x;
}

// NOLINTEND(portability-simd-intrinsics)
#endif

int convert_fast([[maybe_unused]] const RowPair& rows, [[maybe_unused]] int width) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return convert_avx2(rows, width);
    }
#endif
    return 0;
}

SEEDREEL_VECTOR_CODE void weigh_row_10(const Color* __restrict pixels, std::uint16_t* __restrict out,
                                       int count, Weights weights) {
    for (int x = 0; x < count; ++x) {
        out[x] = static_cast<std::uint16_t>(weights.apply(pixels[x].r, pixels[x].g, pixels[x].b, 0, 2));
    }
}

} // namespace

void to_yuv420(ImageView image, Rect area, const Planes& planes, CodePath path) {
    const bool alpha = planes.data[3] != nullptr;
    const auto pixels_at = [&](int y) { return image.at(area.left, y); };
    for (int y = area.top; y < area.bottom; y += 2) {
        const RowPair rows{{pixels_at(y), pixels_at(y + 1)},
                           {planes.row(0, y) + area.left, planes.row(0, y + 1) + area.left},
                           planes.row(1, y / 2) + area.left / 2,
                           planes.row(2, y / 2) + area.left / 2};
        const int done = path == CodePath::fastest && !alpha ? convert_fast(rows, area.width()) : 0;
        if (done < area.width()) {
            convert_plain(rows, done, area.width(), alpha);
        }
    }
    for (int y = area.top; y < area.bottom && alpha; ++y) {
        std::transform(pixels_at(y), pixels_at(y) + area.width(), planes.row(3, y) + area.left,
                       [](Color pixel) { return pixel.a; });
    }
}

void to_yuv444_10(ImageView image, Rect area, const Planes& planes) {
    for (int y = area.top; y < area.bottom; ++y) {
        const auto row = [&](std::size_t plane) {
            return reinterpret_cast<std::uint16_t*>(planes.row(plane, y)) + area.left;
        };
        weigh_row_10(image.at(area.left, y), row(0), area.width(), luma);
        weigh_row_10(image.at(area.left, y), row(1), area.width(), blue_chroma);
        weigh_row_10(image.at(area.left, y), row(2), area.width(), red_chroma);
        if (planes.data[3] != nullptr) {
            std::transform(image.at(area.left, y), image.at(area.right, y), row(3), [](Color pixel) {
                return static_cast<std::uint16_t>(pixel.a * 4 + pixel.a / 64);
            });
        }
    }
}

} // namespace seedreel
