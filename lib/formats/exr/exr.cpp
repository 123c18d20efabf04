#include "formats/exr/exr.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "system/stopwatch.hpp"

#include <tinyexr.h>

#include <cstdlib>

namespace seedreel {
namespace {

/// The format has no checksum, so this attribute holds the hash of the whole file, taken with its own digits
/// set to 0.
constexpr std::string_view checksum_attribute = "seedreel:checksum";
constexpr std::string_view blank_digits = "0000000000000000";

/// FFmpeg 5.1 misreads a file with a longer attribute, so a recipe is stored in numbered parts.
constexpr std::size_t longest_attribute = 255;

std::string recipe_attribute(std::size_t part) { return "seedreel:recipe:" + std::to_string(part + 1); }

/// An attribute is its name, its type, the length of its value in 32 bits, and the value. This finds a
/// string's value.
std::string_view string_attribute(std::string_view file, std::string_view name) {
    const std::string start = std::string(name) + '\0' + "string" + '\0';
    const std::size_t at = file.find(start);
    std::uint32_t length = 0;
    if (at == std::string_view::npos ||
        file.copy(reinterpret_cast<char*>(&length), sizeof length, at + start.size()) < sizeof length) {
        return {};
    }
    return file.substr(at + start.size() + sizeof length, length);
}

/// In the order of their names, as the format asks.
std::vector<std::pair<char, std::vector<float>>> channels_of(const Frame& frame, Pass pass) {
    if (pass == Pass::depth) {
        std::vector<float> depths;
        std::ranges::transform(frame.image<Distance>().pixels(), std::back_inserter(depths),
                               &Distance::value);
        return {{'Y', std::move(depths)}};
    }
    std::vector<std::pair<char, std::vector<float>>> channels{{'B', {}}, {'G', {}}, {'R', {}}};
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
    auto channels = channels_of(frame, pass);
    std::vector<EXRChannelInfo> names(channels.size());
    std::vector<unsigned char*> planes;
    for (auto& [letter, values] : channels) {
        names[planes.size()].name[0] = letter;
        planes.push_back(reinterpret_cast<unsigned char*>(values.data()));
    }
    std::vector<int> types(channels.size(), TINYEXR_PIXELTYPE_FLOAT);

    std::vector<std::pair<std::string, std::string>> texts{
        {std::string(checksum_attribute), std::string(blank_digits)},
        {"seedreel:state", metadata.state},
        {"seedreel:pass", metadata.pass}};
    for (std::size_t part = 0;
         const std::string_view piece : utf8_pieces(metadata.recipe, longest_attribute)) {
        texts.emplace_back(recipe_attribute(part++), piece);
    }
    std::vector<EXRAttribute> attributes;
    for (auto& [name, text] : texts) {
        EXRAttribute& attribute = attributes.emplace_back();
        std::ranges::copy(name, std::begin(attribute.name));
        std::ranges::copy(std::string_view("string"), std::begin(attribute.type));
        attribute.value = reinterpret_cast<unsigned char*>(text.data());
        attribute.size = static_cast<int>(text.size());
    }

    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = static_cast<int>(channels.size());
    header.channels = names.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    header.num_custom_attributes = static_cast<int>(attributes.size());
    header.custom_attributes = attributes.data();
    EXRImage image;
    InitEXRImage(&image);
    image.num_channels = header.num_channels;
    image.images = planes.data();
    image.width = size.width;
    image.height = size.height;

    unsigned char* bytes = nullptr;
    const std::size_t length = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
    if (bytes == nullptr) {
        throw std::bad_alloc();
    }
    std::string file(as_text(std::span(bytes, length)));
    const auto digits_at =
        static_cast<std::size_t>(string_attribute(file, checksum_attribute).data() - file.data());
    return file.replace(digits_at, blank_digits.size(), hash_hex(hash_text(file)));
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

FrameMetadata read_exr_metadata(std::string_view bytes, const std::string& name) {
    const std::string_view digits = string_attribute(bytes, checksum_attribute);
    if (digits.empty()) {
        return {};
    }
    std::string blanked(bytes);
    blanked.replace(static_cast<std::size_t>(digits.data() - bytes.data()), digits.size(), blank_digits);
    if (hash_hex(hash_text(blanked)) != digits) {
        throw InputError(name, "this EXR file is damaged, cut short, or rewritten by another program");
    }
    const auto text = [bytes](std::string_view key) { return std::string(string_attribute(bytes, key)); };
    FrameMetadata metadata{"", text("seedreel:state"), text("seedreel:pass")};
    std::size_t count = 0;
    for (std::string_view part; !(part = string_attribute(bytes, recipe_attribute(count++))).empty();) {
        metadata.recipe += part;
        bytes.remove_prefix(static_cast<std::size_t>(part.data() - bytes.data()));
    }
    return metadata;
}

} // namespace seedreel
