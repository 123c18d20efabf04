#include "io/image/openexr.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <mutex>
#include <set>
#include <strings.h>

namespace seedreel {

/// An OpenEXR input stream that reads bytes in memory. OpenEXR's StdISStream would copy the whole file.
class ExrMemoryStream final : public Imf::IStream {
public:
    explicit ExrMemoryStream(std::string_view bytes) : IStream("memory"), bytes_(bytes) {}

    bool read(char* target, int count) override {
        const auto wanted = static_cast<std::size_t>(count);
        if (position_ > bytes_.size() || wanted > bytes_.size() - position_) {
            throw Iex::InputExc("Unexpected end of file.");
        }
        position_ += bytes_.copy(target, wanted, position_);
        return position_ < bytes_.size();
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    std::size_t position_ = 0;
};

/// The colour channels of one layer in one part of an EXR file.
struct ExrLayer {
    int part = 0;
    /// The layer's name, which is empty for the channels that are in no layer.
    std::string name;
    ExrLayout::Model model = ExrLayout::Model::none;
    /// The full names of the red, green, blue and alpha channels. A grey layer has no green or blue name, and
    /// the alpha name is empty if there is no alpha.
    std::array<std::string, 4> channels;
};

namespace {

/// Returns the full name of a layer's channel, matched in any letter case, or "" if there is no such channel.
std::string find_channel(const Imf::ChannelList& channels, const std::string& layer, std::string_view name) {
    const std::string wanted = (layer.empty() ? "" : layer + ".").append(name);
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        if (strcasecmp(channel.name(), wanted.c_str()) == 0) {
            return channel.name();
        }
    }
    return {};
}

ExrLayer describe_layer(const Imf::ChannelList& channels, int part, const std::string& name) {
    using enum ExrLayout::Model;
    const auto find = [&](std::string_view channel) { return find_channel(channels, name, channel); };
    // Renderers name the three channels of a vector X, Y and Z, or U, V and W.
    for (const std::string_view letters : {"RGB", "XYZ", "UVW"}) {
        const std::array found{find(letters.substr(0, 1)), find(letters.substr(1, 1)),
                               find(letters.substr(2)), find("A")};
        if (!found[0].empty() && !found[1].empty() && !found[2].empty()) {
            return {part, name, ExrLayout::Model::rgb, found};
        }
    }
    if (!find("Y").empty()) {
        const bool has_chroma = part == 0 && !find("RY").empty() && !find("BY").empty();
        return {part, name, has_chroma ? luminance_chroma : grey, {find("Y"), "", "", find("A")}};
    }
    // A file with a single channel, such as Z, is grey.
    if (auto first = channels.begin(), second = first;
        first != channels.end() && ++second == channels.end()) {
        return {part, name, grey, {first.name()}};
    }
    return {part, name, none, {}};
}

/// Returns the layer that holds an EXR file's main image. That is the unnamed layer, or else the one with a
/// name that renderers give their finished image, or else the only one. If there is none, the result's model
/// is `none`.
ExrLayer find_main_layer(const Imf::MultiPartInputFile& file) {
    std::vector<ExrLayer> layers;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        std::set<std::string> names;
        header.channels().layers(names);
        if (names.empty() || describe_layer(header.channels(), part, "").model != ExrLayout::Model::none) {
            names = {""};
        }
        for (const std::string& name : names) {
            const ExrLayer layer = describe_layer(header.channels(), part, name);
            if (layer.model != ExrLayout::Model::none &&
                !(header.hasType() && Imf::isDeepData(header.type()))) {
                layers.push_back(layer);
            }
        }
    }
    for (const char* main_name : {"", "combined", "beauty", "rgba", "rgb"}) {
        for (const ExrLayer& layer : layers) {
            if (strcasecmp(layer.name.substr(layer.name.rfind('.') + 1).c_str(), main_name) == 0) {
                return layer;
            }
        }
    }
    return layers.size() == 1 ? layers.front() : ExrLayer();
}

Size window_size(const Imath::Box2i& window) { return {window.size().x + 1, window.size().y + 1}; }

ExrLayout describe_layout(const Imf::Header& header, const ExrLayer& layer) {
    ExrLayout layout{layer.model, window_size(header.displayWindow()), window_size(header.dataWindow()), {}};
    if (Imf::hasChromaticities(header)) {
        const auto point = [](const Imath::V2f& xy) { return Vec2{xy.x, xy.y}; };
        const Imf::Chromaticities& points = Imf::chromaticities(header);
        layout.primaries = {point(points.red), point(points.green), point(points.blue), point(points.white)};
    }
    const Imf::Channel* first = header.channels().findChannel(layer.channels[0]);
    layout.holds_integers = first != nullptr && first->type == Imf::UINT;
    layout.is_dwa =
        header.compression() == Imf::DWAA_COMPRESSION || header.compression() == Imf::DWAB_COMPRESSION;
    layout.is_in_layer = !layer.name.empty();
    layout.is_cropped = header.dataWindow() != header.displayWindow();
    layout.is_offset = header.displayWindow().min != Imath::V2i(0, 0);
    return layout;
}

} // namespace

struct ExrReader::File {
    explicit File(std::string_view contents)
        : bytes(contents), stream(bytes), parts(stream, 0, false), layer(find_main_layer(parts)),
          layout(describe_layout(parts.header(layer.part), layer)) {}

