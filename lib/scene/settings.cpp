#include "scene/settings.hpp"

#include "core/params/fields.hpp"
#include "post/layers/layout.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

Field shot_scene_field(Value& source) {
    return {"a built-in name, a scene file, a picture or video with a recipe, or a table of the scene's keys",
            Value::Table{{"type", Value::List{"string", "object"}}, {"examples", Value::List{"pipes-clay"}}},
            [&source](const Value& value) {
                if (value.as<Value::Table>() == nullptr) {
                    read_text(value);
                }
                source = value;
            },
            [&source] { return to_toml(source) == to_toml(Value()) ? std::nullopt : std::optional(source); }};
}

} // namespace

Keys ShotKeys::keys() {
    return {
        {"scene", shot_scene_field(source), "The scene that the shot shows"},
        {"duration", field::optional(duration, field::duration),
         "How long until the next shot begins; the default is the scene's own"},
        {"transition", field::choice(transition, {"cut", "fade", "wipe"}),
         "The transition from the previous shot"},
        {"transition_time", field::optional(transition_time, field::duration),
         "The transition's length; the default is half a second",
         Condition{R"(transition is not "cut")", [this] { return transition != ShotTransition::cut; }}},
        {"angle", field::real(angle, -360, 360), "The wipe's direction, in degrees clockwise from up",
         Condition{R"(transition is "wipe")", [this] { return transition == ShotTransition::wipe; }}},
        {"set", overrides_field(set), "Replaces keys of the scene"},
    };
}

Field shots_field(std::vector<ShotKeys>& shots) {
    Field field = field::table_list("shots", shots, ShotKeys::most, [](const Value& table, ShotKeys& shot) {
        shot.where = table.where();
        if (table.find("scene") == nullptr) {
            throw InputError(table.where(), R"(a shot needs a "scene", such as scene = "pipes-clay")");
        }
    });
    field.schema["items"]["required"] = Value::List{"scene"};
    return field::with_example(field,
                               Value::List(1, Value::Table{{"scene", "pipes-clay"}, {"duration", "4s"}}));
}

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

Field tracks_field(std::vector<Asset>& tracks) {
    static constexpr std::size_t most = 256;
    return field::literal({fmt::format("a path, or a list of up to {}", most),
                           Value::Table{{"type", Value::List{"string", "array"}},
                                        {"items", Value::Table{{"type", "string"}}},
                                        {"examples", Value::List{"track.flac"}}},
                           [&tracks](const Value& value) {
                               const Value::List items = one_or_many(value);
                               if (items.size() > most) {
                                   throw InputError(
                                       fmt::format("{} tracks are past the limit of {}", items.size(), most));
                               }
                               tracks.clear();
                               std::ranges::transform(items, std::back_inserter(tracks), Asset::read);
                           },
                           [&tracks]() -> std::optional<Value> {
                               Words names;
                               std::ranges::transform(tracks, std::back_inserter(names), &Asset::text);
                               return names.empty() ? std::nullopt : std::optional(alone_or_listed(names));
                           }});
}

/// Makes the field for `repeat`. It also reads fractions, because a recipe stores "audio" as the fraction
/// that it came to.
Field repeat_field(Fraction& repeat) {
    static constexpr std::int64_t most = 1'000'000;
    Field field{fmt::format(R"(1 to {}, or "audio")", most),
                Value::Table{
                    {"type", Value::List{"integer", "string"}}, {"minimum", 1}, {"examples", Value::List{1}}},
                [&repeat](const Value& value) {
                    const auto* text = value.as<std::string>();
                    const auto terms =
                        split(text != nullptr ? std::string_view(*text) : std::string_view(), '/');
                    repeat = terms.size() == 2 ? Fraction(read_integer(terms[0], 1, max_seconds * max_fps),
                                                          read_integer(terms[1], 1, max_seconds * max_fps))
                                               : read_integer(value, 1, most);
                },
                [&repeat] {
                    return repeat.is_whole()
                               ? Value(repeat.numerator())
                               : Value(fmt::format("{}/{}", repeat.numerator(), repeat.denominator()));
                }};
    return field::omitted_when(field, [&repeat] { return repeat == 1; });
}

