#include "scene/layer_assets.hpp"

#include "system/interrupt.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

void require_drawable(const std::string& words, const Layer& layer) {
    static_cast<void>(TextBlock(words, layer.loaded_fonts));
}

void load_letters(Layer& layer, AssetStore& store, Diagnostics& errors) {
    layer.loaded_fonts.clear();
    for (Asset& asset : layer.fonts) {
        layer.loaded_fonts.push_back(Layer::is_default_font(asset) ? default_font(layer.weight)
                                                                   : store.font(asset));
    }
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
        const Value* text = root.find("layers")->find(entry.first)->find("text");
        attempt(errors, text != nullptr ? text->where() : "", [&] {
            if (layer.image) {
                layer.image_file = store.image(*layer.image);
            } else if (layer.has_letters()) {
                load_letters(layer, store, errors);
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
