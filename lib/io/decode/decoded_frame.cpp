#include "io/decode/decoded_frame.hpp"

#include "core/base/error.hpp"
#include "core/base/vector_code.hpp"
#include "core/image/yuv.hpp"
#include "io/video/libav.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <fmt/format.h>
#include <numeric>

namespace seedreel {
namespace {

AVPixelFormat format_of(const AVFrame& frame) { return static_cast<AVPixelFormat>(frame.format); }

bool has_full_range(const AVFrame& frame) {
    const AVPixFmtDescriptor& layout = *av::av_pix_fmt_desc_get(format_of(frame));
    const bool is_full_by_habit = layout.nb_components < 3 && frame.color_range != AVCOL_RANGE_MPEG;
    return frame.color_range == AVCOL_RANGE_JPEG || (layout.flags & AV_PIX_FMT_FLAG_RGB) != 0 ||
           std::string_view(layout.name).starts_with("yuvj") || is_full_by_habit;
}

/// Returns the frame's YCbCr matrix, and libswscale's SWS_CS_ number for it. The default is BT.709.
std::pair<YuvMatrix, int> matrix_of(const AVFrame& frame) {
    switch (frame.colorspace) {
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
        return {bt601, SWS_CS_ITU601};
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return {bt2020, SWS_CS_BT2020};
    case AVCOL_SPC_SMPTE240M:
        return {{0.212, 0.087}, SWS_CS_SMPTE240M};
    default:
        return {bt709, SWS_CS_ITU709};
    }
}

/// Returns the plain "yuv" pixel format for a full-range "yuvj" one, and any other format unchanged. Given a
/// "yuvj" format, libswscale decides on a change of range at once, and ignores the real ranges.
AVPixelFormat without_range(AVPixelFormat format) {
    return av::av_get_pix_fmt(replaced(av::av_pix_fmt_desc_get(format)->name, "yuvj", "yuv").c_str());
}

/// Scales and converts the pixels of `from` into `to`, whose size, format and colour tags must be set.
void rescale(const AVFrame& from, AVFrame& to) {
    const auto release = [](SwsContext* context) { av::sws_freeContext(context); };
    const std::unique_ptr<SwsContext, decltype(release)> scaler(
        av::sws_getContext(from.width, from.height, without_range(format_of(from)), to.width, to.height,
                           without_range(format_of(to)), SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT,
                           nullptr, nullptr, nullptr));
    if (!scaler) {
        throw InputError(fmt::format("this FFmpeg cannot convert {} to {}",
                                     av::av_pix_fmt_desc_get(format_of(from))->name,
                                     av::av_pix_fmt_desc_get(format_of(to))->name));
    }
    constexpr int unchanged = 1 << 16;
    av::sws_setColorspaceDetails(scaler.get(), av::sws_getCoefficients(matrix_of(from).second),
                                 has_full_range(from) ? 1 : 0, av::sws_getCoefficients(matrix_of(to).second),
                                 has_full_range(to) ? 1 : 0, 0, unchanged, unchanged);
    av::sws_scale(scaler.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize);
}

/// Returns a frame whose samples are integers of 8 to 16 bits. A frame with a palette, floats or any other
/// kind of sample is converted to 8-bit RGBA.
av::FramePointer with_plain_samples(const AVFrame& frame) {
    const AVPixFmtDescriptor& layout = *av::av_pix_fmt_desc_get(format_of(frame));
    constexpr auto unusual =
        AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
    if ((layout.flags & unusual) == 0 && layout.comp[0].depth >= 8 && layout.comp[0].depth <= 16) {
        return av::FramePointer(av::allocated(av::av_frame_clone(&frame)));
    }
    av::FramePointer plain = av::make_frame({frame.width, frame.height}, AV_PIX_FMT_RGBA);
    rescale(frame, *plain);
    return plain;
}

bool has_floats(const AVFrame& frame) {
    const AVPixFmtDescriptor& layout = *av::av_pix_fmt_desc_get(format_of(frame));
    return (layout.flags & AV_PIX_FMT_FLAG_FLOAT) != 0 && layout.comp[0].depth == 32;
}

void read_float_row(const AVFrame& frame, int component, int y, float* samples) {
    const AVPixFmtDescriptor* layout = av::av_pix_fmt_desc_get(format_of(frame));
    std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    std::vector<std::uint32_t> row(static_cast<std::size_t>(frame.width));
    av::av_read_image_line2(row.data(), planes.data(), frame.linesize, layout, 0, y, component, frame.width,
                            0, sizeof(std::uint32_t));
    std::ranges::transform(row, samples, [](std::uint32_t bits) { return std::bit_cast<float>(bits); });
}

SampleFormat sample_format_of(const AVFrame& frame) {
    using Model = SampleFormat::Model;
    const AVPixFmtDescriptor& layout = *av::av_pix_fmt_desc_get(format_of(frame));
    return {layout.nb_components < 3 ? Model::grey
                                     : ((layout.flags & AV_PIX_FMT_FLAG_RGB) != 0 ? Model::rgb : Model::yuv),
            has_floats(frame) ? 32 : layout.comp[0].depth,
            has_full_range(frame) || has_floats(frame),
            (layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0,
            {1 << layout.log2_chroma_w, 1 << layout.log2_chroma_h}};
}

Color* pixels_in_row(const AVFrame& frame, int y) {
    return reinterpret_cast<Color*>(frame.data[0] + std::ptrdiff_t{y} * frame.linesize[0]);
}

av::FramePointer frame_of(ImageView image) {
    av::FramePointer frame = av::make_frame(image.size(), AV_PIX_FMT_RGBA);
    for (int y = 0; y < frame->height; ++y) {
        std::copy_n(image.at(0, y), frame->width, pixels_in_row(*frame, y));
    }
    return frame;
}

av::FramePointer float_frame_of(const Picture& picture) {
    const Size size = picture.image.size();
    const auto floats = picture.samples<float>();
    const bool is_opaque =
        std::ranges::all_of(picture.image.pixels(), [](Color pixel) { return pixel.a == 255; });
    av::FramePointer frame = av::make_frame(size, is_opaque ? AV_PIX_FMT_GBRPF32 : AV_PIX_FMT_GBRAPF32);
    const AVPixFmtDescriptor& layout = *av::av_pix_fmt_desc_get(format_of(*frame));
    for (int channel = 0; channel < layout.nb_components; ++channel) {
        const int plane = layout.comp[channel].plane;
        for (std::ptrdiff_t y = 0; y < size.height; ++y) {
            auto* row = reinterpret_cast<float*>(frame->data[plane] + y * frame->linesize[plane]);
            for (std::ptrdiff_t x = 0; x < size.width; ++x) {
                row[x] = floats[static_cast<std::size_t>(4 * (y * size.width + x) + channel)];
            }
        }
    }
    return frame;
}

/// Returns the borders of `count` equal cells along one axis, clamped to a plane that is `limit` samples
/// long.
std::vector<double> cell_borders(double start, double length, int count, int limit) {
    std::vector<double> borders;
    for (int border = 0; border <= count; ++border) {
        borders.push_back(std::clamp<double>(start + length * border / count, 0, limit));
    }
    return borders;
}

/// Calls `use(sample, share)` for each sample between two borders, with the share of that span that it fills.
template <class Use> void for_each_overlap(double low, double high, Use use) {
    for (int sample = floor_to_int(low); sample < high && high > low; ++sample) {
        const double overlap = std::min(sample + 1.0, high) - std::max<double>(sample, low);
        use(sample, static_cast<float>(overlap / (high - low)));
    }
}

/// Returns the sum of `count` products, which must be a multiple of four.
float weighted_sum(const float* values, const float* weights, std::size_t count) {
    Rgba sums{};
    for (std::size_t i = 0; i < count; i += 4) {
        std::array<Rgba, 2> factors;
        std::memcpy(&factors[0], values + i, sizeof(Rgba));
        std::memcpy(&factors[1], weights + i, sizeof(Rgba));
        sums += factors[0] * factors[1];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

SEEDREEL_VECTOR_CODE void add_weighted(std::span<const std::uint16_t> samples, float weight,
                                       float* __restrict sums) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
        sums[i] += static_cast<float>(samples[i]) * weight;
    }
}

} // namespace

std::pair<double, double> SampleFormat::scale_of(std::size_t plane) const {
    const double unit = (highest() + 1) / 256;
    const bool is_chroma = plane > 0 && model == Model::yuv;
    if (has_full_range) {
        return {is_chroma ? 128 * unit : 0, 255 / highest()};
    }
    return {(is_chroma ? 128 : 16) * unit, 255 / ((is_chroma ? 224 : 219) * unit)};
}

DecodedFrame::DecodedFrame(const AVFrame& frame)
    : floats_(av::FramePointer(has_floats(frame) ? av::allocated(av::av_frame_clone(&frame)) : nullptr)),
      frame_(with_plain_samples(frame)), layout_(av::av_pix_fmt_desc_get(format_of(*frame_))) {}

DecodedFrame::DecodedFrame(ImageView image) : DecodedFrame(*frame_of(image)) {}

DecodedFrame::DecodedFrame(const Picture& picture)
    : DecodedFrame(*(picture.samples<float>().empty() ? frame_of(picture.image) : float_frame_of(picture))) {}

Size DecodedFrame::size() const { return {frame_->width, frame_->height}; }

bool DecodedFrame::is_rgb() const { return (layout_->flags & AV_PIX_FMT_FLAG_RGB) != 0; }

bool DecodedFrame::has_matrix_tag() const { return is_rgb() || frame_->colorspace != AVCOL_SPC_UNSPECIFIED; }

std::string DecodedFrame::format() const {
    return av::av_pix_fmt_desc_get(format_of(floats_ ? *floats_ : *frame_))->name;
}

SampleFormat DecodedFrame::sample_format() const { return sample_format_of(floats_ ? *floats_ : *frame_); }

ColorTags DecodedFrame::tags() const {
    return {frame_->color_primaries, frame_->color_trc, frame_->colorspace};
}

DecodedFrame DecodedFrame::scaled_to(Size new_size) const {
    if (new_size == size()) {
        return *this;
    }
    const av::FramePointer result = av::make_frame(new_size, format_of(*frame_));
    result->colorspace = frame_->colorspace;
    result->color_range = frame_->color_range;
    result->color_primaries = frame_->color_primaries;
    result->color_trc = frame_->color_trc;
    rescale(*frame_, *result);
    return DecodedFrame(*result);
}

Words DecodedFrame::color_tags() const {
    const AVColorTransferCharacteristic curve = frame_->color_trc;
    // These transfer functions differ too little from BT.709's for a player to tell them apart.
    const bool is_usual_curve = curve == AVCOL_TRC_UNSPECIFIED || curve == AVCOL_TRC_IEC61966_2_1 ||
                                curve == AVCOL_TRC_SMPTE170M || curve == AVCOL_TRC_BT2020_10;
    const auto named = [](const char* name) {
        return name == nullptr || name == std::string_view("unknown") ? "bt709" : name;
    };
    Words tags{named(av::av_color_primaries_name(frame_->color_primaries)),
               named(is_usual_curve ? nullptr : av::av_color_transfer_name(curve))};
    if (sample_format().model == SampleFormat::Model::yuv) {
        tags.emplace_back(matrix_of(*frame_).second == SWS_CS_ITU601
                              ? "bt601"
                              : named(av::av_color_space_name(frame_->colorspace)));
    }
    return tags;
}

void DecodedFrame::read_row(int component, int x, int y, std::span<std::uint16_t> samples) const {
    const AVComponentDescriptor& storage = layout_->comp[component];
    if (storage.depth == 8 && storage.step == 1) {
        // Planar samples are the usual case, and a plain copy of them is many times faster.
        std::copy_n(frame_->data[storage.plane] + std::ptrdiff_t{y} * frame_->linesize[storage.plane] + x,
                    samples.size(), samples.begin());
        return;
    }
    if (storage.step == 2 && storage.depth > 8 && storage.shift == 0 &&
        (layout_->flags & AV_PIX_FMT_FLAG_BE) == 0 && std::endian::native == std::endian::little) {
        std::memcpy(samples.data(),
                    frame_->data[storage.plane] + std::ptrdiff_t{y} * frame_->linesize[storage.plane] +
                        std::ptrdiff_t{2} * x,
                    samples.size_bytes());
        return;
    }
    std::array<const std::uint8_t*, 4> planes{frame_->data[0], frame_->data[1], frame_->data[2],
                                              frame_->data[3]};
    av::av_read_image_line2(samples.data(), planes.data(), frame_->linesize, layout_, x, y, component,
                            static_cast<int>(samples.size()), 0, sizeof(std::uint16_t));
}

Rect DecodedFrame::samples_of(int component, Rect area) const {
    if (component != 1 && component != 2) {
        return area;
    }
    const int across = layout_->log2_chroma_w;
    const int down = layout_->log2_chroma_h;
    return {area.left >> across, area.top >> down, ((area.right - 1) >> across) + 1,
            ((area.bottom - 1) >> down) + 1};
}

void DecodedFrame::read_plane(std::size_t index, ImageOf<float>& samples) const {
    const auto component = static_cast<int>(index);
    const Rect area = samples_of(component, Rect::of(size()));
    if (samples.area() != area) {
        samples = ImageOf<float>(area);
    }
    std::vector<std::uint16_t> row(static_cast<std::size_t>(area.right));
    for (int y = 0; y < area.bottom; ++y) {
        if (floats_) {
            read_float_row(*floats_, component, y, samples.at(0, y));
        } else {
            read_row(component, 0, y, row);
            std::ranges::copy(row, samples.at(0, y));
        }
    }
}

void DecodedFrame::read_luma(int x, int y, std::span<std::uint8_t> levels) const {
    std::array<std::uint16_t, max_side> samples;
    read_row(is_rgb() ? 1 : 0, x, y, std::span(samples).first(levels.size()));
    const auto [black, step] = sample_format_of(*frame_).scale_of(0);
    std::transform(samples.begin(), samples.begin() + std::ssize(levels), levels.begin(),
                   [zero = static_cast<float>(black), gain = static_cast<float>(step)](float sample) {
                       return nearest_level((sample - zero) * gain);
                   });
}

Vec3 DecodedFrame::mean_color(Rect area) const {
    const auto mean = [&](int component) {
        const Rect covered = samples_of(component, area);
        std::vector<std::uint16_t> row(static_cast<std::size_t>(covered.width()));
        std::int64_t sum = 0;
        for (int y = covered.top; y < covered.bottom; ++y) {
            read_row(component, covered.left, y, row);
            sum += std::accumulate(row.begin(), row.end(), 0);
        }
        const auto [zero, step] = sample_format_of(*frame_).scale_of(static_cast<std::size_t>(component));
        return (static_cast<double>(sum) / static_cast<double>(covered.size().area()) - zero) * step;
    };
    return rgb_of(layout_->nb_components < 3 ? Vec3{mean(0), 0, 0} : Vec3{mean(0), mean(1), mean(2)});
}

Vec3 DecodedFrame::rgb_of(Vec3 stored) const {
    if (!is_rgb() && frame_->colorspace == AVCOL_SPC_YCGCO) {
        return {stored.x - stored.y + stored.z, stored.x + stored.y, stored.x - stored.y - stored.z};
    }
    return is_rgb() ? stored : matrix_of(*frame_).first.to_rgb(stored);
}

ImageOf<float> DecodedFrame::reduced_component(int component, Bounds area, Size grid) const {
    const Size plane = samples_of(component, Rect::of(size())).size();
    const bool is_chroma = component == 1 || component == 2;
    const Vec2 scale{is_chroma ? 1.0 / (1 << layout_->log2_chroma_w) : 1,
                     is_chroma ? 1.0 / (1 << layout_->log2_chroma_h) : 1};
    const std::vector<double> columns =
        cell_borders(area.corner.x * scale.x, area.size.x * scale.x, grid.width, plane.width);
    const std::vector<double> rows =
        cell_borders(area.corner.y * scale.y, area.size.y * scale.y, grid.height, plane.height);
    const SampleFormat format = sample_format_of(*frame_);
    const bool is_alpha = format.has_alpha && component + 1 == layout_->nb_components;
    const auto [zero, step] = is_alpha ? std::pair{0.0, 255 / format.highest()}
                                       : format.scale_of(static_cast<std::size_t>(component));

    // Each cell of a row takes the same number of columns, so the loop over them is well predicted.
    const std::size_t taps =
        static_cast<std::size_t>(ceil_to_int(area.size.x * scale.x / grid.width) + 4) / 4 * 4;
    std::vector<float> weights(taps * columns.size());
    for (std::size_t cell = 0; cell + 1 < columns.size(); ++cell) {
        for_each_overlap(columns[cell], columns[cell + 1], [&, tap = cell * taps](int, float share) mutable {
            weights[tap++] = share * static_cast<float>(step);
        });
    }
    ImageOf<float> means(grid);
    std::vector<std::uint16_t> samples(static_cast<std::size_t>(plane.width));
    std::vector<float> sums(samples.size() + taps);
    for (std::size_t row = 0; row + 1 < rows.size(); ++row) {
        std::ranges::fill(sums, 0.0F);
        for_each_overlap(rows[row], rows[row + 1], [&](int y, float share) {
            read_row(component, 0, y, samples);
            add_weighted(samples, share, sums.data());
        });
        float* results = means.at(0, static_cast<int>(row));
        for (std::size_t cell = 0; cell + 1 < columns.size(); ++cell) {
            results[cell] =
                weighted_sum(&sums[static_cast<std::size_t>(columns[cell])], &weights[cell * taps], taps) -
                static_cast<float>(zero * step);
        }
    }
    return means;
}

ImageOf<Rgba> DecodedFrame::reduced(Bounds area, Size grid) const {
    ImageOf<Rgba> cells(grid, Rgba{0, 0, 0, sample_format().has_alpha ? 0.0F : 255.0F});
    for (int component = 0; component < layout_->nb_components; ++component) {
        const bool is_alpha = sample_format().has_alpha && component + 1 == layout_->nb_components;
        // The conversion to RGB is linear, so each component adds a colour of its own.
        const Vec3 color =
            rgb_of({component == 0 ? 1.0 : 0, component == 1 ? 1.0 : 0, component == 2 ? 1.0 : 0});
        const Rgba unit = is_alpha ? Rgba{0, 0, 0, 1}
                                   : Rgba{static_cast<float>(color.x), static_cast<float>(color.y),
                                          static_cast<float>(color.z), 0};
        const ImageOf<float> means = reduced_component(component, area, grid);
        std::ranges::transform(cells.pixels(), means.pixels(), cells.pixels().begin(),
                               [unit](Rgba sum, float mean) { return sum + unit * mean; });
    }
    const Vec2 cell{area.size.x / grid.width, area.size.y / grid.height};
    const Rect inside{ceil_to_int(-area.corner.x / cell.x - 0.01),
                      ceil_to_int(-area.corner.y / cell.y - 0.01),
                      floor_to_int((size().width - area.corner.x) / cell.x + 0.01),
                      floor_to_int((size().height - area.corner.y) / cell.y + 0.01)};
    if (inside.within(cells.area()) != cells.area()) {
        compute<Rgba>(cells.area(), cells,
                      [&](int x, int y) { return inside.holds(x, y) ? *cells.at(x, y) : Rgba{}; });
    }
    return cells;
}

Image DecodedFrame::to_image(int longest) const {
    const double scale =
        std::min(static_cast<double>(longest) / std::max(frame_->width, frame_->height), 1.0);
    Image image(Size{std::max(round_to_int(frame_->width * scale), 1),
                     std::max(round_to_int(frame_->height * scale), 1)});
    const av::FramePointer rgba = av::make_frame(image.size(), AV_PIX_FMT_RGBA);
    rescale(*frame_, *rgba);
    for (int y = 0; y < rgba->height; ++y) {
        std::copy_n(pixels_in_row(*rgba, y), rgba->width, image.at(0, y));
    }
    return image;
}

Picture DecodedFrame::to_picture() const {
    Picture picture{to_image(max_compared_side)};
    const SampleFormat stored = sample_format();
    if (stored.bits == 8 || stored.model == SampleFormat::Model::yuv) {
        return picture;
    }
    std::vector<float> values(4 * size().area(), static_cast<float>(stored.highest()));
    ImageOf<float> plane;
    for (std::size_t channel = 0; channel < (stored.has_alpha ? 4U : 3U); ++channel) {
        read_plane(stored.model == SampleFormat::Model::grey ? channel / 3 : channel, plane);
        for (std::size_t i = 0; i < plane.pixels().size(); ++i) {
            values[4 * i + channel] = plane.pixels()[i];
        }
    }
    if (stored.is_float()) {
        picture.original = std::move(values);
    } else {
        auto& deep = picture.original.emplace<std::vector<std::uint16_t>>(values.size());
        std::ranges::transform(values, deep.begin(), [&stored](float value) {
            return static_cast<std::uint16_t>(round_to_int(value * (UINT16_MAX / stored.highest())));
        });
    }
    return picture;
}

DecodedFrame DecodedFrame::converted_like(const DecodedFrame& other) const {
    return converted_to(other.frame_->format, *other.frame_);
}

DecodedFrame DecodedFrame::with_full_chroma() const {
    const int bits = layout_->comp[0].depth;
    return converted_to(
        av::av_get_pix_fmt(fmt::format("yuv444p{}", bits > 8 ? std::to_string(bits) : "").c_str()), *frame_);
}

DecodedFrame DecodedFrame::converted_to(int format, const AVFrame& tags) const {
    if (format == frame_->format) {
        return *this;
    }
    const av::FramePointer result = av::make_frame(size(), static_cast<AVPixelFormat>(format));
    result->colorspace = tags.colorspace;
    result->color_range = has_full_range(tags) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    // For the formats that seedreel writes, use seedreel's conversion and not libswscale's, so that a
    // lossless copy compares as exact.
    const bool is_ours = is_rgb() && !has_full_range(tags) && matrix_of(tags).second == SWS_CS_ITU709;
    const std::string name = replaced(av::av_pix_fmt_desc_get(format_of(*result))->name, "yuva", "yuv");
    const Planes planes = av::planes_of(*result);
    if (is_ours && name == "yuv420p" && frame_->width % 2 + frame_->height % 2 == 0) {
        to_yuv420(to_image(max_side), Rect::of(size()), planes);
    } else if (is_ours && name == "yuv444p10le") {
        to_yuv444_10(to_image(max_side), Rect::of(size()), planes);
    } else {
        rescale(*frame_, *result);
    }
    return DecodedFrame(*result);
}

} // namespace seedreel
