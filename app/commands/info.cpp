#include "console.hpp"
#include "flags.hpp"

namespace seedreel::app {
namespace {

Status run_info(const Arguments& arguments) {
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
            "Prints the recipe stored in a picture or a video, as a scene file",
            Options{{"FILE", "FILE", "A PNG, JPEG or video that seedreel wrote"}} + json_flag(),
            {"seedreel info still.png > scene.toml"},
            run_info};
}

} // namespace seedreel::app
