#include "scene/asset_store.hpp"

#include "core/params/decode_text.hpp"
#include "core/system/input_log.hpp"
#include "io/audio/sound_edit.hpp"
#include "io/image/panorama_file.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::uintmax_t mebibyte = 1U << 20U;
constexpr std::uintmax_t most_sound_bytes = 4096 * mebibyte;

/// Returns the entry of the cache `known` for the asset's hash. If there is none, it calls `make` and stores
/// the result.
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
        note_input(path);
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
    return remembered(images_, asset, [&] { return std::make_shared<const ImageFile>(contents(asset)); });
}

std::shared_ptr<const Font> AssetStore::font(Asset& asset, unsigned face, std::optional<int> weight) {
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
    const auto& file =
        remembered(fonts_, asset, [&] { return std::make_shared<const Font>(contents(asset)); });
    auto& variant = font_variants_[{asset.hash, face, weight}];
    if (!variant) {
        variant =
            located(asset.path.string(), [&] { return std::make_shared<const Font>(*file, face, weight); });
    }
    return variant;
}

std::shared_ptr<const Panorama> AssetStore::panorama(Asset& asset) {
    locate(asset, "panorama", most_panorama_bytes);
    return remembered(panoramas_, asset,
                      [&] { return std::make_shared<const Panorama>(read_panorama(asset.path)); });
}

std::shared_ptr<const Captions> AssetStore::captions(Asset& asset, const std::optional<std::string>& encoding,
                                                     const Fraction& offset) {
    locate(asset, "caption file", Captions::most_bytes);
    auto& captions = captions_[{asset.hash, encoding, offset}];
    if (!captions) {
        const std::string name = asset.path.string();
        const std::string bytes = located(name, [&] { return contents(asset); });
        const auto text = encoding ? decode_text(bytes, *encoding) : bytes;
        if (!text) {
            throw InputError(name, fmt::format("this file is not in {}; correct the layer's `encoding`",
                                               printable(*encoding)));
        }
        captions = std::make_shared<const Captions>(*text, name, offset);
    }
    return captions;
}

SoundFacts AssetStore::sound(std::vector<Asset>& tracks) {
    std::vector<SoundFormat> formats;
    SoundFacts all;
    for (Asset& track : tracks) {
        locate(track, "sound", most_sound_bytes);
        const SoundFacts& facts =
            remembered(sounds_, track, [&] { return scan_sound(*open_sound(track.path)); });
        formats.push_back(facts.format);
        all = {common_format(formats), all.length + facts.length,
               all.is_exact && facts.is_exact && facts.format == formats.front(),
               all.has_mixed_channels || facts.format.channels != formats.front().channels,
               std::move(all.tracks)};
        // Tracks of many rates would add up to a fraction with a huge denominator.
        all.length = Fraction((all.length * all.format.rate).round(), all.format.rate);
        all.tracks.push_back({facts.tracks.front().title, all.length});
        if (all.length > std::int64_t{max_sound_hours} * 3600) {
            throw InputError(track.where, fmt::format("the tracks are past the limit of {} hours in all",
                                                      max_sound_hours));
        }
    }
    return all;
}

Envelopes& AssetStore::envelopes(std::vector<Asset>& tracks) {
    std::string hashes;
    std::vector<Path> paths;
    for (Asset& track : tracks) {
        locate(track, "sound", most_sound_bytes);
        hashes += track.hash;
        paths.push_back(track.path);
    }
    return envelopes_.try_emplace(hashes, paths).first->second;
}

} // namespace seedreel
