#include "io/image/jpeg.hpp"

#include "core/base/text.hpp"
#include "io/encoder.hpp"
#include "io/image/stb_writers.hpp"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <fmt/format.h>
#include <jpeglib.h>
#include <libexif/exif-data.h>

// The numbers of libjpeg's messages depend on the version that jpeglib.h defines, so this header comes later.
#include <jerror.h>

namespace seedreel {
namespace {

constexpr std::string_view exif_mark{"Exif\0\0", 6};

const unsigned char* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// Decodes a JPEG with libjpeg. libjpeg only warns about both odd headers and missing data. This class
/// accepts odd headers, and throws an InputError for missing data.
class JpegDecoder {
public:
    explicit JpegDecoder(std::string_view bytes) : bytes_(bytes) {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = [](j_common_ptr jpeg) { of(jpeg).give_up(); };
        errors_.emit_message = [](j_common_ptr jpeg, int level) {
            if (level < 0 && !of(jpeg).is_harmless()) {
                of(jpeg).give_up();
            }
        };
        progress_.progress_monitor = [](j_common_ptr jpeg) {
            // Limit the number of scans, since each takes a pass over the whole picture, however short it is.
            if (constexpr int most_scans = 500; of(jpeg).jpeg_.input_scan_number > most_scans) {
                jpeg->err->msg_code = JERR_BAD_SCAN_SCRIPT;
                jpeg->err->msg_parm.i[0] = most_scans;
                of(jpeg).give_up();
            }
        };
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

    Size read_header(int longest_side) {
        call([this] {
            jpeg_create_decompress(&jpeg_);
            jpeg_.progress = &progress_;
            jpeg_mem_src(&jpeg_, unsigned_bytes(bytes_), bytes_.size());
            jpeg_save_markers(&jpeg_, JPEG_COM, UINT16_MAX);
            jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, UINT16_MAX);
            jpeg_save_markers(&jpeg_, JPEG_APP0 + 2, UINT16_MAX);
            jpeg_save_markers(&jpeg_, JPEG_APP0 + 15, UINT16_MAX);
            jpeg_read_header(&jpeg_, TRUE);
        });
        require_within_size_limits(jpeg_.image_width, jpeg_.image_height, "this JPEG", longest_side);
        return {static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height)};
    }

    /// Returns the data of each comment, APP1, APP2 or APP15 segment in the header that begins with `start`.
    [[nodiscard]] std::vector<std::string_view> segments(std::string_view start) const {
        std::vector<std::string_view> found;
        for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
            if (const std::string_view data = as_text(std::span(marker->data, marker->data_length));
                data.starts_with(start)) {
                found.push_back(data);
            }
        }
        return found;
    }

    /// Returns the file's ICC profile, or an empty string if the profile is absent or incomplete.
    std::string profile() {
        JOCTET* bytes = nullptr;
        unsigned size = 0;
        call([&] { jpeg_read_icc_profile(&jpeg_, &bytes, &size); });
        const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
        return std::string(as_text(std::span(bytes, size)));
    }

    [[nodiscard]] bool is_cmyk() const {
        return jpeg_.jpeg_color_space == JCS_CMYK || jpeg_.jpeg_color_space == JCS_YCCK;
    }

    /// Decodes the pixels into `image`, which must have the file's size. A CMYK file gives its four inks in
    /// place of RGBA.
    void read_pixels(Image& image) {
        call([&] {
            jpeg_.out_color_space = is_cmyk() ? JCS_CMYK : JCS_EXT_RGBA;
            // This transform is in integers, and the same on every processor.
            jpeg_.dct_method = JDCT_ISLOW;
            jpeg_start_decompress(&jpeg_);
            while (jpeg_.output_scanline < jpeg_.output_height) {
                auto* row = reinterpret_cast<JSAMPLE*>(image.at(0, static_cast<int>(jpeg_.output_scanline)));
                jpeg_read_scanlines(&jpeg_, &row, 1);
            }
        });
        const bool had_every_scan = has_every_scan();
        call([this] { jpeg_finish_decompress(&jpeg_); });
        if (has_run_out_ && !had_every_scan) {
            throw InputError("this JPEG is damaged: it is cut short");
        }
    }

private:
    static JpegDecoder& of(j_common_ptr jpeg) { return *static_cast<JpegDecoder*>(jpeg->client_data); }

