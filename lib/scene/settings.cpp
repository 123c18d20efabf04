#include "scene/settings.hpp"

#include "params/fields.hpp"

namespace seedreel {

namespace {

Field tempo_field(Fraction& bpm) {
    Field field = field::rate(bpm);
    field.range = "1 to 1000";
    field.schema["minimum"] = 1;
    field.schema["maximum"] = 1000;
    field.schema["examples"] = Value::List{120};
    field.read = [&bpm](const Value& value) { bpm = read_tempo(value); };
    return field;
}

/// A stretched loop keeps its length in beats, since that is what gives them their own length.
Field duration_field(Settings& settings) {
    Field field = field::duration(settings.duration);
    field.write = [&settings, write = field.write] {
        return settings.stretched_beats ? Value(settings.stretched_beats->text() + " beats") : write();
    };
    return field;
}

} // namespace

Lens Settings::strongest_lens() const {
    Lens strongest = lens;
    for (const Key& key : strongest.keys()) {
        if (const auto track = animation.find("lens." + key.name); track && key.field.bounds) {
            key.field.read(std::clamp(track->greatest(), key.field.bounds->least, key.field.bounds->most));
        }
    }
    return strongest;
}

Keys Settings::keys() {
    const auto timeline = [](Field field) {
        return field::fixed(std::move(field), "it is one value for the whole video");
    };
    const Condition looping{"loop is true", [this] { return loop; }};
    return {
        {"seed", timeline(field::integer(seed, 0, INT64_MAX)), "Chooses everything that is random"},
        {"size", timeline(field::size(size)), "The frame's size in pixels"},
        {"fps", timeline(field::rate(fps)), "Frames a second; 23.976, 29.97 and 59.94 mean the x/1001 rates"},
        {"duration", timeline(duration_field(*this)),
         R"(The length, such as "10s", "500ms", "2m" or "1:30"; or "audio", for the sound's)"},
        {"start", timeline(field::time(start)), "The scene time of frame 0"},
        {"bpm", timeline(field::optional(bpm, tempo_field)),
         R"(Beats a minute, so that any time may be given as "8 beats")"},
        {"loop", field::boolean(loop), "Makes the simulation return to its first state after the duration"},
        {"travel", field::boolean(travel),
         "Keeps a short loop moving: every layer scrolls, and worms cross the view", looping},
        {"background", field::keyed(field::automatic(background, field::color)),
         "What lies behind everything"},
        {"antialias", field::boolean(antialias), "Smooths edges"},
        {"stamp", field::boolean(stamp),
         "Draws each frame's number and test colours over it, for `seedreel verify`"},
        {"at", timeline(field::optional(at, field::time)),
         "The time after start that a still shows, unless a flag chooses frames"},
        {"audio", field::with_example(field::optional(audio, std::mem_fn(&Asset::field)), "track.flac"),
         "A sound track for the video"},
        {"keyframes", keyframes_field(keyframes), "Values that change over time"},
        {"react", reactions_field(reactions), "Values that follow the sound"},
        {"lens", field::table("lens", [this] { return lens.keys(); }), ""},
        {"video", video.field(), ""},
        {"layers", layers_field(layers), "Texts, images and panels, each in a table such as [layers.title]"},
    };
}

std::shared_ptr<const Fraction> Settings::beat() const {
    return bpm ? std::make_shared<const Fraction>(stretched_beats ? duration / *stretched_beats : 60 / *bpm)
               : nullptr;
}

bool Settings::has_layers_behind() const {
    return std::ranges::any_of(layers, [this](const auto& entry) {
        const auto track = animation.find("layers." + entry.first + ".z");
        return (track ? track->least() : entry.second.z) < 0;
    });
}

std::vector<std::pair<std::string, Asset>> Settings::assets() const {
    std::vector<std::pair<std::string, Asset>> all;
    if (audio) {
        all.emplace_back("audio", *audio);
    }
    for (const auto& [name, layer] : layers) {
        if (layer.image) {
            all.emplace_back("layers." + name + ".image", *layer.image);
        }
        for (const Asset& font : layer.fonts) {
            if (layer.text && !Layer::is_default_font(font)) {
                all.emplace_back("layers." + name + ".font", font);
            }
        }
    }
    return all;
}

std::int64_t Settings::frame_count() const { return std::max<std::int64_t>((duration * fps).round(), 1); }

Vec2 Settings::half_view() const {
    const double unit = size.short_side();
    return {size.width / unit, size.height / unit};
}

} // namespace seedreel
