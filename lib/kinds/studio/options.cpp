#include "kinds/studio/options.hpp"

#include "core/image/srgb.hpp"
#include "core/params/track.hpp"
#include "draw/panorama/rooms.hpp"

#include <fmt/format.h>

namespace seedreel {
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

/// Returns the field of the key `light`. If the key was not given and there is no environment to follow, a
/// recipe stores the default direction instead of "auto", as older recipes do.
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
         "The key light's colour; auto is a warm white, or the colour of the source that the light follows",
         in_studio},
        {"light_strength", keyed(field::real(strength, 0, 100)), "Multiplies the key light; 0 turns it off",
         in_studio},
        {"environment", environment_field(*this),
         "A panorama that lights the scene, and that shiny surfaces mirror", in_studio},
        {"environment_turn", keyed(field::real(turn, -100'000, 100'000), Keyframing::turning),
         "The environment's rotation, in degrees clockwise as seen from above", in_panorama},
        {"environment_strength", keyed(field::real(environment_strength, 0, 100)),
         "Multiplies the environment's light", in_panorama},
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
    // The default key light is a little warm and the sky a little cool, so that shade differs in hue from lit
    // areas.
    constexpr float white = 0.84F;
    Float3 usual{white, 0.80F, 0.73F};
    if (follows > 0 && greatest(panorama->source_light) > 0) {
        usual = mix(usual, panorama->source_light * (white / greatest(panorama->source_light)),
                    static_cast<float>(follows));
    }
    const auto light_with = [usual](const std::optional<Color>& given) {
        return given ? to_floats(light_of(*given)) * white : usual;
    };
    made.light_color = color.from && color.to
                           ? light_with(resolve(color, {}))
                           : mix(light_with(color.from), light_with(color.to), static_cast<float>(color.t));
    return made;
}

Field StudioOptions::finish_field() {
    const Words names(material_names.begin(), material_names.end());
    const Value one = Value::Table{{"enum", list_of(names)}};
    return {one_of(names) + "; or a list, with one for each colour",
            Value::Table{
                {"anyOf", Value::List{one, Value::Table{{"type", "array"}, {"items", one}, {"minItems", 1}}}},
                {"examples", list_of(names)}},
            [this, names](const Value& value) {
                const Value::List items = read_items(value);
                if (constexpr std::size_t most = 256; items.empty() || items.size() > most) {
                    throw InputError(fmt::format("expected 1 to {} finishes, not {}", most, items.size()));
                }
                finishes.clear();
                for (const Value& item : items) {
                    finishes.push_back(static_cast<Material>(read_choice(item, names)));
                }
            },
            [this, names] {
                Words chosen;
                for (const Material finish : finishes) {
                    chosen.push_back(names[static_cast<std::size_t>(finish)]);
                }
                return alone_or_listed(chosen);
            }};
}

Keys StudioOptions::keys(const Condition& in_studio) {
    Keys all = lights.keys(in_studio);
    all.insert(
        all.end(),
        {
            {"softness", field::keyed(field::real(softness, 0, 1)),
             "The key light's size: how far a shadow's edge spreads for each unit of distance", in_studio},
            {"roughness", field::keyed(field::real(roughness, 0, 1)), "How blurred reflections are",
             in_studio},
            {"backdrop", field::choice(backdrop, {"none", "wall", "floor"}),
             "A surface of the background's colour that catches shadows", in_studio},
        });
    for (Key& key : all) {
        key.field.affects = Affects::image;
    }
    return all;
}

std::optional<Material> StudioOptions::common_finish() const {
    return std::ranges::count(finishes, finishes.front()) == std::ssize(finishes)
               ? std::optional(finishes.front())
               : std::nullopt;
}

std::optional<ShadowCatcher> StudioOptions::shadow_catcher(double distance) const {
    const Vec3 normal = backdrop == Backdrop::wall ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
    return backdrop != Backdrop::none ? std::optional(ShadowCatcher{normal * -distance, normal})
                                      : std::nullopt;
}

Studio StudioOptions::studio(double radius, double distance) const {
    Studio made = lights.studio();
    made.softness = softness;
    made.roughness = roughness;
    made.radius = radius;
    made.backdrop = shadow_catcher(distance);
    return made;
}

NamedAssets StudioOptions::assets(const std::string& table) const {
    return lights.file ? NamedAssets{{table + ".environment", *lights.file}} : NamedAssets();
}

void StudioOptions::check_finishes(const std::string& table, const Palette& colors,
                                   std::vector<Conflict>& found) const {
    if (const auto count = colors.own_count(); finishes.size() > 1 && count && count != finishes.size()) {
        found.push_back(
            {table + ".finish",
             fmt::format("there are {} finishes for {} colours; give one for each, or one for all",
                         finishes.size(), *count)});
    }
}

void StudioOptions::check_lights(const std::string& table, const Settings& settings,
                                 std::vector<Conflict>& found) const {
    if (lights.panorama && !lights.panorama->is_equirectangular) {
        found.push_back(
            {table + ".environment",
             "this picture is not twice as wide as it is high, so it may not be an equirectangular panorama",
             true});
    }
    if (lights.light.from == Vec3{} && !settings.animation.find(table + ".light")) {
        found.push_back({table + ".light",
                         "[0, 0, 0] points nowhere; try [-0.6, 0.8, 1] for a light above the left shoulder"});
    }
}

} // namespace seedreel
