#include "scene/layer_assets.hpp"

#include "formats/picture.hpp"
#include "system/interrupt.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

void require_drawable(const std::string& words, const Layer& layer) {
    const TextBlock block(words, layer.loaded_fonts);
    if (std::ranges::any_of(layer.loaded_fonts, &Font::has_color)) {
        for (const Ink& ink : block.lay_out({}).inks) {
            Diagnostics damage;
            if (!ink.png.empty() && !attempt(damage, {}, [&] { decode_image(ink.png); })) {
                throw InputError("the font's picture of an emoji in this text is damaged");
            }
        }
    }
}

/// The index of a file's face that has the name, in any letter case. A full name comes before a family's.
std::optional<unsigned> find_face(const std::vector<Words>& faces, const std::string& name) {
    for (std::size_t sort = 0; sort < faces.front().size(); ++sort) {
        const auto found =
            std::ranges::find(faces, lowered(name), [sort](const Words& own) { return lowered(own[sort]); });
        if (found != faces.end()) {
            return found - faces.begin();
        }
    }
    return std::nullopt;
}

void load_fonts(Layer& layer, const std::string& face_where, AssetStore& store) {
    layer.loaded_fonts.clear();
    Words offered;
    bool has_face = layer.face.empty();
    for (Asset& asset : layer.fonts) {
        if (Layer::is_default_font(asset)) {
            layer.loaded_fonts.push_back(default_font(layer.weight.of_default_font()));
            continue;
        }
        std::optional<unsigned> face;
        if (!layer.face.empty()) {
            const std::vector<Words> faces = store.font(asset)->face_names();
            std::ranges::transform(faces, std::back_inserter(offered),
                                   [](const Words& own) { return own.front(); });
            face = find_face(faces, layer.face);
        }
        has_face = has_face || face;
        layer.loaded_fonts.push_back(store.font(asset, face.value_or(0), layer.weight.of_variable_font()));
    }
    if (!has_face) {
        throw InputError(face_where, fmt::format("no face is named {}; {}", in_quotes(layer.face),
                                                 offered.empty() ? "name a collection's file in `font`"
                                                                 : "choose " + printable(one_of(offered))));
    }
}

void load_words(Layer& layer, AssetStore& store, Diagnostics& errors) {
    if (!layer.captions) {
        require_drawable(content_at(layer, {0}).words + (layer.countdown ? "\n0123456789" : ""), layer);
        return;
    }
    layer.cues = store.captions(*layer.captions);
    constexpr std::size_t most_errors = 20;
    for (const Cue& cue : layer.cues->cues()) {
        throw_if_interrupted();
        if (errors.size() < most_errors) {
            attempt(errors, fmt::format("{}:{}", layer.captions->path.string(), cue.line),
                    [&] { require_drawable(cue.text, layer); });
        }
    }
}

} // namespace

void load_layers(Settings& settings, const Value& root, AssetStore& store) {
    Diagnostics errors;
    for (auto& entry : settings.layers) {
        Layer& layer = entry.second;
        const auto place_of = [&](const char* key) {
            const Value* value = root.find("layers")->find(entry.first)->find(key);
            return value != nullptr ? value->where() : "";
        };
        attempt(errors, place_of("text"), [&] {
            if (layer.image) {
                layer.image_file = store.image(*layer.image);
            } else if (layer.has_letters()) {
                load_fonts(layer, place_of("face"), store);
                load_words(layer, store, errors);
            } else if (layer.spectrum && settings.sound) {
                layer.heights =
                    store.envelopes(settings.audio).spectrum(*layer.spectrum, layer.attack, layer.release);
            }
        });
    }
    throw_if_any(errors);
}

void require_drawable_texts(const Settings& settings) {
    Diagnostics errors;
    for (const auto& entry : settings.layers) {
        const auto track = settings.keyframed.find(layer_prefix(entry.first) + "text");
        for (const Track::Keyframe& keyframe :
             track&& entry.second.is_loaded() ? track->keyframes() : std::span<const Track::Keyframe>()) {
            attempt(errors, keyframe.value.where(),
                    [&] { require_drawable(*keyframe.value.as<std::string>(), entry.second); });
        }
    }
    throw_if_any(errors);
}

} // namespace seedreel
