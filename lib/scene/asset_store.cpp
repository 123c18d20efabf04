#include "scene/asset_store.hpp"

#include "formats/picture.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::uintmax_t mebibyte = 1U << 20U;
constexpr std::uintmax_t most_sound_bytes = 4096 * mebibyte;

/// What `make` gives for the asset's file, which it is asked for only once.
template <class Known, class Make> auto& remembered(Known& known, const Asset& asset, Make make) {
    const auto found = known.find(asset.hash);
    return (found != known.end() ? found
                                 : known.emplace(asset.hash, located(asset.path.string(), make)).first)
        ->second;
}

} // namespace

void AssetStore::locate(Asset& asset, std::string_view noun, std::uintmax_t most_bytes) {
    const auto refuse = [&](const Path& path, const std::string& fault) {
        throw InputError(asset.where, fmt::format("the {} {} {}", noun, in_quotes(path.string()), fault));
    };
    // To InputFile, a bare "-" is standard input.
    std::vector<Path> places{asset.path == "-" ? "./-" : asset.path};
    for (const Path& folder : asset.hash.empty() ? std::span<Path>() : folders_) {
        places.push_back(folder / asset.path.filename());
    }
    Path changed;
    for (const Path& path : places) {
        std::error_code error;
        if (!std::filesystem::exists(path, error)) {
            continue;
        }
        if (!std::filesystem::is_regular_file(path, error)) {
            refuse(path, "is a folder, a pipe or a device; name a plain file");
        }
        if (std::filesystem::file_size(path, error) > most_bytes) {
            refuse(path, fmt::format("is past the limit of {} MiB", most_bytes / mebibyte));
        }
        std::string& hash = hashes_[path];
        hash = hash.empty() ? file_hash(path) : hash;
        if (asset.hash.empty() || asset.hash == hash) {
            asset = {path, hash, asset.where};
            return;
        }
        changed = path;
    }
    if (!changed.empty()) {
        refuse(changed,
               fmt::format(
                   "has changed: its hash is {}, not {}; name the folder of the original with --assets, or "
                   "use this one with --set",
                   hashes_[changed], asset.hash));
    }
    refuse(asset.path, asset.hash.empty() ? "does not exist"
                                          : "is missing; put it there, or name its folder with --assets");
}

std::string AssetStore::contents(const Asset& asset) {
    constexpr std::size_t most_held = 2048 * mebibyte;
    std::string bytes = InputFile(asset.path).read(most_held);
    bytes.shrink_to_fit();
    bytes_held_ += bytes.size();
    if (bytes_held_ > most_held) {
        throw InputError(fmt::format("the run's images and fonts are past the limit of {} MiB in all",
                                     most_held / mebibyte));
    }
    return bytes;
}

std::shared_ptr<const ImageFile> AssetStore::image(Asset& asset) {
    locate(asset, "image", 128 * mebibyte);
    return remembered(images_, asset, [&] {
        ImageFile file{contents(asset), {}};
        file.size = decode_picture(file.bytes, asset.path.string()).image.size();
        return std::make_shared<const ImageFile>(std::move(file));
    });
}

std::shared_ptr<const Font> AssetStore::font(Asset& asset) {
    constexpr std::array extensions{"ttf", "otf", "ttc", "otc", "woff", "woff2"};
    if (std::error_code error; asset.hash.empty() && !std::filesystem::exists(asset.path, error) &&
                               std::ranges::count(extensions, extension_of(asset.path)) == 0) {
        const std::string name = asset.path.filename();
        throw InputError(
            asset.where,
            fmt::format("the font {} does not exist: `font` needs a file, since families differ between "
                        "machines; find one with: fc-match -f '%{{file}}' {}",
                        in_quotes(name), shell_word(name)));
    }
    locate(asset, "font", 64 * mebibyte);
    return remembered(fonts_, asset, [&] { return std::make_shared<const Font>(contents(asset)); });
}

const SoundFacts& AssetStore::sound(Asset& asset) {
    locate(asset, "sound", most_sound_bytes);
    return remembered(sounds_, asset, [&] {
        const auto sound = open_sound(asset.path);
        std::int64_t count = 0;
        for (std::span<const double> samples; !(samples = sound->read()).empty();) {
            count += std::ssize(samples);
        }
        const SoundFormat format = sound->format();
        return SoundFacts{format, Fraction(count / format.channels, format.rate), sound->is_exact()};
    });
}

Envelopes& AssetStore::envelopes(Asset& asset) {
    locate(asset, "sound", most_sound_bytes);
    return remembered(envelopes_, asset,
                      [&] { return Envelopes(measure_loudness(*open_sound(asset.path))); });
}

void load_layers(Layers& layers, const Value& root, AssetStore& store) {
    Diagnostics errors;
    for (auto& entry : layers) {
        Layer& layer = entry.second;
        const Value* text = root.find("layers")->find(entry.first)->find("text");
        attempt(errors, text != nullptr ? text->where() : "", [&] {
            if (layer.image) {
                layer.image_file = store.image(*layer.image);
            } else if (layer.text) {
                Fonts fonts;
                for (Asset& asset : layer.fonts) {
                    fonts.push_back(Layer::is_default_font(asset) ? default_font(layer.weight)
                                                                  : store.font(asset));
                }
                layer.shaped = std::make_shared<const TextBlock>(*layer.text, fonts);
            }
        });
    }
    throw_if_any(errors);
}

} // namespace seedreel