    /// Fills `pixels`, which covers the data window with `channels` floats a pixel, from a grey or RGB layer.
    void read_channels(float* pixels, std::size_t channels);
    /// Fills `pixels`, which covers the data window with `channels` floats a pixel, from a luminance-chroma
    /// layer.
    void read_luminance_chroma(float* pixels, std::size_t channels) const;
    void read_data_window(float* pixels, std::size_t channels) {
        layer.model == ExrLayout::Model::luminance_chroma ? read_luminance_chroma(pixels, channels)
                                                          : read_channels(pixels, channels);
    }

    std::string_view bytes;
    ExrMemoryStream stream;
    Imf::MultiPartInputFile parts;
    ExrLayer layer;
    ExrLayout layout;
};

void ExrReader::File::read_channels(float* pixels, std::size_t channels) {
    Imf::InputPart part(parts, layer.part);
    const Imath::Box2i window = part.header().dataWindow();
    Imf::FrameBuffer buffer;
    for (std::size_t channel = 0; channel < channels; ++channel) {
        if (!layer.channels[channel].empty()) {
            buffer.insert(layer.channels[channel],
                          Imf::Slice::Make(Imf::FLOAT, pixels + channel, window, channels * sizeof(float)));
        }
    }
    part.setFrameBuffer(buffer);
    part.readPixels(window.min.y, window.max.y);
    for (float* pixel = pixels; pixel != pixels + channels * layout.data_size.area(); pixel += channels) {
        if (layer.model == ExrLayout::Model::grey) {
            pixel[1] = pixel[2] = pixel[0];
        }
        if (channels == 4 && layer.channels[3].empty()) {
            pixel[3] = 1;
        }
    }
}

void ExrReader::File::read_luminance_chroma(float* pixels, std::size_t channels) const {
    // Only OpenEXR's RGBA interface reconstructs subsampled chroma.
    ExrMemoryStream from_start(bytes);
    Imf::RgbaInputFile file(from_start, layer.name, 0);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> halves(layout.data_size.area());
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1,
                        static_cast<std::size_t>(layout.data_size.width));
    file.readPixels(window.min.y, window.max.y);
    for (const Imf::Rgba& pixel : halves) {
        pixels =
            std::copy_n(std::array<float, 4>{pixel.r, pixel.g, pixel.b, pixel.a}.begin(), channels, pixels);
    }
}

ExrReader::ExrReader(const char* bytes, std::size_t count) {
    // These limits keep a damaged header from asking for huge tables before the caller can check the size.
    static std::once_flag once;
    std::call_once(once, [] {
        Imf::Header::setMaxImageSize(1 << 17, 1 << 17);
        Imf::Header::setMaxTileSize(max_side, max_side);
    });
    file_ = std::make_unique<File>(std::string_view(bytes, count));
}

ExrReader::~ExrReader() = default;

const ExrLayout& ExrReader::layout() const { return file_->layout; }

const char* ExrReader::text(const char* name) const {
    const auto* attribute = file_->parts.header(0).findTypedAttribute<Imf::StringAttribute>(name);
    return attribute != nullptr ? attribute->value().c_str() : "";
}

void ExrReader::read(float* pixels, std::size_t channels) const {
    const ExrLayout& layout = file_->layout;
    if (!layout.is_cropped) {
        file_->read_data_window(pixels, channels);
        return;
    }
    std::vector<float> data(channels * layout.data_size.area());
    file_->read_data_window(data.data(), channels);
    const Imf::Header& header = file_->parts.header(file_->layer.part);
    const Imath::V2i corner = header.dataWindow().min - header.displayWindow().min;
    const Rect shown = Rect::of(layout.size).within(Rect::of(layout.data_size).moved(corner.x, corner.y));
    const auto offset = [channels](int x, int y, Size size) {
        return static_cast<std::ptrdiff_t>(channels) * (std::ptrdiff_t{y} * size.width + x);
    };
    for (int y = shown.top; y < shown.bottom && !shown.empty(); ++y) {
        std::copy_n(data.begin() + offset(shown.left - corner.x, y - corner.y, layout.data_size),
                    channels * static_cast<std::size_t>(shown.width()),
                    pixels + offset(shown.left, y, layout.size));
    }
}

struct ExrWriter::File {
    Imf::Header header;
    Imf::FrameBuffer buffer;
    std::string bytes;
};

ExrWriter::ExrWriter(Size size) : file_(std::make_unique<File>()) {
    file_->header = Imf::Header(size.width, size.height);
    file_->header.compression() = Imf::ZIP_COMPRESSION;
}

ExrWriter::~ExrWriter() = default;

void ExrWriter::add_text(const char* name, const char* value) {
    file_->header.insert(name, Imf::StringAttribute(value));
}

void ExrWriter::add_channel(const char* name, const float* values) {
    file_->header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    file_->buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, values, file_->header.dataWindow()));
}

std::size_t ExrWriter::encode() {
    Imf::StdOSStream stream;
    {
        // The file's table of offsets is written by its destructor.
        Imf::OutputFile file(stream, file_->header, 0);
        file.setFrameBuffer(file_->buffer);
        file.writePixels(window_size(file_->header.dataWindow()).height);
    }
    file_->bytes = stream.str();
    return file_->bytes.size();
}

const char* ExrWriter::bytes() const { return file_->bytes.data(); }

} // namespace seedreel