    /// Runs `work`, which calls libjpeg, and turns a libjpeg error into an InputError. An exception must not
    /// unwind through C code, so the error handler returns here with longjmp.
    template <class Work> void call(const Work& work) {
        if (setjmp(escape_) != 0) {
            std::array<char, JMSG_LENGTH_MAX> reason{};
            errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), reason.data());
            throw InputError(
                fmt::format("this JPEG is damaged: {}", has_run_out_ ? "it is cut short" : reason.data()));
        }
        work();
    }

    [[noreturn]] void give_up() { std::longjmp(escape_, 1); }

    bool is_harmless() {
        switch (errors_.msg_code) {
        case JWRN_JPEG_EOF:
            // Only the closing marker may be missing. If data is, another warning follows, except in
            // arithmetic coding.
            has_run_out_ = true;
            return jpeg_.arith_code == FALSE;
        case JWRN_EXTRANEOUS_DATA:
            return jpeg_.input_scan_number == 0 || has_run_out_ ||
                   is_padding(static_cast<std::size_t>(errors_.msg_parm.i[0]));
        case JWRN_NOT_SEQUENTIAL:
        case JWRN_JFIF_MAJOR:
        case JWRN_ADOBE_XFORM:
        case JWRN_BOGUS_ICC:
            return true;
        default:
            return false;
        }
    }

    /// Whether the `count` bytes that libjpeg has just skipped after a scan are harmless filler. Damage can
    /// end a scan early, and then the skipped bytes are the rest of its data, which are many and varied.
    [[nodiscard]] bool is_padding(std::size_t count) const {
        constexpr std::size_t few = 64;
        const std::size_t end = bytes_.size() - jpeg_.src->bytes_in_buffer;
        const std::string_view skipped = bytes_.substr(end - std::min(count, end), count);
        return count <= few ||
               static_cast<std::size_t>(std::ranges::count(skipped, skipped[skipped.size() / 2])) + few >=
                   count;
    }

    /// Whether the scans that were read give every component in full. A file with several scans can be cut
    /// between two of them without any error from libjpeg.
    [[nodiscard]] bool has_every_scan() const {
        for (int i = 0; i < jpeg_.num_components; ++i) {
            const auto is_exact = [](int bits_left) { return bits_left == 0; };
            if (jpeg_.comp_info[i].quant_table == nullptr ||
                (jpeg_.coef_bits != nullptr && !std::ranges::all_of(jpeg_.coef_bits[i], is_exact))) {
                return false;
            }
        }
        return true;
    }

    std::string_view bytes_;
    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf escape_{};
    bool has_run_out_ = false;
};

/// Converts CMYK inks, where 255 is no ink, to RGB by the simple formula for a file that has no ICC profile.
Color plain_color_of(Color inks) {
    const auto level = [black = inks.a](std::uint8_t ink) {
        return static_cast<std::uint8_t>((ink * black + 127) / 255);
    };
    return {level(inks.r), level(inks.g), level(inks.b), 255};
}

} // namespace

Orientation exif_orientation(std::string_view data) {
    const std::string segment = std::string(data.starts_with(exif_mark) ? "" : exif_mark).append(data);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(unsigned_bytes(segment), static_cast<unsigned>(segment.size())),
        exif_data_unref);
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    const int code = entry != nullptr && entry->size >= 2
                         ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))
                         : 1;
    // The codes run from 1, which is upright, to 8.
    return {code == 2 || code == 3 || code == 7 || code == 8,
            code == 3 || code == 4 || code == 6 || code == 7, code >= 5 && code <= 8};
}

Picture decode_jpeg(std::string_view bytes, int longest_side) {
    JpegDecoder decoder(bytes);
    Picture picture{Image(decoder.read_header(longest_side))};
    for (const std::string_view part : decoder.segments(jpeg_recipe_keyword)) {
        picture.metadata.recipe += part.substr(jpeg_recipe_keyword.size());
    }
    for (const std::string_view part : decoder.segments(jpeg_revision_keyword)) {
        picture.metadata.revision = read_revision(part.substr(jpeg_revision_keyword.size()));
    }
    const auto exif = decoder.segments(exif_mark);
    const Orientation orientation = exif.empty() ? Orientation() : exif_orientation(exif.front());
    picture.profile = decoder.profile();
    decoder.read_pixels(picture.image);
    picture.turn(orientation);
    if (decoder.is_cmyk()) {
        const std::span<Color> pixels = picture.image.pixels();
        picture.original.emplace<std::vector<Color>>(pixels.begin(), pixels.end());
        std::ranges::transform(pixels, pixels.begin(), plain_color_of);
    }
    return picture;
}

namespace {

constexpr std::size_t end_of_jfif_header = 20;

std::string jpeg_segment(char marker, std::string_view keyword, std::string_view text) {
    const std::size_t length = 2 + keyword.size() + text.size();
    return std::string{'\xff', marker, static_cast<char>(length >> 8U), static_cast<char>(length)}
        .append(keyword)
        .append(text);
}

std::string comment_segments(std::string_view recipe) {
    constexpr std::size_t longest_part = 65'000;
    std::string segments;
    for (const std::string_view part : utf8_pieces(recipe, longest_part)) {
        segments += jpeg_segment('\xfe', jpeg_recipe_keyword, part);
    }
    return segments;
}

class JpegEncoder final : public Encoder {
public:
    explicit JpegEncoder(EncoderSetup setup) : setup_(std::move(setup)) {}

    void write(const Frame& frame) override {
        // Above a quality of 90, stb does not subsample chroma, which would blur small coloured letters.
        constexpr int quality = 92;
        std::string file = stb_jpeg(frame.image(), quality);
        const FrameMetadata metadata = setup_.metadata(frame);
        file.insert(end_of_jfif_header,
                    comment_segments(metadata.recipe) +
                        jpeg_segment('\xef', jpeg_revision_keyword, revision_text(metadata.revision)));
        setup_.deliver({frame.position, true, file});
    }

private:
    EncoderSetup setup_;
};

} // namespace

std::optional<std::string> jpeg_with_recipe(std::string file, const std::string& old,
                                            const std::string& recipe) {
    const std::string segments = comment_segments(old);
    if (file.find(segments) != end_of_jfif_header) {
        return std::nullopt;
    }
    return file.replace(end_of_jfif_header, segments.size(), comment_segments(recipe));
}

std::unique_ptr<Encoder> make_jpeg_encoder(EncoderSetup setup) {
    return std::make_unique<JpegEncoder>(std::move(setup));
}

} // namespace seedreel
