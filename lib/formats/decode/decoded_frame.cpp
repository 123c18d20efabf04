#include "formats/decode/decoded_frame.hpp"

#include "base/error.hpp"
#include "formats/video/libav.hpp"
#include "image/yuv.hpp"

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

/// With libswscale's number for it.
std::pair<YuvMatrix, int> matrix_of(const AVFrame& frame) {
    switch (frame.colorspace) {
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
        return {bt601, SWS_CS_ITU601};
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return {{0.2627, 0.0593}, SWS_CS_BT2020};
    default:
        return {bt709, SWS_CS_ITU709};
    }
}

/// Fills `to`, which has its size, format and tags already.
void rescale(const AVFrame& from, AVFrame& to) {
    const auto release = [](SwsContext* context) { av::sws_freeContext(context); };
    const std::unique_ptr<SwsContext, decltype(release)> scaler(
        av::sws_getContext(from.width, from.height, format_of(from), to.width, to.height, format_of(to),
                           SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, nullptr, nullptr, nullptr));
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

/// Palettes, floats and the like become RGBA, so that all samples are whole numbers of up to 16 bits.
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

} // namespace

DecodedFrame::DecodedFrame(const AVFrame& frame)
    : frame_(with_plain_samples(frame)), layout_(av::av_pix_fmt_desc_get(format_of(*frame_))) {}

DecodedFrame::DecodedFrame(ImageView image) : DecodedFrame(*frame_of(image)) {}

Size DecodedFrame::size() const { return {frame_->width, frame_->height}; }

bool DecodedFrame::is_rgb() const { return (layout_->flags & AV_PIX_FMT_FLAG_RGB) != 0; }

bool DecodedFrame::has_matrix_tag() const { return is_rgb() || frame_->colorspace != AVCOL_SPC_UNSPECIFIED; }

std::string DecodedFrame::format() const { return layout_->name; }

std::size_t DecodedFrame::plane_count(bool with_alpha) const {
    return with_alpha || (layout_->flags & AV_PIX_FMT_FLAG_ALPHA) == 0 ? layout_->nb_components
                                                                       : layout_->nb_components - 1U;
}

int DecodedFrame::highest_level() const { return (1 << layout_->comp[0].depth) - 1; }

void DecodedFrame::read_row(int component, int x, int y, std::span<std::uint16_t> samples) const {
    const AVComponentDescriptor& own = layout_->comp[component];
    if (own.depth == 8 && own.step == 1) {
        // The usual layout, for which a plain copy is many times faster.
        std::copy_n(frame_->data[own.plane] + std::ptrdiff_t{y} * frame_->linesize[own.plane] + x,
                    samples.size(), samples.begin());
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

std::pair<double, double> DecodedFrame::scale_of(int component) const {
    const double unit = (highest_level() + 1) / 256.0;
    const bool is_chroma = component > 0 && !is_rgb();
    if (has_full_range(*frame_)) {
        return {is_chroma ? 128 * unit : 0, 255.0 / highest_level()};
    }
    return {(is_chroma ? 128 : 16) * unit, 255 / ((is_chroma ? 224 : 219) * unit)};
}

void DecodedFrame::read_plane(std::size_t index, Raster<std::uint16_t>& samples) const {
    const Rect area = samples_of(static_cast<int>(index), Rect::of(size()));
    if (samples.area() != area) {
        samples = Raster<std::uint16_t>(area);
    }
    for (int y = 0; y < area.bottom; ++y) {
        read_row(static_cast<int>(index), 0, y, {samples.at(0, y), samples.at(area.right, y)});
    }
}

void DecodedFrame::read_luma(int x, int y, std::span<std::uint8_t> levels) const {
    std::array<std::uint16_t, max_side> samples;
    read_row(is_rgb() ? 1 : 0, x, y, std::span(samples).first(levels.size()));
    const auto [black, step] = scale_of(0);
    std::transform(samples.begin(), samples.begin() + std::ssize(levels), levels.begin(),
                   [zero = static_cast<float>(black), gain = static_cast<float>(step)](float sample) {
                       return nearest_level((sample - zero) * gain);
                   });
}

Vec3 DecodedFrame::mean_color(Rect area) const {
    const auto mean = [&](int component) {
        const Rect own = samples_of(component, area);
        std::vector<std::uint16_t> row(static_cast<std::size_t>(own.width()));
        std::int64_t sum = 0;
        for (int y = own.top; y < own.bottom; ++y) {
            read_row(component, own.left, y, row);
            sum += std::accumulate(row.begin(), row.end(), 0);
        }
        const auto [zero, step] = scale_of(component);
        return (static_cast<double>(sum) / static_cast<double>(own.size().area()) - zero) * step;
    };
    const Vec3 stored = layout_->nb_components < 3 ? Vec3{mean(0), 0, 0} : Vec3{mean(0), mean(1), mean(2)};
    return is_rgb() ? stored : matrix_of(*frame_).first.to_rgb(stored);
}

Image DecodedFrame::to_image(int longest) const {
    const double scale =
        std::min(static_cast<double>(longest) / std::max(frame_->width, frame_->height), 1.0);
    Image image({std::max(round_to_int(frame_->width * scale), 1),
                 std::max(round_to_int(frame_->height * scale), 1)});
    const av::FramePointer rgba = av::make_frame(image.size(), AV_PIX_FMT_RGBA);
    rescale(*frame_, *rgba);
    for (int y = 0; y < rgba->height; ++y) {
        std::copy_n(pixels_in_row(*rgba, y), rgba->width, image.at(0, y));
    }
    return image;
}

DecodedFrame DecodedFrame::converted_like(const DecodedFrame& other) const {
    const AVFrame& model = *other.frame_;
    if (model.format == frame_->format) {
        return *this;
    }
    const av::FramePointer result = av::make_frame(size(), format_of(model));
    result->colorspace = model.colorspace;
    result->color_range = model.color_range;
    // To the formats that seedreel writes, its own conversion is used, so that a lossless copy is exact.
    const bool is_ours = is_rgb() && !has_full_range(model) && matrix_of(model).second == SWS_CS_ITU709;
    const std::string name = replaced(other.format(), "yuva", "yuv");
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