/// Makes the field for the key `columns`, which says how the cells of a --table row fill other keys. A stored
/// recipe leaves it out, because the recipe already has the values that its row filled in.
Field columns_field(std::vector<Override>& columns) {
    const Value example = Value::Table{{"layers.name.text", "Welcome, {First name}!"}};
    return field::with_example(field::omitted_when(overrides_field(columns), [] { return true; }), example);
}

/// Makes the field for `duration`. A loop that was stretched to fit whole frames writes its duration in
/// beats, since the length of a beat is derived from that count.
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
    using field::affects;
    const auto timeline = [](Field field) {
        return field::fixed(std::move(field), "it is one value for the whole video");
    };
    const Condition looping{"loop is true", [this] { return loop; }};
    return {
        {"seed", timeline(field::integer(seed, 0, INT64_MAX)), "The seed for every random choice"},
        {"size", affects(Affects::motion, timeline(field::size(size)), Scope::sequence),
         "The frame's size in pixels"},
        {"fps", affects(Affects::motion, timeline(field::rate(fps)), Scope::sequence),
         "Frames a second; 23.976, 29.97 and 59.94 mean the x/1001 rates"},
        {"duration", affects(Affects::length, timeline(duration_field(*this))),
         R"(The length, such as "10s", "500ms", "2m" or "1:30"; or "audio", for the sound's)"},
        {"start", timeline(field::time(start)), "The scene time of frame 0"},
        {"bpm", timeline(field::optional(bpm, tempo_field)),
         R"(Beats a minute, so that any time may be given as "8 beats")"},
        {"first_beat", timeline(field::time(first_beat)),
         "The time of the first beat in the sound; beat reactions pulse from there",
         Condition{"there is a bpm", [this] { return bpm.has_value(); }}},
        {"loop", field::boolean(loop), "Makes the simulation return to its first state after the duration"},
        {"repeat", affects(Affects::length, timeline(repeat_field(repeat)), Scope::video),
         R"(How many times a loop plays; or "audio", for as long as the sound)"},
        {"travel", field::boolean(travel),
         "Keeps a short loop moving: every layer scrolls, and worms cross the view", looping},
        {"background", affects(Affects::image, field::keyed(field::automatic(background, field::color))),
         "What lies behind everything"},
        {"antialias", affects(Affects::image, field::boolean(antialias)), "Smooths edges"},
        {"supersample", affects(Affects::image, timeline(field::integer(supersample, 1, 4))),
         "Draws and lights the scene at this multiple of the resolution, for cleaner edges and glints"},
        {"stamp", affects(Affects::front_layers, field::boolean(stamp), Scope::video),
         "Draws each frame's number and test colours over it, for `seedreel verify`"},
        {"at", affects(Affects::motion, timeline(field::optional(at, field::time)), Scope::video),
         "The moment that a still shows, measured from start, unless a flag chooses frames"},
        {"audio", affects(Affects::sound, tracks_field(audio), Scope::video),
         "A sound track for the video, or several to play in order"},
        {"shots", shots_field(shots), "Scenes to show one after another, in place of a kind"},
        {"columns", affects(Affects::motion, columns_field(columns), Scope::video),
         "With --table, keys to fill from cells, as in {First name}"},
        {"keyframes", keyframes_field(keyframes), "Values that change over time"},
        {"react", reactions_field(reactions), "Values that follow the sound"},
        {"lens", affects(Affects::image, field::table("lens", [this] { return lens.keys(); })), ""},
        {"sound", affects(Affects::sound, sound_edit.field(), Scope::video), ""},
        {"video", affects(Affects::encoding, video.field(), Scope::video), ""},
        {"layers", affects(Affects::front_layers, layers_field(layers)),
         "Texts, images and panels, each in a table such as [layers.title]"},
    };
}

std::shared_ptr<const Fraction> Settings::beat() const {
    return bpm ? std::make_shared<const Fraction>(stretched_beats ? duration / *stretched_beats : 60 / *bpm)
               : nullptr;
}

