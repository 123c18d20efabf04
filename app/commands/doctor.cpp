#include "console.hpp"
#include "core/base/hash.hpp"
#include "core/image/metrics.hpp"
#include "core/system/machine.hpp"
#include "flags.hpp"
#include "io/video/video_encoder.hpp"
#include "kinds/noise/perlin.hpp"
#include "kinds/registry.hpp"
#include "post/text/font.hpp"
#include "post/text/text_block.hpp"
#include "render/frame_renderer.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

namespace seedreel::app {
namespace {

struct KnownFrame {
    const char* scene;
    std::string_view state;
    std::string_view pixels;
};

/// The expected hashes of some built-in scenes, at 160x90 and 5 s. Together these scenes use every shader,
/// and the floating-point code of studio lighting and the lens.
constexpr std::array<KnownFrame, 6> known_frames{{
    {"worms", "cd871b9f2d8766c7", "af2f7ad413c157b9"},
    {"pipes", "d1c008efe4070997", "f34fa0453cecbaa2"},
    {"platform", "0c4004453c1c6460", "ea92c1723a256337"},
    {"worms-silk", "b91083bcf8ccd5de", "8e4772791ddfe821"},
    {"pipes-copper", "1277038ceca0347c", "a04aecbb49bb2768"},
    {"pipes-neon", "b4159fb2af0fefd6", "3271a78f293105d5"},
}};

/// Renders the known frames, and adds what it finds about Mesa and their hashes to `facts` and `problems`. It
/// renders in this process and not in a worker, so that it can query Mesa directly.
void examine_drawing(const Arguments& arguments, Value& facts, Words& problems) {
    const Mesa mesa(resources_from(arguments).gl, 0);
    facts["backend"] = mesa.backend();
    facts["gl_version"] = mesa.version();
    facts["gl_renderer"] = mesa.renderer();
    std::vector<Scene> scenes;
    for (const KnownFrame& known : known_frames) {
        Diagnostics warnings;
        scenes.push_back(Source::built_in(known.scene)
                             .load(std::array{Override{"size", "160x90"}}, all_kinds(), warnings));
    }
    FrameRenderer renderer(mesa, scenes);
    Words wrong_states;
    Words wrong_pixels;
    for (std::size_t i = 0; i < scenes.size(); ++i) {
        const KnownFrame& known = known_frames[i];
        const Settings& settings = scenes[i].settings;
        const auto [frames, state] =
            renderer.render({i, settings.seed, 5, settings.size}, std::array{OutputRequest{i, 5}});
        if (hash_hex(state) != known.state) {
            wrong_states.emplace_back(known.scene);
        } else if (pixel_hash(std::get<Plate<Color>>(frames.front()).image) != known.pixels) {
            wrong_pixels.emplace_back(known.scene);
        }
    }
    facts["known_frames"] = wrong_states.empty() && wrong_pixels.empty() ? "exact" : "different";
    facts["known_states"] = wrong_states.empty() ? "exact" : "different";
    facts["noise"] = libnoise_is_exact() ? "libnoise" : "libnoise's tables, with unfused arithmetic";
    facts["raster_threads"] = Mesa::raster_threads();
    if (!wrong_states.empty()) {
        problems.push_back(
            fmt::format("this build simulates {} differently than expected, so hashes will not match; "
                        "check its libnoise, and that no compiler flag allows fast maths",
                        joined(wrong_states, ", ")));
    }
    if (!wrong_pixels.empty()) {
        problems.push_back(fmt::format("this Mesa draws other pixels than expected for {}, so goldens will "
                                       "not match; install one that the manual lists as tested",
                                       joined(wrong_pixels, ", ")));
    }
}

/// Checks that the default font is installed in every weight, and that HarfBuzz shapes a known line as
/// expected. It adds the results to `facts` and `problems`.
void examine_font(Value& facts, Words& problems) {
    constexpr std::string_view known_line = "ef44e44207f56063";
    facts["font"] = "missing";
    std::uint64_t hash = 0;
    for (const Weight weight :
         {Weight::light, Weight::regular, Weight::semibold, Weight::bold, Weight::extrabold}) {
        hash = hash_items(
            TextBlock("Waffle \u00e0 l'\u0153uf, 12 \u20ac", {default_font(weight)}).lay_out({}).curves(),
            hash);
    }
    facts["font"] = hash_hex(hash) == known_line ? "Open Sans, exact" : "Open Sans, different";
    if (hash_hex(hash) != known_line) {
        problems.emplace_back(
            "this HarfBuzz sets text differently than expected, so titles will not match other machines'");
    }
}

Value examine_encoders(Words& problems) {
    Value encoders;
    for (std::size_t index = 0; index < codecs().size(); ++index) {
        const auto codec = static_cast<Codec>(index);
        const std::string name = encoder_name(codec, Settings().size, Chroma::c420);
        encoders[traits_of(codec).name] = name.empty() ? "missing" : name;
        if (name.empty() && codec == Codec::h264) {
            problems.emplace_back("this FFmpeg has no libx264, which .mp4 needs; install a build that "
                                  "includes it, such as Debian's libavcodec");
        }
    }
    return encoders;
}

std::string as_lines(const Value& facts) {
    std::string lines;
    for (const Member& member : *facts.as<Value::Table>()) {
        const auto* text = member.value.as<std::string>();
        lines += member.value.as<Value::Table>() != nullptr
                     ? as_lines(member.value)
                     : fmt::format("{:<16}{}\n", replaced(member.key, "_", " "),
                                   text != nullptr ? *text : to_toml(member.value));
    }
    return lines;
}

Status run_doctor(const Arguments& arguments) {
    // __OPTIMIZE__ would be wrong here. With fmt in a precompiled header, GCC defines it even at -O0.
#ifdef __NO_INLINE__
    constexpr bool optimised = false;
#else
    constexpr bool optimised = true;
#endif
#ifdef __clang__
    constexpr const char* compiler = "Clang " __clang_version__;
#else
    constexpr const char* compiler = "GCC " __VERSION__;
#endif
#ifdef _LIBCPP_VERSION
    constexpr const char* library = "libc++";
#else
    constexpr const char* library = "libstdc++";
#endif
    utsname system{};
    uname(&system);
    Value facts =
        Value::Table{{"seedreel", SEEDREEL_VERSION}, {"compiler", compiler},
                     {"library", library},           {"processor", static_cast<const char*>(system.machine)},
                     {"optimised", optimised},       {"cores", available_cores()}};
    Words problems;
    try {
        examine_drawing(arguments, facts, problems);
    } catch (const MachineError& error) {
        problems.emplace_back(error.what());
    }
    try {
        examine_font(facts, problems);
    } catch (const MachineError& error) {
        problems.emplace_back(error.what());
    }
    try {
        facts["ffmpeg"] = libav_version();
        facts["encoders"] = examine_encoders(problems);
    } catch (const MachineError& error) {
        problems.emplace_back(error.what());
    }
    if (arguments.has("--json")) {
        facts["problems"] = list_of(problems);
    }
    print(arguments.has("--json") ? to_json(facts) : as_lines(facts));
    for (const std::string& problem : problems) {
        print_diagnostics({{"", problem}}, "error");
    }
    return problems.empty() ? done : machine_failed;
}

} // namespace

Command doctor_command() {
    return {"doctor",
            "Says which Mesa, font and encoders were found, draws known frames, and says what to install",
            json_flag() + gl_flag(),
            {"seedreel doctor", "seedreel doctor --gl egl"},
            run_doctor};
}

} // namespace seedreel::app
