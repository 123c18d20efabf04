#include "lens/reduced_image.hpp"

#include <cstring>

namespace seedreel {
namespace {

SEEDREEL_VECTOR_CODE void add_row(const Color* __restrict pixels, std::size_t count, float emphasis,
                                  float* __restrict sums) {
    for (std::size_t x = 0; x < count; ++x) {
        std::uint32_t word = 0;
        std::memcpy(&word, pixels + x, sizeof word);
        const Light light = light_in(word);
        const Float3 color =
            light.color * mixed(1.0F, eased(1.15F * greatest(light.color) - 0.05F), emphasis);
        sums[x] += color.x;
        sums[count + x] += color.y;
        sums[2 * count + x] += color.z;
        sums[3 * count + x] += light.alpha;
    }
}

/// The usual factors are spelled out, since only a known stride becomes vector code.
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
    } else if (factor == 4) {
        sum_groups_of<4>(values, factor, sums);
    } else {
        sum_groups_of<0>(values, factor, sums);
    }
}

/// The texel before a pixel's centre, and how far past it that lies.
std::pair<int, float> texel_before(int pixel, int factor) {
    const double place = (pixel + 0.5) / factor - 0.5;
    return {floor_to_int(place), static_cast<float>(place - floor_to_int(place))};
}

} // namespace

Raster<float> reduced_plane(Size frame, int factor, int margin) {
    return Raster<float>(
        Rect::of({(frame.width + factor - 1) / factor, (frame.height + factor - 1) / factor}).grown(margin));
}

void fill_margin(Raster<float>& plane, int margin) {
    const Rect whole = plane.area();
    const Rect inner = whole.grown(-margin);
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

void reduce(ImageView image, int factor, int margin, bool favours_bright, LightPlanes& planes) {
    if (planes[0].area().empty()) {
        planes.fill(reduced_plane(image.size(), factor, margin));
    }
    const Rect inner = planes[0].area().grown(-margin);
    const auto width = Size{inner.right, factor}.area();
    std::vector<Color> row(width);
    std::vector<float> sums(planes.size() * width);
    for (int y = 0; y < inner.bottom; ++y) {
        std::ranges::fill(sums, 0.0F);
        for (int i = 0; i < factor; ++i) {
            const Color* pixels = image.at(0, std::min(y * factor + i, image.size().height - 1));
            std::fill(std::copy_n(pixels, image.size().width, row.begin()), row.end(),
                      pixels[image.size().width - 1]);
            add_row(row.data(), width, favours_bright ? 1 : 0, sums.data());
        }
        for (std::size_t channel = 0; channel < planes.size(); ++channel) {
            sum_groups(&sums[channel * width], static_cast<std::size_t>(factor),
                       {planes[channel].at(0, y), planes[channel].at(inner.right, y)});
        }
    }
    for (Raster<float>& plane : planes) {
        fill_margin(plane, margin);
    }
}

void change_by_phase(MutableImageView image, int factor,
                     const std::function<void(const PhaseRow&, std::uint32_t*)>& change) {
    const auto [width, height] = image.size();
    std::vector<std::uint32_t> words(static_cast<std::size_t>(width));
    std::uint32_t* side_by_side = words.data();
    for (int y = 0; y < height; ++y) {
        for (int phase = 0; phase < std::min(factor, width); ++phase) {
            const auto [column, across] = texel_before(phase, factor);
            const auto [row, down] = texel_before(y, factor);
            const auto count = static_cast<std::size_t>((width - phase + factor - 1) / factor);
            const auto step = static_cast<std::size_t>(factor);
            Color* pixels = image.at(phase, y);
            for (std::size_t i = 0; i < count; ++i) {
                std::memcpy(side_by_side + i, pixels + i * step, sizeof(Color));
            }
            change({phase, y, factor, count, column, row, across, down}, side_by_side);
            for (std::size_t i = 0; i < count; ++i) {
                std::memcpy(static_cast<void*>(pixels + i * step), side_by_side + i, sizeof(Color));
            }
        }
    }
}

} // namespace seedreel
