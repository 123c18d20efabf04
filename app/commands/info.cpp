#include "console.hpp"
#include "flags.hpp"
#include "io/audio/tempo.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

bool is_sound_name(const Path& path) {
    const Words extensions{"mp3",  "flac", "wav", "ogg", "oga",  "opus", "m4a", "aac", "aif",
                           "aiff", "mka",  "wma", "ac3", "eac3", "caf",  "mp2", "m4b", "w64"};
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

/// Prints a sound's length and its beat, as lines of a scene file or as JSON.
void describe_sound(const Path& path, bool as_json) {
    const SoundFacts facts = scan_sound(*open_sound(path));
    const std::optional<Tempo> tempo = find_tempo(measure_loudness(*open_sound(path)));
    if (as_json) {
        // JSON writes a number that is not finite as null.
        const Tempo shown = tempo.value_or(Tempo{HUGE_VAL, HUGE_VAL});
        print(to_json(Value::Table{{"length", facts.length.real()},
                                   {"title", facts.tracks.front().title},
                                   {"bpm", shown.bpm},
                                   {"first_beat", shown.first_beat},
                                   {"sound_start", shown.first_beat}}));
        return;
    }
    print(fmt::format("# The length is {:.2f} s.\naudio = {}\n", facts.length.real(),
                      to_toml(valid_utf8(path.string()))));
    print(tempo ? fmt::format("bpm = {0}\nfirst_beat = \"{1}s\"\n# This line starts the sound on a beat, so "
                              "that cuts at times in beats fall on the beat.\nsound.start = \"{1}s\"\n",
                              tempo->bpm, tempo->first_beat)
                : "# It has no steady beat.\n");
}

Status run_info(const Arguments& arguments) {
    if (is_sound_name(arguments.text("FILE"))) {
        describe_sound(arguments.text("FILE"), arguments.has("--json"));
        return done;
    }
    const Source source = Source::open(arguments.text("FILE"));
    if (source.origin != Source::Origin::recipe) {
        throw InputError(source.label, "this is not a PNG, a JPEG or a video, so it holds no recipe");
    }
    // The recipe is parsed and written out again, so that an untrusted file cannot send control codes to the
    // terminal.
    Value recipe = parse_recipe(source.text, source.label);
    if (!arguments.has("--json")) {
        print(to_toml_file(recipe));
        return done;
    }
    // JavaScript and jq would round a seed above 2^53, so such a seed is also given as text.
    if (const Value* seed = recipe.find("seed"); seed != nullptr && seed->as<std::int64_t>() != nullptr &&
                                                 *seed->as<std::int64_t>() > std::int64_t{1} << 53U) {
        recipe["seed_text"] = to_toml(*seed);
    }
    print(to_json(recipe));
    return done;
}

} // namespace

Command info_command() {
    return {"info",
            "Prints the recipe stored in a picture or a video, or the length and the beat of a sound",
            Options{{"FILE", "FILE", "A PNG, JPEG or video that seedreel wrote, or a sound file"}} +
                json_flag(),
            {"seedreel info still.png > scene.toml"},
            run_info};
}

} // namespace seedreel::app
