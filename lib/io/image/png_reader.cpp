#include "io/image/png_reader.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/encoder.hpp"
#include "io/image/jpeg.hpp"
#include "io/image/picture.hpp"

#include <fmt/format.h>
#include <map>
#include <memory>
#include <spng.h>
#include <zlib.h>

namespace seedreel {
namespace {

/// Collects a PNG's colour and orientation chunks, apart from its ICC profile, and applies them to a picture.
class PngTags {
public:
    static bool is_tag(std::string_view chunk_type);

    /// Stores a tag from a whole chunk, with its length, type and CRC. A damaged or repeated chunk is
    /// ignored.
    void add(std::string_view chunk);
    /// Turns the picture upright and sets its colour space. Its profile must already have been read.
    void apply(Picture& picture) const;

private:
    /// Returns the data of the chunk of this type, or nothing if it is absent or is not `length` bytes long.
    [[nodiscard]] std::optional<std::string_view> find(const char* type, std::size_t length) const;
    [[nodiscard]] std::optional<ColorSpace> coded_color_space() const;
    [[nodiscard]] ColorSpace calibrated_color_space() const;

    std::map<std::string, std::string> data_by_type_;
};

bool PngTags::is_tag(std::string_view chunk_type) {
    return std::ranges::count(std::array{"cICP", "sRGB", "gAMA", "cHRM", "eXIf"}, chunk_type) > 0;
}

void PngTags::add(std::string_view chunk) {
    if (chunk.size() < 12) {
        return;
    }
    const std::string_view type_and_data = chunk.substr(4, chunk.size() - 8);
    if (crc32_z(0, reinterpret_cast<const Bytef*>(type_and_data.data()), type_and_data.size()) ==
        big_endian(chunk.substr(chunk.size() - 4))) {
        data_by_type_.emplace(type_and_data.substr(0, 4), type_and_data.substr(4));
    }
}

std::optional<std::string_view> PngTags::find(const char* type, std::size_t length) const {
    const auto found = data_by_type_.find(type);
    return found != data_by_type_.end() && found->second.size() == length
               ? std::optional<std::string_view>(found->second)
               : std::nullopt;
}

/// Returns the colour space from the cICP chunk, if there is a usable one. The chunk holds H.273's codes for
/// the primaries, the transfer function and the matrix, and a flag for full range.
std::optional<ColorSpace> PngTags::coded_color_space() const {
    const auto codes = find("cICP", 4);
    const auto code = [&codes](std::size_t index) { return static_cast<std::uint8_t>((*codes)[index]); };
    constexpr int unspecified = 2;
    if (!codes || code(2) != 0 || (code(0) == unspecified && code(1) == unspecified)) {
        return std::nullopt;
    }
    auto space = ColorSpace::from_codes(code(0), code(1));
    if (space) {
        space->has_full_range = code(3) != 0;
    }
    return space;
}

/// Returns the colour space from the cHRM and gAMA chunks, with sRGB's values for whichever is missing. Both
/// chunks hold their numbers in units of 1/100,000.
ColorSpace PngTags::calibrated_color_space() const {
    const auto number = [](std::string_view data, std::size_t index) {
        return static_cast<double>(big_endian(data.substr(4 * index, 4))) / 100'000;
    };
    ColorSpace space;
    if (const auto points = find("cHRM", 32)) {
        const auto point = [&](std::size_t index) {
            return Vec2{number(*points, index), number(*points, index + 1)};
        };
        space.primaries = {point(2), point(4), point(6), point(0)};
    }
    if (const auto data = find("gAMA", 4)) {
        const double gamma = number(*data, 0);
        // Many programs write a gamma of about 1/2.2 to mean sRGB, and browsers show such files unchanged.
        const bool means_srgb = std::abs(gamma * 2.2 - 1) < 0.02 && !srgb_matrix(space.primaries);
        if (!means_srgb && gamma >= 0.01 && gamma <= 100) {
            space.transfer = ColorSpace::Transfer::gamma;
            space.exponent = 1 / gamma;
        }
    }
    return space;
}

void PngTags::apply(Picture& picture) const {
    // The PNG specification gives this order of precedence: cICP, iCCP, sRGB, and then cHRM with gAMA.
    picture.color_space = coded_color_space();
    if (!picture.color_space && picture.profile.empty() && !find("sRGB", 1)) {
        picture.color_space = calibrated_color_space();
    }
    if (const auto exif = data_by_type_.find("eXIf"); exif != data_by_type_.end()) {
        picture.turn(exif_orientation(exif->second));
    }
}

constexpr std::size_t most_chunk_bytes = std::size_t{64} << 20U;

/// Feeds libspng only the chunks that matter here. It refuses a file with over 1,000 others, and version 0.7
/// cannot be told a higher limit. The filter collects the colour and orientation tags itself, because libspng
/// does not know cICP.
class ChunkFilter {
public:
    ChunkFilter(InputFile* file, std::string head) : file_(file), buffer_(std::move(head)) {}

