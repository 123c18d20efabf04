#include "io/image/exr.hpp"

#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "core/image/image.hpp"
#include "core/system/stopwatch.hpp"
#include "io/encoder.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// The name of the attribute that holds the hash of the whole file, since EXR has no checksum. The hash is
/// taken with the attribute's digits set to 0.
constexpr const char* checksum_attribute = "seedreel:checksum";
constexpr const char* blank_digits = "0000000000000000";

/// The most bytes in one string attribute. FFmpeg 5.1 misreads a file with a longer one, so a recipe is
/// stored in numbered parts.
constexpr std::size_t longest_attribute = 255;

std::string recipe_attribute(std::size_t part) { return "seedreel:recipe:" + std::to_string(part + 1); }

/// Runs `read`, and turns the errors of OpenEXR into an InputError.
template <class Read> auto reading_exr(std::string_view bytes, const Read& read) {
    try {
        return read(ExrReader(bytes.data(), bytes.size()));
    } catch (const InputError&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw InputError(fmt::format("this EXR file is damaged or cut short: {}",
                                     printable(replaced(error.what(), " \"memory\"", ""))));
    }
}

std::vector<std::pair<const char*, std::vector<float>>> channels_of(const Frame& frame, Pass pass) {
    if (pass == Pass::depth) {
        std::vector<float> depths;
        std::ranges::transform(frame.image<Distance>().pixels(), std::back_inserter(depths),
                               &Distance::value);
        return {{"Y", std::move(depths)}};
    }
    std::vector<std::pair<const char*, std::vector<float>>> channels{{"B", {}}, {"G", {}}, {"R", {}}};
    for (const Normal pixel : frame.image<Normal>().pixels()) {
        const Vec3 normal = pixel.vector();
        channels[0].second.push_back(static_cast<float>(normal.z));
        channels[1].second.push_back(static_cast<float>(normal.y));
        channels[2].second.push_back(static_cast<float>(normal.x));
    }
    return channels;
}

std::string exr_file(const Frame& frame, Size size, Pass pass, const FrameMetadata& metadata) {
    const Stopwatch stopwatch(Phase::compress);
    ExrWriter writer(size);
    const auto channels = channels_of(frame, pass);
    for (const auto& [name, values] : channels) {
        writer.add_channel(name, values.data());
    }
    writer.add_text(checksum_attribute, blank_digits);
    writer.add_text("seedreel:state", metadata.state.c_str());
    writer.add_text("seedreel:pass", metadata.pass.c_str());
    writer.add_text("seedreel:revision", revision_text(metadata.revision).c_str());
    for (std::size_t part = 0;
         const std::string_view piece : utf8_pieces(metadata.recipe, longest_attribute)) {
        writer.add_text(recipe_attribute(part++).c_str(), std::string(piece).c_str());
    }
    const std::size_t length = writer.encode();
    std::string file(writer.bytes(), length);
    // Attributes are stored in the order of their names, so the checksum comes before any other text.
    const std::string digits = hash_hex(hash_text(file));
    return file.replace(file.find(blank_digits), digits.size(), digits);
}

class ExrEncoder final : public Encoder {
public:
    explicit ExrEncoder(EncoderSetup setup) : setup_(std::move(setup)) {}

    void write(const Frame& frame) override {
        setup_.deliver({frame.position, true,
                        exr_file(frame, setup_.encoding.size, setup_.encoding.pass, setup_.metadata(frame))});
    }

private:
    EncoderSetup setup_;
};

} // namespace

std::unique_ptr<Encoder> make_exr_encoder(EncoderSetup setup) {
    return std::make_unique<ExrEncoder>(std::move(setup));
}

FrameMetadata read_exr_metadata(std::string_view bytes) {
    return reading_exr(bytes, [bytes](const ExrReader& file) -> FrameMetadata {
        const std::string_view digits = file.text(checksum_attribute);
        if (digits.empty()) {
            return {};
        }
        std::string blanked(bytes);
        blanked.replace(bytes.find(digits), digits.size(), blank_digits);
        if (hash_hex(hash_text(blanked)) != digits) {
            throw InputError("this EXR file is damaged, cut short, or rewritten by another program");
        }
        FrameMetadata metadata{"", file.text("seedreel:state"), file.text("seedreel:pass"),
                               read_revision(file.text("seedreel:revision"))};
        std::size_t count = 0;
        for (std::string_view part; !(part = file.text(recipe_attribute(count++).c_str())).empty();) {
            metadata.recipe += part;
        }
        return metadata;
    });
}

ExrLayout examine_exr(std::string_view bytes) {
    const ExrLayout layout = reading_exr(bytes, [](const ExrReader& file) { return file.layout(); });
    if (layout.model == ExrLayout::Model::none) {
        throw InputError(
            "this EXR file has no main image: it is deep, has no R, G and B channels, or has several "
            "layers and none named Combined; save it as one plain picture");
    }
    return layout;
}

std::vector<float> read_exr_pixels(std::string_view bytes, std::size_t channels) {
    return reading_exr(bytes, [channels](const ExrReader& file) {
        std::vector<float> values(channels * file.layout().size.area());
        file.read(values.data(), channels);
        return values;
    });
}

Picture decode_exr(std::string_view bytes, int longest_side) {
    const ExrLayout layout = examine_exr(bytes);
    for (const Size size : {layout.size, layout.data_size}) {
        require_within_size_limits(size.width, size.height, "this EXR file", longest_side);
    }
    Picture picture{.image = Image(layout.size), .original = read_exr_pixels(bytes, 4)};
    std::ranges::transform(picture.samples<float>(),
                           reinterpret_cast<std::uint8_t*>(picture.image.pixels().data()),
                           [](float value) { return nearest_level(value > 0 ? 255 * value : 0); });
    return picture;
}

} // namespace seedreel
