#include "io/video/yuv_converter.hpp"

#include "core/image/color_space.hpp"
#include "core/system/stopwatch.hpp"

#include <utility>
#include <zimg.h>

namespace seedreel {
namespace {

bool is_plain_bt709(const Encoding& encoding) {
    const VideoFormat& format = encoding.format;
    return encoding.chroma() == (encoding.depth() == 8 ? Chroma::c420 : Chroma::c444) &&
           format.range == SampleRange::limited && format.color == ColorSystem::bt709 && format.rotate == 0 &&
           format.pixel_aspect == 1 && format.interlace == Interlace::progressive;
}

void require_zimg(bool has_worked) {
    if (!has_worked) {
        std::array<char, 256> reason{};
        zimg_get_last_error(reason.data(), reason.size());
        throw MachineError(std::string("zimg cannot convert the frames: ") + reason.data());
    }
}

} // namespace

Size plane_bytes(const Encoding& encoding, std::size_t plane) {
    const Size block = plane == 1 || plane == 2 ? encoding.chroma_block() : Size{1, 1};
    const Size size = encoding.stored_size();
    return {size.width / block.width * (encoding.depth() > 8 ? 2 : 1), size.height / block.height};
}

/// A plane of bytes in which each row begins at a multiple of 64 bytes, as zimg requires.
class AlignedRows {
public:
    AlignedRows() = default;
    /// Allocates `size.height` rows of at least `size.width` bytes.
    explicit AlignedRows(Size size)
        : lines_((size.width + 63) / 64), memory_(Size{lines_, size.height}.area()) {}

    [[nodiscard]] std::ptrdiff_t stride() const { return std::ptrdiff_t{lines_} * 64; }
    [[nodiscard]] std::uint8_t* row(int y) {
        return reinterpret_cast<std::uint8_t*>(memory_.data()) + y * stride();
    }

private:
    struct alignas(64) Line {
        std::array<std::uint8_t, 64> bytes;
    };

    int lines_ = 0;
    std::vector<Line> memory_;
};

class YuvConverter::Zimg {
public:
    explicit Zimg(const Encoding& encoding)
        : encoding_(encoding), turned_(encoding.format.storing_turn().of(encoding.size)),
          planes_(encoding.alpha ? 4 : 3) {
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            rgb_[plane] = AlignedRows(turned_.size());
            yuv_[plane] = AlignedRows(plane_bytes(encoding, plane));
        }
        // In an interlaced frame, the chroma of each field is subsampled separately.
        if (encoding.format.interlace == Interlace::progressive) {
            add_graph(ZIMG_FIELD_PROGRESSIVE);
        } else {
            add_graph(ZIMG_FIELD_TOP);
            add_graph(ZIMG_FIELD_BOTTOM);
        }
    }

    void convert(ImageView image, const Planes& planes) {
        split(image);
        for (std::size_t field = 0; field < graphs_.size(); ++field) {
            zimg_image_buffer_const from{ZIMG_API_VERSION, {}};
            zimg_image_buffer to{ZIMG_API_VERSION, {}};
            for (std::size_t plane = 0; plane < planes_; ++plane) {
                const auto first_row = static_cast<int>(field);
                from.plane[plane] = {rgb_[plane].row(first_row), rgb_[plane].stride() * std::ssize(graphs_),
                                     ZIMG_BUFFER_MAX};
                to.plane[plane] = {yuv_[plane].row(first_row), yuv_[plane].stride() * std::ssize(graphs_),
                                   ZIMG_BUFFER_MAX};
            }
            require_zimg(zimg_filter_graph_process(graphs_[field].get(), &from, &to, scratch_.row(0), nullptr,
                                                   nullptr, nullptr, nullptr) == ZIMG_ERROR_SUCCESS);
        }
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            const Size bytes = plane_bytes(encoding_, plane);
            for (int y = 0; y < bytes.height; ++y) {
                std::copy_n(yuv_[plane].row(y), bytes.width, planes.row(plane, y));
            }
        }
    }