    /// The callback through which libspng reads the file. An exception must not unwind through C code, so it
    /// is stored in `failure`.
    static int read(spng_ctx* /*context*/, void* user, void* target, std::size_t count) {
        ChunkFilter& filter = *static_cast<ChunkFilter*>(user);
        try {
            filter.ran_out = filter.ran_out || !filter.copy_to(static_cast<char*>(target), count);
            return filter.ran_out ? SPNG_IO_EOF : 0;
        } catch (...) {
            filter.failure = std::current_exception();
            return SPNG_IO_ERROR;
        }
    }

    PngTags tags;
    bool ran_out = false;
    std::exception_ptr failure;

private:
    /// Returns the next `count` bytes of the file, or fewer at its end, without consuming them.
    std::string_view peek(std::size_t count) {
        if (buffer_.size() - used_ < count && file_ != nullptr) {
            buffer_ = buffer_.substr(used_) + file_->read(std::max(count, step));
            used_ = 0;
        }
        return std::string_view(buffer_).substr(used_, count);
    }

    /// Looks at the next chunk, decides whether to drop it, and collects it if it is a tag. A chunk is a
    /// length, a type, the data and a CRC. The data of a text chunk begins with its keyword.
    void begin_chunk() {
        constexpr std::string_view keyword_prefix = "seedreel:";
        const std::string_view start = peek(8 + keyword_prefix.size());
        left_in_chunk_ = big_endian(start.substr(0, 4)) + 12;
        const bool is_ancillary = start.size() > 8 && start[4] >= 'a' && start[4] <= 'z';
        is_dropped_ = is_ancillary && start.substr(4, 4) != "tRNS" && start.substr(4, 4) != "iCCP" &&
                      start.substr(8) != keyword_prefix;
        // Tags count only before the pixels, as the specification says and as browsers read them.
        const std::string_view type = start.substr(std::min<std::size_t>(start.size(), 4), 4);
        has_seen_pixels_ = has_seen_pixels_ || type == "IDAT";
        if (!has_seen_pixels_ && PngTags::is_tag(type) && left_in_chunk_ <= most_chunk_bytes) {
            tags.add(peek(left_in_chunk_));
        }
    }

    bool copy_to(char* target, std::size_t count) {
        while (count > 0) {
            if (left_in_chunk_ == 0) {
                begin_chunk();
            }
            const std::string_view bytes = peek(std::min(left_in_chunk_, is_dropped_ ? step : count));
            if (bytes.empty()) {
                return false;
            }
            used_ += bytes.size();
            left_in_chunk_ -= bytes.size();
            if (!is_dropped_) {
                target = std::ranges::copy(bytes, target).out;
                count -= bytes.size();
            }
        }
        return true;
    }

    static constexpr std::size_t step = std::size_t{1} << 16U;