bool Settings::pulses_across_repeats() const {
    const bool loops_on_the_beat = loop && !sound_period() && lasts_whole_beats();
    return !loops_on_the_beat && std::ranges::any_of(reactions, &Reaction::is_to_beat);
}

bool Settings::reacts() const {
    return pulses_across_repeats() ||
           (!audio.empty() && !std::ranges::all_of(reactions, &Reaction::is_to_beat));
}

Words Settings::layer_and_dependents(const std::string& layer) const {
    Words names{layer};
    for (const auto& [name, other] : layers) {
        if (other.neighbours.any() && depends_on(layers, name, layer)) {
            names.push_back(name);
        }
    }
    return names;
}

std::vector<Cue> Settings::track_cues() const {
    std::vector<Cue> cues;
    for (const TrackFacts& track : sound->tracks) {
        const std::string title =
            track.title.empty() ? plain_title(audio[cues.size()].path.stem().string()) : track.title;
        cues.push_back({cues.empty() ? 0 : cues.back().end, track.end, title});
    }
    return cues;
}

std::vector<Chapter> Settings::chapters(std::int64_t first, std::int64_t count) const {
    constexpr std::size_t most = 10'000;
    std::vector<Chapter> all;
    if (!sound_edit.chapters || !sound || sound->length == 0) {
        return all;
    }
    const Fraction length = count / fps;
    const Fraction from = sound_edit.start + first / fps;
    const std::vector<Cue> cues = track_cues();
    // `sound_begins` is the time in the video at which the first track begins, once for each time that the
    // sound plays.
    Fraction sound_begins = 0 - (sound_edit.loop ? from.modulo(sound->length) : from);
    do {
        for (const Cue& track : cues) {
            if (const Chapter chapter{std::max<Fraction>(sound_begins + track.start, 0),
                                      std::min(sound_begins + track.end, length), track.text};
                chapter.end - chapter.start >= 1 / fps) {
                all.push_back(chapter);
            }
        }
        sound_begins = sound_begins + sound->length;
    } while (sound_edit.loop && sound_begins < length && all.size() < most && sound->length >= 1 / fps);
    return all;
}

bool Settings::is_ever_behind(const std::string& layer) const {
    const auto track = animation.find(layer_prefix(layer) + "z");
    return shots.empty() && (track ? track->least() : layer_named(layer).z) < 0;
}

bool Settings::has_layers_behind() const {
    return std::ranges::any_of(layers, [this](const auto& entry) { return is_ever_behind(entry.first); });
}

bool Settings::follows_audio() const {
    const auto follows = [](const auto& entry) {
        return entry.second.spectrum.bars || entry.second.captions.has_source();
    };
    return reacts() || (!audio.empty() && std::ranges::any_of(layers, follows));
}

NamedAssets Settings::assets() const {
    NamedAssets all;
    for (const Asset& track : audio) {
        all.emplace_back("audio", track);
    }
    for (const auto& [name, layer] : layers) {
        if (layer.image.file) {
            all.emplace_back("layers." + name + ".image", *layer.image.file);
        }
        if (layer.captions.file) {
            all.emplace_back("layers." + name + ".captions", *layer.captions.file);
        }
        for (const Asset& font : layer.letters.fonts) {
            if (layer.has_letters() && !Layer::is_default_font(font)) {
                all.emplace_back("layers." + name + ".font", font);
            }
        }
    }
    return all;
}

std::int64_t Settings::frame_count() const { return std::max<std::int64_t>((length() * fps).round(), 1); }

FrameTime Settings::time_at(const Fraction& offset) const {
    const Fraction scene_time = start + offset;
    return {offset, loop ? scene_time.modulo(duration) : scene_time, audio_start() + offset};
}

FrameTime Settings::time_after(const FrameTime& time, const Fraction& delay) const {
    FrameTime later = time_at(time.output + delay);
    later.audio = time.audio + delay;
    return later;
}

std::vector<Path> Settings::track_paths() const {
    std::vector<Path> paths;
    std::ranges::transform(audio, std::back_inserter(paths), &Asset::path);
    return paths;
}

Vec2 Settings::half_view() const {
    const double unit = size.short_side();
    return {size.width / unit, size.height / unit};
}

} // namespace seedreel
