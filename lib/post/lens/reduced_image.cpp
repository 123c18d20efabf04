#include "post/lens/reduced_image.hpp"

#include "core/image/cells.hpp"

#include <cstring>

namespace seedreel {
namespace {

template <class Pixel>
SEEDREEL_INLINE void add_pixels(const Pixel* __restrict pixels, std::size_t count, Emphasis emphasis,
                                float* __restrict sums) {
    const float expands = emphasis == Emphasis::expanded ? expansion : 0;
    for (std::size_t x = 0; x < count; ++x) {
        const LinearRgba light = light_in(pixels[x]);
        const float peak = greatest(light.color);
        const Float3 color =
            light.color *
            (emphasis == Emphasis::only_bright ? smoothstep(1.15F * peak - 0.05F) : 1 / (1 - expands * peak));
        sums[x] += color.x;
        sums[count + x] += color.y;
        sums[2 * count + x] += color.z;
        sums[3 * count + x] += light.alpha;
    }
}

SEEDREEL_VECTOR_CODE void add_row(const Color* __restrict pixels, std::size_t count, Emphasis emphasis,
                                  float* __restrict sums) {
    add_pixels(pixels, count, emphasis, sums);
}

SEEDREEL_VECTOR_CODE void add_row(const LinearRgba* __restrict pixels, std::size_t count, Emphasis emphasis,
                                  float* __restrict sums) {
    add_pixels(pixels, count, emphasis, sums);
}

/// Sums each group of `factor` adjacent values, and divides by `factor` squared. The factor is `Known`, or
/// `any` if `Known` is 0. Common factors are template arguments, because the compiler vectorises only a
/// constant stride.
template <std::size_t Known>
SEEDREEL_INLINE void sum_groups_of(const float* __restrict values, std::size_t any, std::span<float> sums) {
    const std::size_t factor = Known != 0 ? Known : any;
    const float share = 1 / static_cast<float>(factor * factor);
    for (std::size_t x = 0; x < sums.size(); ++x) {
        float sum = 0;
        for (std::size_t i = 0; i < factor; ++i) {
            sum += values[x * factor + i];
        }
        sums[x] = sum * share;
    }
}

SEEDREEL_VECTOR_CODE void sum_groups(const float* __restrict values, std::size_t factor,
                                     std::span<float> sums) {
    if (factor == 2) {
        sum_groups_of<2>(values, factor, sums);
    } else if (factor == 3) {
        sum_groups_of<3>(values, factor, sums);
    } else if (factor == 4) {
        sum_groups_of<4>(values, factor, sums);
    } else {
        sum_groups_of<0>(values, factor, sums);
    }
}

template <int Known>
SEEDREEL_INLINE void widen_by(const float* __restrict texels, int any, float* __restrict wide,
                              std::size_t count) {
    const int factor = Known != 0 ? Known : any;
    for (std::size_t x = 0; x < count; ++x) {
#pragma GCC unroll 4
        for (int phase = 0; phase < factor; ++phase) {
            const float place = (static_cast<float>(phase) + 0.5F) / static_cast<float>(factor) - 0.5F;
            wide[x * static_cast<std::size_t>(factor) + static_cast<std::size_t>(phase)] =
                mix(texels[x], place < 0 ? (texels - 1)[x] : texels[x + 1], std::abs(place));
        }
    }
}

SEEDREEL_VECTOR_CODE void widen(const float* texels, int factor, std::span<float> wide) {
    const std::size_t count = wide.size() / static_cast<std::size_t>(factor);
    if (factor == 2) {
        widen_by<2>(texels, factor, wide.data(), count);
    } else if (factor == 3) {
        widen_by<3>(texels, factor, wide.data(), count);
    } else if (factor == 4) {
        widen_by<4>(texels, factor, wide.data(), count);
    } else {
        widen_by<0>(texels, factor, wide.data(), count);
    }
}

} // namespace

ImageOf<float> reduced_plane(Size frame, int factor, int margin) {
    return ImageOf<float>(cells_covering(Rect::of(frame), {factor, factor}).grown(margin));
}

void fill_margin(ImageOf<float>& plane, Rect inner, int margin) {
    const Rect whole = inner.grown(margin);
    for (int y = inner.top; y < inner.bottom; ++y) {
        std::fill_n(plane.at(whole.left, y), margin, *plane.at(inner.left, y));
        std::fill_n(plane.at(inner.right, y), margin, *plane.at(inner.right - 1, y));
    }
    for (int i = 1; i <= margin; ++i) {
        std::copy_n(plane.at(whole.left, inner.top), whole.width(), plane.at(whole.left, inner.top - i));
        std::copy_n(plane.at(whole.left, inner.bottom - 1), whole.width(),
                    plane.at(whole.left, inner.bottom - 1 + i));
    }
}

template <class Pixel>
void reduce(ImageSpan<const Pixel> image, int factor, Emphasis emphasis, Rect texels, LightPlanes& planes) {
    const auto width = Size{texels.width(), factor}.area();
    const int left = texels.left * factor;
    // The last texel of a row may reach past the image. The row is then padded by repeating its last pixel.
    std::vector<Pixel> padded(texels.right * factor > image.size().width ? width : 0);
    std::vector<float> sums(planes.size() * width);
    for (int y = texels.top; y < texels.bottom; ++y) {
        std::ranges::fill(sums, 0.0F);
        for (int i = 0; i < factor; ++i) {
            const Pixel* pixels = image.at(left, std::min(y * factor + i, image.size().height - 1));
            if (const int count = image.size().width - left; !padded.empty()) {
                std::fill(std::copy_n(pixels, count, padded.begin()), padded.end(), pixels[count - 1]);
            }
            add_row(padded.empty() ? pixels : padded.data(), width, emphasis, sums.data());
        }
        for (std::size_t channel = 0; channel < planes.size(); ++channel) {
            sum_groups(&sums[channel * width], static_cast<std::size_t>(factor),
                       {planes[channel].at(texels.left, y), planes[channel].at(texels.right, y)});
        }
    }
}

template void reduce(ImageSpan<const Color>, int, Emphasis, Rect, LightPlanes&);
template void reduce(ImageSpan<const LinearRgba>, int, Emphasis, Rect, LightPlanes&);

Enlarger::Enlarger(const ImageOf<float>& plane, int factor, int left, int right)
    : plane_(plane), factor_(factor), left_(left) {
    wide_.fill(std::vector<float>(Size{(right + factor - 1) / factor - left / factor, factor}.area()));
}

Enlarger::Row Enlarger::row(int y) {
    const double place = (y + 0.5) / factor_ - 0.5;
    if (const int upper = floor_to_int(place); upper != upper_) {
        if (upper == upper_ + 1) {
            wide_[0].swap(wide_[1]);
        } else {
            widen(plane_.at(left_ / factor_, upper), factor_, wide_[0]);
        }
        widen(plane_.at(left_ / factor_, upper + 1), factor_, wide_[1]);
        upper_ = upper;
    }
    return {wide_[0].data() + left_ % factor_, wide_[1].data() + left_ % factor_,
            static_cast<float>(place - upper_)};
}

} // namespace seedreel
