#include "gl/raster/resolver.hpp"

#include "gl/raster/resolve.hpp"
#include "image/compose.hpp"

namespace seedreel::gl {
namespace {

constexpr Size one_block{ChangeMap::block, ChangeMap::block};
/// The samples of this many pixels stay in the processor's cache.
constexpr Size one_strip{30 * ChangeMap::block, ChangeMap::block};

/// Parts the pairs of samples in one block of a strip. Returns whether any word is not 0.
SEEDREEL_VECTOR_CODE bool split_pairs(const std::uint32_t* __restrict pairs, std::uint32_t* __restrict even,
                                      std::uint32_t* __restrict odd) {
    std::uint32_t any = 0;
    for (std::size_t y = 0; y < block_side; ++y, pairs += 2 * std::size_t{one_strip.width}) {
        for (std::size_t x = 0; x < block_side; ++x) {
            *even++ = pairs[2 * x];
            *odd++ = pairs[2 * x + 1];
            any |= pairs[2 * x] | pairs[2 * x + 1];
        }
    }
    return any != 0;
}

/// With `second`, each pixel has a pair of samples in each half. It takes a depth that two of them reach, so
/// a solid that covers little of it does not count.
SEEDREEL_VECTOR_CODE void to_nearness(const std::uint32_t* __restrict first,
                                      const std::uint32_t* __restrict second, unsigned shift,
                                      DepthScale scale, std::span<float> nearness) {
    const auto convert = [&](std::uint32_t word) {
        return word != 0
                   ? scale.far + scale.step * static_cast<float>(static_cast<std::int32_t>(word >> shift))
                   : 0;
    };
    for (std::size_t x = 0; x < nearness.size() && second == nullptr; ++x) {
        nearness[x] = convert(first[x]);
    }
    for (std::size_t x = 0; x < nearness.size() && second != nullptr; ++x) {
        const std::uint32_t a = first[2 * x];
        const std::uint32_t b = first[2 * x + 1];
        const std::uint32_t c = second[2 * x];
        const std::uint32_t d = second[2 * x + 1];
        nearness[x] = convert(
            std::max(std::max(std::min(a, b), std::min(c, d)), std::min(std::max(a, b), std::max(c, d))));
    }
}

} // namespace

std::vector<Rect> Resolver::begin_frame(const DrawList& list) {
    list_ = &list;
    if (list.keeps_depth && nearness_.area().empty()) {
        nearness_ = Raster<float>(Rect::of(list.size));
    }
    if (!list.studio || list.pass != Pass::color) {
        lighting_.reset();
        return {};
    }
    if (!lighting_) {
        lighting_.emplace(list.size);
    }
    return lighting_->begin_frame(list);
}

void Resolver::resolve(const Canvas* canvas, Rect tile, Rect area, MutableImageView image) {
    if (canvas == nullptr) {
        resolve_background(area, image);
        return;
    }
    if (!lighting_) {
        gl::resolve(*canvas, tile, area, image);
    }
    for (const Rect strip :
         lighting_ || list_->keeps_depth ? divided(area, one_strip) : std::vector<Rect>()) {
        for (std::size_t texture = lighting_ ? 0 : 2; texture < strips_.size(); ++texture) {
            // Beyond the frame's edge there must be nothing.
            if (strip.width() % one_block.width != 0 || strip.height() < one_block.height) {
                strips_[texture].clear();
            }
            strips_[texture].resize(2 * one_strip.area());
            canvas->read(static_cast<int>(texture),
                         canvas->format().sampling.texels(strip.moved(-tile.left, -tile.top)),
                         strips_[texture].data(), one_strip.width);
        }
        if (lighting_) {
            light(strip, image);
        }
        if (list_->keeps_depth) {
            keep_depths(strip, canvas->format().sampling);
        }
    }
}

void Resolver::resolve_background(Rect area, MutableImageView image) {
    if (lighting_) {
        std::ranges::for_each(divided(area, one_block),
                              [&](Rect block) { lighting_->light(block, nullptr, image); });
    } else {
        fill(area, list_->background, image);
    }
    for (int y = area.top; y < area.bottom && list_->keeps_depth; ++y) {
        std::fill_n(nearness_.at(area.left, y), area.width(), 0.0F);
    }
}

void Resolver::light(Rect strip, MutableImageView image) {
    SurfaceSamples samples;
    for (const Rect block : divided(strip, one_block)) {
        const auto split = [&](std::size_t texture, SurfaceSamples::Words& words) {
            const std::size_t sample = texture % 2 * 2;
            return split_pairs(&strips_[texture][2 * static_cast<std::size_t>(block.left - strip.left)],
                               words[sample].data(), words[sample + 1].data());
        };
        const bool has_solids = std::ranges::max({split(2, samples.second), split(3, samples.second)});
        if (has_solids) {
            split(0, samples.first);
            split(1, samples.first);
        }
        for (std::size_t sample = 1; sample < 4 && has_solids && !list_->antialias; ++sample) {
            samples.first[sample] = samples.first[0];
            samples.second[sample] = samples.second[0];
        }
        lighting_->light(block, has_solids ? &samples : nullptr, image);
    }
}

void Resolver::keep_depths(Rect strip, const Sampling& sampling) {
    const Camera& camera = *list_->camera;
    const DepthScale scale{static_cast<float>(1 / camera.far),
                           static_cast<float>(camera.nearness_span() * 0x1p-23), 0};
    for (int y = 0; y < strip.height(); ++y) {
        // With one sample to a pixel, the halves are the even and the odd rows.
        const auto row_of = [&](int half) {
            return strips_[half == 0 ? 2 : 3].data() +
                   std::ptrdiff_t{2} * one_strip.width * (y / sampling.pitch);
        };
        to_nearness(row_of(y % sampling.pitch), sampling == pixel_centres ? nullptr : row_of(1),
                    lighting_ ? stored_depth_shift : 0, scale,
                    {nearness_.at(strip.left, strip.top + y), nearness_.at(strip.right, strip.top + y)});
    }
}

} // namespace seedreel::gl