    InputFile* file_;
    std::string buffer_;
    std::size_t used_ = 0;
    std::size_t left_in_chunk_ = png_signature.size();
    bool is_dropped_ = false;
    bool has_seen_pixels_ = false;
};

FrameMetadata metadata_in(spng_ctx* context) {
    FrameMetadata metadata;
    std::uint32_t count = 0;
    spng_get_text(context, nullptr, &count);
    std::vector<spng_text> texts(count);
    if (count > 0 && spng_get_text(context, texts.data(), &count) == 0) {
        for (const spng_text& text : texts) {
            const std::string_view keyword = text.keyword;
            if (keyword == png_recipe_keyword && text.text != nullptr) {
                metadata.recipe = text.text;
            } else if (keyword == png_state_keyword && text.text != nullptr) {
                metadata.state = text.text;
            } else if (keyword == png_pass_keyword && text.text != nullptr) {
                metadata.pass = text.text;
            } else if (keyword == png_revision_keyword && text.text != nullptr) {
                metadata.revision = read_revision(text.text);
            }
        }
    }
    return metadata;
}

/// Returns the error message for a file whose first bytes, `head`, are not PNG's signature. It recognises the
/// usual causes, which are Git LFS and Git's conversion of line ends.
std::string explain_signature(std::string_view head) {
    if (head.starts_with("version https://git-lfs")) {
        return "this is a Git LFS pointer, not the PNG itself; run `git lfs pull`, or have CI's checkout "
               "fetch LFS files";
    }
    if (head.starts_with("\x89PNG\n") || head.starts_with("\x89PNG\r\n\x1a\r\n") ||
        head.starts_with("\x89PNG\r\r\n")) {
        return "this PNG's line ends were converted, as Git does to text; put `*.png binary` in "
               ".gitattributes, "
               "then restore the file or write it again";
    }
    return "this is not a PNG file";
}

} // namespace

Picture read_png(InputFile* file, std::string head, int longest_side) {
    head += file != nullptr ? file->read(64) : "";
    if (!head.starts_with(png_signature) && !png_signature.starts_with(head)) {
        throw InputError(explain_signature(head));
    }
    ChunkFilter feed(file, std::move(head));
    const auto check = [&](int status) {
        if (feed.failure) {
            std::rethrow_exception(feed.failure);
        }
        if (status != 0) {
            throw InputError(fmt::format("this PNG is damaged: {}",
                                         status == SPNG_IO_EOF ? "it is cut short" : spng_strerror(status)));
        }
    };
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(0), spng_ctx_free);
    spng_ctx* context = owner.get();
    check(spng_set_chunk_limits(context, most_chunk_bytes, most_chunk_bytes));
    check(spng_set_png_stream(context, ChunkFilter::read, &feed));
    spng_ihdr header{};
    check(spng_get_ihdr(context, &header));
    require_within_size_limits(header.width, header.height, "this PNG", longest_side);

    Picture png{Image(Size{static_cast<int>(header.width), static_cast<int>(header.height)})};
    const std::span<Color> pixels = png.image.pixels();
    if (header.bit_depth == 16) {
        auto& deep = png.original.emplace<std::vector<std::uint16_t>>(pixels.size() * 4);
        check(spng_decode_image(context, deep.data(), deep.size() * 2, SPNG_FMT_RGBA16, SPNG_DECODE_TRNS));
        std::ranges::transform(deep, reinterpret_cast<std::uint8_t*>(pixels.data()),
                               [](int level) { return static_cast<std::uint8_t>((level + 128) / 257); });
    } else {
        check(
            spng_decode_image(context, pixels.data(), pixels.size_bytes(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    }
    check(spng_decode_chunks(context));
    // libspng forgives a file that ends inside its last chunk.
    check(feed.ran_out ? SPNG_IO_EOF : 0);
    png.metadata = metadata_in(context);
    if (spng_iccp profile{}; spng_get_iccp(context, &profile) == 0) {
        png.profile.assign(profile.profile, profile.profile_len);
    }
    feed.tags.apply(png);
    return png;
}

Picture read_png(const Path& path) {
    InputFile file(path);
    return located(path.string(), [&file] { return read_png(&file, {}, max_side); });
}

} // namespace seedreel