private:
    void add_graph(zimg_field_parity_e parity) {
        zimg_image_format from;
        zimg_image_format_default(&from, ZIMG_API_VERSION);
        from.width = static_cast<unsigned>(turned_.size().width);
        from.height =
            static_cast<unsigned>(turned_.size().height / (parity == ZIMG_FIELD_PROGRESSIVE ? 1 : 2));
        from.field_parity = parity;
        from.alpha = encoding_.alpha ? ZIMG_ALPHA_STRAIGHT : ZIMG_ALPHA_NONE;
        from.chroma_location = ZIMG_CHROMA_CENTER;
        zimg_image_format to = from;

        from.pixel_type = ZIMG_PIXEL_BYTE;
        from.color_family = ZIMG_COLOR_RGB;
        from.matrix_coefficients = ZIMG_MATRIX_RGB;
        from.transfer_characteristics = ZIMG_TRANSFER_BT709;
        from.color_primaries = ZIMG_PRIMARIES_BT709;
        from.pixel_range = ZIMG_RANGE_FULL;

        const ColorTags tags = tags_of(encoding_.format.color);
        to.width = static_cast<unsigned>(encoding_.stored_size().width);
        to.pixel_type = encoding_.depth() > 8 ? ZIMG_PIXEL_WORD : ZIMG_PIXEL_BYTE;
        to.depth = static_cast<unsigned>(encoding_.depth());
        to.subsample_w = static_cast<unsigned>(encoding_.chroma_block().width / 2);
        to.subsample_h = static_cast<unsigned>(encoding_.chroma_block().height / 2);
        to.color_family = ZIMG_COLOR_YUV;
        to.matrix_coefficients = static_cast<zimg_matrix_coefficients_e>(tags.matrix);
        to.transfer_characteristics = static_cast<zimg_transfer_characteristics_e>(tags.transfer);
        to.color_primaries = static_cast<zimg_color_primaries_e>(tags.primaries);
        to.pixel_range = encoding_.format.range == SampleRange::full ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;

        zimg_graph_builder_params choices;
        zimg_graph_builder_params_default(&choices, ZIMG_API_VERSION);
        choices.resample_filter_uv = ZIMG_RESIZE_BICUBIC;
        choices.nominal_peak_luminance = hdr_reference_white;
        // For HLG, zimg's approximation applies a gamma to each channel in place of BT.2100's OOTF.
        choices.allow_approximate_gamma = tags.transfer == ColorTags::hlg ? 0 : 1;
        graphs_.emplace_back(zimg_filter_graph_build(&from, &to, &choices), zimg_filter_graph_free);
        std::size_t bytes = 0;
        require_zimg(graphs_.back() &&
                     zimg_filter_graph_get_tmp_size(graphs_.back().get(), &bytes) == ZIMG_ERROR_SUCCESS);
        scratch_ = AlignedRows({std::max(static_cast<int>(bytes), static_cast<int>(scratch_.stride())), 1});
    }

    /// Rotates the image as it is to be stored, and copies each of its channels to a plane of `rgb_`.
    void split(ImageView image) {
        if (const Orientation turn = encoding_.format.storing_turn(); turn != Orientation()) {
            turn.turn(image, image.size(), turned_);
            image = turned_;
        }
        constexpr std::array channels{&Color::r, &Color::g, &Color::b, &Color::a};
        for (int y = 0; y < image.size().height; ++y) {
            for (std::size_t plane = 0; plane < planes_; ++plane) {
                std::ranges::transform(image.row(y, Rect::of(image.size())), rgb_[plane].row(y),
                                       channels[plane]);
            }
        }
    }

    const Encoding& encoding_;
    Image turned_;
    std::size_t planes_;
    std::array<AlignedRows, 4> rgb_;
    std::array<AlignedRows, 4> yuv_;
    /// zimg's conversion graphs: one for progressive video, or one for each of the two fields.
    std::vector<std::unique_ptr<zimg_filter_graph, decltype(&zimg_filter_graph_free)>> graphs_;
    AlignedRows scratch_;
};

YuvConverter::YuvConverter(const Encoding& encoding)
    : encoding_(encoding), zimg_(is_plain_bt709(encoding) ? nullptr : std::make_unique<Zimg>(encoding_)) {}

YuvConverter::~YuvConverter() = default;

void YuvConverter::convert(const Frame& frame, const Planes& planes) {
    const Stopwatch stopwatch(Phase::convert);
    if (zimg_) {
        zimg_->convert(frame.image(), planes);
        return;
    }
    for (const Rect area : frame.changed_since(std::exchange(converted_, frame.id))) {
        encoding_.depth() == 8 ? to_yuv420(frame.image(), area, planes)
                               : to_yuv444_10(frame.image(), area, planes);
    }
}

} // namespace seedreel
