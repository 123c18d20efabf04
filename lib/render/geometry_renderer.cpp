#include "render/geometry_renderer.hpp"

#include "core/base/error.hpp"
#include "core/system/stopwatch.hpp"
#include "draw/gl/raster/canvas.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr Size one_block{ChangeMap::block, ChangeMap::block};
/// The size of the strips in which a canvas is read back. A strip's samples fit in the processor's cache.
constexpr Size one_strip{30 * ChangeMap::block, ChangeMap::block};

/// De-interleaves the pairs of samples in one block of a strip into `even` and `odd`. Returns whether any
/// sample is not 0.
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

/// Converts stored depth samples to one row of inverse depths. If `second` is null, each pixel has one sample
/// in `first`. Otherwise each pixel has two samples in each array, and gets the second nearest of the four,
/// so that a solid that covers little of the pixel does not count. With `takes_nearest` it gets the nearest,
/// because in linear light even a small part of a pixel can be very bright.
SEEDREEL_VECTOR_CODE void to_inverse_depth(const std::uint32_t* __restrict first,
                                           const std::uint32_t* __restrict second, unsigned shift,
                                           DepthScale scale, bool takes_nearest,
                                           std::span<InverseDepth> inverse_depth) {
    const auto convert = [&](std::uint32_t word) {
        return word != 0
                   ? scale.far + scale.step * static_cast<float>(static_cast<std::int32_t>(word >> shift))
                   : 0;
    };
    for (std::size_t x = 0; x < inverse_depth.size() && second == nullptr; ++x) {
        inverse_depth[x].value = convert(first[x]);
    }
    for (std::size_t x = 0; x < inverse_depth.size() && second != nullptr; ++x) {
        const std::uint32_t a = first[2 * x];
        const std::uint32_t b = first[2 * x + 1];
        const std::uint32_t c = second[2 * x];
        const std::uint32_t d = second[2 * x + 1];
        const std::uint32_t next =
            std::max(std::max(std::min(a, b), std::min(c, d)), std::min(std::max(a, b), std::max(c, d)));
        inverse_depth[x].value = convert(takes_nearest ? std::max(std::max(a, b), std::max(c, d)) : next);
    }
}

} // namespace

template <class Pixel>
Plate<Pixel> GeometryRenderer<Pixel>::draw(Geometry geometry, Color background, bool has_new_look) {
    {
        const Stopwatch stopwatch(Phase::describe);
        if (has_new_look) {
            list_.clear_static();
        }
        list_.update(std::move(geometry), background);
    }
    if (!canvas_) {
        canvas_.emplace(device_, list_);
        if (list_.space && list_.space->studio && list_.style.pass == Pass::color) {
            lighting_.emplace(list_.style.size, std::is_same_v<Pixel, LinearRgba>);
        }
    }
    const std::vector<Rect> relit = lighting_ ? lighting_->begin_frame(list_) : std::vector<Rect>();
    const std::optional<Camera> camera = list_.space ? std::optional(list_.space->camera) : std::nullopt;
    const bool is_new_view = std::exchange(camera_, camera) != camera;
    const bool is_all_new = std::exchange(generation_, list_.generation) != list_.generation || is_new_view;
    ChangeMap changes(image_.size());
    canvas_->draw(relit, [&](const gl::Canvas* canvas, Rect tile, Rect area) {
        const auto redraw = [&](Rect part) {
            canvas != nullptr ? resolve(*canvas, tile, part) : resolve_background(part);
        };
        if (is_all_new || !list_.style.compares_blocks) {
            redraw(area);
            changes.mark(area, 1);
            return;
        }
        // Most blocks that are drawn again come out as they were, and later stages need not redo those.
        for (const Rect strip : divided(area, one_strip)) {
            saved_pixels_.save(image_, strip);
            saved_depths_.save(inverse_depth_, strip);
            redraw(strip);
            for (const Rect block : divided(strip, one_block)) {
                if (saved_pixels_.differs(block) || saved_depths_.differs(block)) {
                    changes.mark(block, 1);
                }
            }
        }
    });
    if (const GLenum error = gl::GetError(); error != GL_NO_ERROR) {
        throw MachineError(fmt::format("Mesa failed to draw a frame, with GL error {:#x}", error));
    }
    return {image_, changes.since(0)};
}

