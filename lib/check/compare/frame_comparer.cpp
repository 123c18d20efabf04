#include "check/compare/frame_comparer.hpp"

namespace seedreel {
namespace {

using ColorModel = SampleFormat::Model;

std::size_t color_planes(const SampleFormat& format) { return format.model == ColorModel::grey ? 1 : 3; }

/// Returns the colours of both frames, converted so that their layouts differ at most in bit depth and range,
/// or in that one is grey.
std::array<DecodedFrame, 2> in_matching_layouts(const VideoFrame& expected, const VideoFrame& actual) {
    std::array frames{*expected.picture, *actual.picture};
    const auto is = [&frames](std::size_t side, ColorModel model) {
        return frames[side].sample_format().model == model;
    };
    for (std::size_t side = 0; side < 2; ++side) {
        if (is(side, ColorModel::rgb) && is(1 - side, ColorModel::yuv)) {
            frames[side] = frames[side].converted_like(frames[1 - side]);
        }
    }
    if (is(0, ColorModel::yuv) && is(1, ColorModel::yuv) &&
        expected.display.of(frames[0].sample_format().chroma_block) !=
            actual.display.of(frames[1].sample_format().chroma_block)) {
        return {frames[0].with_full_chroma(), frames[1].with_full_chroma()};
    }
    return frames;
}

/// Converts a plane's samples from one scale to another. Each scale is a zero point and a step, as
/// `SampleFormat::scale_of` gives them.
void change_scale(ImageOf<float>& plane, std::pair<double, double> from, std::pair<double, double> to,
                  bool rounds) {
    if (from == to) {
        return;
    }
    for (float& sample : plane.pixels()) {
        const double value = to.first + (sample - from.first) * from.second / to.second;
        sample = static_cast<float>(rounds ? round_to_int(value) : value);
    }
}

void turn_upright(ImageOf<float>& plane, Orientation display) {
    if (display != Orientation()) {
        ImageOf<float> upright(Rect::of(display.of(plane.area().size())));
        display.turn(plane, plane.area().size(), upright);
        plane = std::move(upright);
    }
}

ImageOf<float> even_plane(Size size, float value) {
    ImageOf<float> plane(Rect::of(size));
    std::ranges::fill(plane.pixels(), value);
    return plane;
}

} // namespace

Size FrameComparer::block_of(std::size_t plane) const {
    return plane == 0 || plane == alpha ? Size{1, 1} : format_.chroma_block;
}

float FrameComparer::neutral(std::size_t plane) const {
    return static_cast<float>(plane == alpha ? format_.highest() : format_.scale_of(plane).first);
}

void FrameComparer::read_planes(const VideoFrame& frame, const DecodedFrame& colors,
                                FramePlanes& planes) const {
    const SampleFormat colors_format = colors.sample_format();
    const Size size = frame.display.of(colors.size());
    for (std::size_t plane = 0; plane < color_planes(format_); ++plane) {
        if (plane < color_planes(colors_format)) {
            colors.read_plane(plane, planes[plane]);
            change_scale(planes[plane], colors_format.scale_of(plane), format_.scale_of(plane),
                         !format_.is_float());
            turn_upright(planes[plane], frame.display);
        } else if (format_.model == ColorModel::rgb) {
            planes[plane] = planes[0];
        } else {
            const auto [across, down] = block_of(plane);
            planes[plane] = even_plane({(size.width + across - 1) / across, (size.height + down - 1) / down},
                                       neutral(plane));
        }
    }
    if (const SampleFormat stored = frame.picture->sample_format(); stored.has_alpha) {
        frame.picture->read_plane(color_planes(stored), planes[alpha]);
        change_scale(planes[alpha], {0, 1 / stored.highest()}, {0, 1 / format_.highest()},
                     !format_.is_float());
        turn_upright(planes[alpha], frame.display);
    } else if (format_.has_alpha) {
        planes[alpha] = even_plane(size, neutral(alpha));
    }
}

void FrameComparer::excuse_clear_samples(std::size_t plane) {
    const Size block = block_of(plane);
    const auto is_clear = [&](int left, int top) {
        for (int i = 0; i < block.width * block.height; ++i) {
            const int x = left * block.width + i % block.width;
            const int y = top * block.height + i / block.width;
            if (expected_[alpha].nearest(x, y) != 0 || actual_[alpha].nearest(x, y) != 0) {
                return false;
            }
        }
        return true;
    };
    const Rect area = actual_[plane].area();
    for (int y = 0; y < area.bottom; ++y) {
        for (int x = 0; x < area.right; ++x) {
            if (is_clear(x, y)) {
                *actual_[plane].at(x, y) = *expected_[plane].at(x, y);
            }
        }
    }
}

std::int64_t FrameComparer::blank_ignored(std::size_t plane) {
    if (tolerance_.ignored.empty()) {
        return 0;
    }
    const auto [across, down] = block_of(plane);
    // The areas may overlap.
    ImageOf<std::uint8_t> is_blank(actual_[plane].area());
    for (const Rect pixels : tolerance_.ignored) {
        const Rect area = Rect{pixels.left / across, pixels.top / down, (pixels.right + across - 1) / across,
                               (pixels.bottom + down - 1) / down}
                              .within(is_blank.area());
        for (int y = area.top; y < area.bottom; ++y) {
            for (int x = area.left; x < area.right; ++x) {
                *actual_[plane].at(x, y) = *expected_[plane].at(x, y) = neutral(plane);
                *is_blank.at(x, y) = 1;
            }
        }
    }
    return std::ranges::count(is_blank.pixels(), 1);
}

std::string FrameComparer::loss() const {
    PlaneWatch watch;
    const double level = 255 / format_.highest();
    const auto color_of = [&, grey = neutral(1)](const FramePlanes& planes, std::size_t i) {
        const float second = planes[1].pixels()[i];
        const float third = planes[2].pixels()[i];
        if (format_.model == ColorModel::yuv) {
            return std::max(std::abs(second - grey), std::abs(third - grey)) * level;
        }
        const auto [least, most] = std::minmax({planes[0].pixels()[i], second, third});
        return (most - least) / 2 * level;
    };
    for (std::size_t i = 0; format_.model != ColorModel::grey && i < actual_[1].pixels().size(); ++i) {
        watch.add(PlaneWatch::Part::color, color_of(expected_, i), color_of(actual_, i));
    }
    for (std::size_t i = 0; format_.has_alpha && i < actual_[alpha].pixels().size(); ++i) {
        watch.add(PlaneWatch::Part::alpha, 255 - expected_[alpha].pixels()[i] * level,
                  255 - actual_[alpha].pixels()[i] * level);
    }
    return watch.loss();
}

Measures FrameComparer::measure(const VideoFrame& expected, const VideoFrame& actual) {
    const auto [expected_colors, actual_colors] = in_matching_layouts(expected, actual);
    const SampleFormat a = expected_colors.sample_format();
    const SampleFormat b = actual_colors.sample_format();
    format_ = {std::max(a.model, b.model), std::max(a.bits, b.bits), a.has_full_range && b.has_full_range,
               expected.picture->sample_format().has_alpha || actual.picture->sample_format().has_alpha,
               a.model == ColorModel::yuv ? expected.display.of(a.chroma_block)
                                          : actual.display.of(b.chroma_block)};
    if (format_.is_float() && format_.model == ColorModel::yuv) {
        // One frame is grey floats and the other is YCbCr, so the YCbCr's integer depth is used.
        format_.bits = std::min(a.bits, b.bits);
    }
    read_planes(expected, expected_colors, expected_);
    read_planes(actual, actual_colors, actual_);

    // An alpha plane that is opaque in both frames is left out, since it would only inflate the scores.
    const auto is_opaque = [full = neutral(alpha)](float sample) { return sample == full; };
    format_.has_alpha = format_.has_alpha && !(std::ranges::all_of(expected_[alpha].pixels(), is_opaque) &&
                                               std::ranges::all_of(actual_[alpha].pixels(), is_opaque));
    Measures result;
    const double allowed = tolerance_.levels * format_.highest() / 255;
    for (std::size_t plane = 0; plane <= alpha; ++plane) {
        if (plane == alpha ? !format_.has_alpha : plane >= color_planes(format_)) {
            continue;
        }
        if (format_.has_alpha && plane != alpha) {
            excuse_clear_samples(plane);
        }
        const std::int64_t ignored = blank_ignored(plane);
        const std::span<const float> wanted = expected_[plane].pixels();
        const std::span<const float> found = actual_[plane].pixels();
        for (std::size_t i = 0; i < found.size(); ++i) {
            result.differing += samples_apart(wanted[i], found[i]) > allowed ? 1 : 0;
        }
        result.compared += std::ssize(found) - ignored;
        result.similarity += Similarity(expected_[plane], actual_[plane], format_.highest(), ignored);
    }
    require_something_compared(result);
    result.loss = tolerance_.is_by_similarity() ? loss() : "";
    return result;
}

} // namespace seedreel
