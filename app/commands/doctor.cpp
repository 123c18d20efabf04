#include "console.hpp"
#include "core/hash.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"
#include "output/video_encoder.hpp"
#include "pipeline/machine.hpp"
#include "pipeline/studio.hpp"

#include <fmt/core.h>

namespace seedreel::app {
namespace {

/// Between them they use every shader.
constexpr std::array<std::pair<const char*, std::string_view>, 3> known_frames{{
    {"worms", "af2f7ad413c157b9"},
    {"pipes", "f34fa0453cecbaa2"},
    {"platform", "ea92c1723a256337"},
}};

void examine_mesa(const Arguments& arguments, Value& facts, Words& problems) {
    const Mesa mesa = mesa_from(arguments);
    facts["backend"] = mesa.backend();
    facts["gl_version"] = mesa.version();
    facts["gl_renderer"] = mesa.renderer();
    Studio studio(mesa, 1);
    Words wrong;
    for (const auto& [name, expected] : known_frames) {
        Diagnostics warnings;
        const Scene scene =
            Source::built_in(name).load(std::array{Edit{"size", "160x90"}}, all_kinds(), warnings);
        if (pixel_hash(studio.draw(scene, Fraction(5))->image) != expected) {
            wrong.emplace_back(name);
        }
    }
    facts["known_frames"] = wrong.empty() ? "exact" : "different";
    facts["raster_threads"] = Mesa::raster_threads();
    if (!wrong.empty()) {
        problems.push_back(fmt::format("this Mesa draws other pixels than expected for {}, so goldens will "
                                       "not match; install one that the manual lists as tested",
                                       joined(wrong, ", ")));
    }
}

Value examine_encoders(Words& problems) {
    Value encoders;
    for (std::size_t codec = 0; codec < codec_names().size(); ++codec) {
        VideoSettings settings;
        settings.codec = static_cast<Codec>(codec);
        settings.size = Settings().size;
        const std::string name = encoder_name(settings);
        encoders[codec_names()[codec]] = name.empty() ? "missing" : name;
        if (name.empty() && settings.codec == Codec::h264) {
            problems.emplace_back("this FFmpeg has no libx264, which .mp4 needs; install a build that has, "
                                  "such as Debian's libavcodec");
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
#ifdef __OPTIMIZE__
    constexpr bool optimised = true;
#else
    constexpr bool optimised = false;
#endif
#ifdef __clang__
    constexpr const char* compiler = "Clang " __clang_version__;
#else
    constexpr const char* compiler = "GCC " __VERSION__;
#endif
    Value facts = Value::Table{{"seedreel", SEEDREEL_VERSION},
                               {"compiler", compiler},
                               {"optimised", optimised},
                               {"cores", available_cores()}};
    Words problems;
    try {
        examine_mesa(arguments, facts, problems);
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
            "Says which Mesa and encoders were found, draws known frames, and says what to install",
            json_flag() + gl_flag(),
            {"seedreel doctor", "seedreel doctor --gl egl"},
            run_doctor};
}

} // namespace seedreel::app