template <class Pixel> void GeometryRenderer<Pixel>::resolve(const gl::Canvas& canvas, Rect tile, Rect area) {
    if (!lighting_) {
        gl::resolve(canvas, tile, area, image_.at(area.left, area.top), image_.size().width);
    }
    const gl::Sampling& sampling = canvas.format().sampling;
    const bool keeps_depth = list_.style.keeps_depth;
    for (const Rect strip : lighting_ || keeps_depth ? divided(area, one_strip) : std::vector<Rect>()) {
        for (std::size_t texture = lighting_ ? 0 : 2; texture < strips_.size(); ++texture) {
            // A partial block must read as empty beyond the frame's edge, so the strip is zeroed first.
            if (strip.width() % one_block.width != 0 || strip.height() < one_block.height) {
                strips_[texture].clear();
            }
            strips_[texture].resize(2 * one_strip.area());
            canvas.read(static_cast<int>(texture), sampling.texels(strip.moved(-tile.left, -tile.top)),
                        strips_[texture].data(), one_strip.width);
        }
        if (lighting_) {
            light(strip);
        }
        if (keeps_depth) {
            keep_depths(strip, sampling);
        }
    }
}

template <class Pixel> void GeometryRenderer<Pixel>::resolve_background(Rect area) {
    if (lighting_) {
        std::ranges::for_each(divided(area, one_block), [&](Rect block) { light_block(block, nullptr); });
    } else if constexpr (sizeof(Pixel) == sizeof(Color)) {
        fill<Pixel>(area, std::bit_cast<Pixel>(list_.background()), image_);
    }
    if (list_.style.keeps_depth) {
        fill<InverseDepth>(area, {}, inverse_depth_);
    }
}

template <class Pixel> void GeometryRenderer<Pixel>::light_block(Rect block, SurfaceSamples* samples) {
    if constexpr (std::is_same_v<Pixel, Premultiplied> || std::is_same_v<Pixel, LinearRgba>) {
        lighting_->light<Pixel>(block, samples, image_);
    }
}

template <class Pixel> void GeometryRenderer<Pixel>::light(Rect strip) {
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
        for (std::size_t sample = 1; sample < 4 && has_solids && !list_.style.antialias; ++sample) {
            samples.first[sample] = samples.first[0];
            samples.second[sample] = samples.second[0];
        }
        light_block(block, has_solids ? &samples : nullptr);
    }
}

template <class Pixel> void GeometryRenderer<Pixel>::keep_depths(Rect strip, const gl::Sampling& sampling) {
    const Camera& camera = list_.space->camera;
    const DepthScale scale{static_cast<float>(1 / camera.far),
                           static_cast<float>(camera.inverse_depth_span() * 0x1p-23), 0};
    for (int y = 0; y < strip.height(); ++y) {
        // With one sample per pixel, the two depth textures hold the even and the odd rows.
        const auto row_of = [&](int half) {
            return strips_[half == 0 ? 2 : 3].data() +
                   std::ptrdiff_t{2} * one_strip.width * (y / sampling.pitch);
        };
        to_inverse_depth(
            row_of(y % sampling.pitch), sampling == gl::pixel_centres ? nullptr : row_of(1),
            lighting_ ? stored_depth_shift : 0, scale, std::is_same_v<Pixel, LinearRgba>,
            {inverse_depth_.at(strip.left, strip.top + y), inverse_depth_.at(strip.right, strip.top + y)});
    }
}

template class GeometryRenderer<Premultiplied>;
template class GeometryRenderer<LinearRgba>;
template class GeometryRenderer<Id>;
template class GeometryRenderer<ViewNormal>;

} // namespace seedreel
