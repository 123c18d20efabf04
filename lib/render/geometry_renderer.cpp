#include "render/geometry_renderer.hpp"

#include "core/base/error.hpp"
#include "core/system/stopwatch.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr Size one_block{ChangeMap::block, ChangeMap::block};
/// The size of the strips that are saved and compared. A strip's pixels fit in the processor's cache.
constexpr Size one_strip{30 * ChangeMap::block, ChangeMap::block};

using BlockWords = AlignedArray<std::uint32_t, block_pixels>;

/// Writes each pixel as the mean of its four samples' colours. Each addition sums two channels at once.
SEEDREEL_VECTOR_CODE void average_colors(const BlockSamples& __restrict samples,
                                         BlockWords& __restrict pixels) {
    constexpr std::uint32_t even_bytes = 0x00ff00ff;
    for (std::size_t i = 0; i < block_pixels; ++i) {
        std::uint32_t even = 0x00020002;
        std::uint32_t odd = even;
        for (const SamplePlane& plane : samples) {
            even += plane.first[i] & even_bytes;
            odd += plane.first[i] >> 8U & even_bytes;
        }
        pixels[i] = (even >> 2U & even_bytes) | (odd << 6U & ~even_bytes);
    }
}

/// Picks one of each pixel's four depth words. It is the second nearest, so that a solid that covers little
/// of the pixel does not count. With `takes_nearest` it is the nearest, because in linear light even a small
/// part of a pixel can be very bright.
SEEDREEL_VECTOR_CODE void pick_depths(const BlockSamples& __restrict samples, bool takes_nearest,
                                      BlockWords& __restrict depths) {
    for (std::size_t i = 0; i < block_pixels; ++i) {
        const std::uint32_t a = samples[0].second[i];
        const std::uint32_t b = samples[1].second[i];
        const std::uint32_t c = samples[2].second[i];
        const std::uint32_t d = samples[3].second[i];
        const std::uint32_t next =
            std::max(std::max(std::min(a, b), std::min(c, d)), std::min(std::max(a, b), std::max(c, d)));
        depths[i] = takes_nearest ? std::max(std::max(a, b), std::max(c, d)) : next;
    }
}

SEEDREEL_VECTOR_CODE void to_inverse_depth(const BlockWords& __restrict words, unsigned shift,
                                           DepthScale scale,
                                           AlignedArray<float, block_pixels>& __restrict inverse_depth) {
    for (std::size_t i = 0; i < block_pixels; ++i) {
        const auto depth = static_cast<float>(static_cast<std::int32_t>(words[i] >> shift));
        inverse_depth[i] = words[i] != 0 ? scale.far + scale.step * depth : 0;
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
    const std::optional<Camera> camera = list_.space ? std::optional(list_.space->camera) : std::nullopt;
    const bool is_new_view = std::exchange(camera_, camera) != camera;
    const bool is_all_new = std::exchange(generation_, list_.generation) != list_.generation || is_new_view;
    compares_blocks_ = list_.style.compares_blocks && !is_all_new;
    changes_ = ChangeMap(image_.size());
    list_.space ? draw_solids(is_all_new) : draw_flat_shapes();
    if (const GLenum error = gl::GetError(); error != GL_NO_ERROR) {
        throw MachineError(fmt::format("Mesa failed to draw a frame, with GL error {:#x}", error));
    }
    return {image_, changes_.since(0)};
}

template <class Pixel> void GeometryRenderer<Pixel>::draw_flat_shapes() {
    if (!flat_shapes_) {
        flat_shapes_.emplace(device_, list_);
    }
    flat_shapes_->draw([&](const gl::Canvas* canvas, Rect tile, Rect area) {
        for (const Rect part : compares_blocks_ ? divided(area, one_strip) : std::vector{area}) {
            repaint(part, [&] {
                canvas != nullptr
                    ? gl::resolve(*canvas, tile, part, image_.at(part.left, part.top), image_.size().width)
                    : fill_background(part);
            });
        }
    });
}

template <class Pixel> void GeometryRenderer<Pixel>::draw_solids(bool is_all_new) {
    if (!solids_) {
        solids_ = std::make_unique<gl::SolidCanvas>(device_, list_);
        if (gl::sample_content_of(list_) == SampleContent::surface) {
            lighting_.emplace(list_.style.size, std::is_same_v<Pixel, LinearRgba>);
        }
    }
    const std::vector<Rect> relit =
        lighting_ ? lighting_->begin_frame(list_, is_all_new) : std::vector<Rect>();
    solids_->draw(relit, [&](Rect block, BlockSamples* samples, bool has_changed) {
        repaint(block, [&] {
            if (list_.style.keeps_depth && has_changed) {
                samples != nullptr ? resolve_depths(block, *samples)
                                   : fill<InverseDepth>(block, {}, inverse_depth_);
            }
            resolve_solids(block, samples, has_changed);
        });
    });
}

template <class Pixel>
template <class Paint>
void GeometryRenderer<Pixel>::repaint(Rect area, const Paint& paint) {
    if (!compares_blocks_) {
        paint();
        changes_.mark(area, 1);
        return;
    }
    // Most blocks that are drawn again come out as they were, and later stages need not redo those.
    saved_pixels_.save(image_, area);
    saved_depths_.save(inverse_depth_, area);
    paint();
    for (const Rect block : divided(area, one_block)) {
        if (saved_pixels_.differs(block) || saved_depths_.differs(block)) {
            changes_.mark(block, 1);
        }
    }
}

template <class Pixel>
void GeometryRenderer<Pixel>::resolve_solids(Rect block, BlockSamples* samples, bool has_changed) {
    if constexpr (std::is_same_v<Pixel, Premultiplied> || std::is_same_v<Pixel, LinearRgba>) {
        if (lighting_) {
            if (samples != nullptr && !list_.style.antialias) {
                std::fill(samples->begin() + 1, samples->end(), samples->front());
            }
            lighting_->light<Pixel>(block, samples, has_changed, image_);
            return;
        }
    }
    if constexpr (sizeof(Pixel) == sizeof(Color)) {
        if (samples == nullptr) {
            fill_background(block);
        } else if (solids_->sample_count() == 1) {
            copy_block<Pixel>(samples->front().first.data(), block, image_);
        } else {
            BlockWords means;
            average_colors(*samples, means);
            copy_block<Pixel>(means.data(), block, image_);
        }
    }
}

template <class Pixel> void GeometryRenderer<Pixel>::resolve_depths(Rect block, const BlockSamples& samples) {
    const DepthScale scale = DepthScale::of(list_.space->camera);
    BlockWords words = samples.front().second;
    if (solids_->sample_count() > 1) {
        pick_depths(samples, std::is_same_v<Pixel, LinearRgba>, words);
    }
    AlignedArray<float, block_pixels> values;
    to_inverse_depth(words, lighting_ ? stored_depth_shift : 0, scale, values);
    copy_block<InverseDepth>(values.data(), block, inverse_depth_);
}

template <class Pixel> void GeometryRenderer<Pixel>::fill_background(Rect area) {
    if constexpr (sizeof(Pixel) == sizeof(Color)) {
        fill<Pixel>(area, std::bit_cast<Pixel>(list_.background()), image_);
    }
}

template class GeometryRenderer<Premultiplied>;
template class GeometryRenderer<LinearRgba>;
template class GeometryRenderer<Id>;
template class GeometryRenderer<ViewNormal>;

} // namespace seedreel
