#pragma once

#include "draw/panorama/panorama.hpp"
#include "post/layers/layer.hpp"
#include "scene/envelopes.hpp"

#include <map>

namespace seedreel {

/// Finds, checks and keeps the files that scenes name. Scenes that share a store read each file once.
///
/// Each function fills in the asset's hash and the path where it was found. A file that is missing, changed,
/// damaged or past a limit is an InputError.
class AssetStore {
public:
    /// Makes a store that also searches `folders` for any asset whose hash is known.
    explicit AssetStore(std::vector<Path> folders = {}) : folders_(std::move(folders)) {}

    std::shared_ptr<const ImageFile> image(Asset& asset);
    std::shared_ptr<const Font> font(Asset& asset, unsigned face = 0,
                                     std::optional<int> weight = std::nullopt);
    /// Loads a caption file, and adds `offset` seconds to the times of its cues.
    std::shared_ptr<const Captions> captions(Asset& asset, const std::optional<std::string>& encoding,
                                             const Fraction& offset);
    std::shared_ptr<const Panorama> panorama(Asset& asset);
    /// Returns the format and the total length of audio tracks that play one after another.
    SoundFacts sound(std::vector<Asset>& tracks);
    /// Returns the cache of loudness envelopes and spectra for audio tracks that play one after another.
    Envelopes& envelopes(std::vector<Asset>& tracks);

private:
    void locate(Asset& asset, std::string_view noun, std::uintmax_t most_bytes);
    std::string contents(const Asset& asset);

    std::vector<Path> folders_;
    std::map<Path, std::string> hashes_;
    /// The next five caches are keyed by the hash of the files' contents.
    std::map<std::string, std::shared_ptr<const ImageFile>> images_;
    std::map<std::string, std::shared_ptr<const Font>> fonts_;
    std::map<std::string, std::shared_ptr<const Panorama>> panoramas_;
    std::map<std::string, SoundFacts> sounds_;
    std::map<std::string, Envelopes> envelopes_;
    /// The font variants that have been made, keyed by file hash, face index and weight.
    std::map<std::tuple<std::string, unsigned, std::optional<int>>, std::shared_ptr<const Font>>
        font_variants_;
    /// The parsed caption files, keyed by file hash, encoding and time offset.
    std::map<std::tuple<std::string, std::optional<std::string>, Fraction>, std::shared_ptr<const Captions>>
        captions_;
    std::size_t bytes_held_ = 0;
};

} // namespace seedreel
