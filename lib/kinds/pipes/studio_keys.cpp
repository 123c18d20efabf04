#include "kinds/pipes/studio_keys.hpp"

#include "image/srgb.hpp"
#include "panorama/rooms.hpp"
#include "params/fields.hpp"
#include "params/track.hpp"

#include <fmt/format.h>

namespace seedreel::pipes {
namespace {

constexpr Vec3 usual_light{-0.6, 0.8, 1};

Field environment_field(StudioLights& lights) {
    Words names = room_names();
    names.insert(names.begin(), "none");
    return field::literal({fmt::format("{}; or the path of an EXR or HDR file", one_of(names)),
                           Value::Table{{"type", "string"}, {"examples", list_of(names)}},
                           [&lights, names](const Value& value) {
                               const std::string word = lowered(trimmed(read_text(value)));
                               const bool is_name = std::ranges::count(names, word) > 0;
                               if (!is_name && word.find_first_of("./#") == std::string::npos) {
                                   read_choice(value, names);
                               }
                               lights.room = is_name && word != "none" ? word : "";
                               lights.file = is_name ? std::nullopt : std::optional(Asset::read(value));
                           },
                           [&lights] {
                               return lights.file ? lights.file->text()
                                                  : (lights.room.empty() ? "none" : lights.room);
                           }});
}

/// Until there is a panorama to follow, a recipe holds the direction itself, as it always has.
Field light_field(StudioLights& lights) {
    Field field =
        field::automatic(lights.light, [](Vec3& direction) { return field::vector(direction, 1000); });
    field.read = [&lights, read = field.read](const Value& value) {
        read(value);
        lights.is_light_given = true;
    };
    field.write = [&lights, write = field.write] {
        Vec3 usual = usual_light;
        return lights.is_light_given || lights.has_environment() ? write()
                                                                 : field::vector(usual, 1000).write();
    };
    return field;
}

} // namespace

Keys StudioLights::keys(const Condition& in_studio) {
    using field::keyed;
    const Condition in_panorama{"there is an environment",
                                [this, in_studio] { return in_studio.holds() && has_environment(); }};
    return {
        {"light", keyed(light_field(*this)),
         "The direction towards the key light; with an environment the default is auto, which follows its "
         "brightest source",
         in_studio},
        {"light_color", keyed(field::automatic(color, field::opaque_color)),
         "The key light's colour; auto is a warm white, or that of the source which it follows", in_studio},
        {"light_strength", keyed(field::real(strength, 0, 100)), "Multiplies the key light; 0 turns it off",
         in_studio},
        {"environment", environment_field(*this), "A panorama that lights the pipes, and that they mirror",
         in_studio},
        {"environment_turn", keyed(field::real(turn, -100'000, 100'000), Motion::turning),
         "Degrees by which it is turned, clockwise from above", in_panorama},
        {"environment_strength", keyed(field::real(environment_strength, 0, 100)), "Multiplies its light",
         in_panorama},
    };
}

void StudioLights::load(AssetStore& store) {
    if (has_environment()) {
        panorama = file ? store.panorama(*file) : room_named(room);
    }
}

Vec3 StudioLights::light_direction() const {
    const Vec3 automatic =
        panorama ? turned_about_y(panorama->source_direction, direction(turn / 360)) : usual_light;
    const Vec3 from = light.from.value_or(automatic);
    const Vec3 to = light.to.value_or(automatic);
    return {mix_decimals(from.x, to.x, light.t), mix_decimals(from.y, to.y, light.t),
            mix_decimals(from.z, to.z, light.t)};
}

Studio StudioLights::studio() const {
    Studio made{.light = normalized(light_direction()), .light_strength = strength};
    const double follows = panorama ? mix(light.from ? 0.0 : 1.0, light.to ? 0.0 : 1.0, light.t) : 0;
    if (panorama) {
        made.environment = {panorama, direction(turn / 360), environment_strength, follows};
    }
    // The usual colour is a little warm and the sky a little cool, so that shade has a colour of its own.
    constexpr float white = 0.84F;
    Float3 usual{white, 0.80F, 0.73F};
    if (follows > 0 && greatest(panorama->source_light) > 0) {
        usual = mixed(usual, panorama->source_light * (white / greatest(panorama->source_light)),
                      static_cast<float>(follows));
    }
    const auto light_with = [usual](const std::optional<Color>& own) {
        return own ? to_floats({light_of(own->r), light_of(own->g), light_of(own->b)}) * white : usual;
    };
    made.light_color = color.from && color.to
                           ? light_with(resolve(color, {}))
                           : mixed(light_with(color.from), light_with(color.to), static_cast<float>(color.t));
    return made;
}

} // namespace seedreel::pipes
