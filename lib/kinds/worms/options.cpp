#include "kinds/worms/options.hpp"

#include "core/params/fields.hpp"

namespace seedreel::worms {

Keys Options::keys() {
    const Condition glossy{R"(style is "glossy")", [this] { return style == Style::glossy; }};
    const Condition shaded{R"(style is "glossy", "glow" or "solid")", [this] {
                               return style == Style::glossy || style == Style::glow || style == Style::solid;
                           }};
    const Condition silk{R"(style is "silk")", [this] { return style == Style::silk; }};
    const Condition solid{R"(style is "solid")", [this] { return style == Style::solid; }};
    const Condition flowing{"flow is above 0", [this] { return flow > 0; }};
    const auto route = [](Field field) {
        return field::fixed(std::move(field), "the worms' routes are worked out from it");
    };
    Keys keys = traits.keys();
    for (Key& key : keys) {
        key.field =
            field::keyed(key.field, key.name.ends_with("speed") ? Keyframing::integrated : Keyframing::keyed);
    }
    keys.insert(
        keys.end(),
        {
            {"scale", field::keyed(field::real(traits.scale, 0.1, 10)),
             "Magnifies every worm: its length, width and pace"},
            {"variety", field::keyed(field::real(traits.variety, 0, 0.9)),
             "The fraction by which a worm may be larger or smaller"},
            {"taper", field::keyed(field::integer(taper, 1, 12)),
             "1 gives pointed ends; more gives fuller bodies with blunt ones"},
            {"roam", field::keyed(field::real(traits.roam, 0, 20)),
             "How far a head may stray from its home point; above 0, the worms get evenly spread home "
             "points; flow turns it off"},
            {"seeding", field::choice(seeding, {"streams", "classic"}),
             "Gives each worm a random stream, or numbers them as libnoise's example does"},
            {"edges", field::choice(edges, {"wrap", "clamp"}),
             "Whether a head passes through the view's edge or stops at it"},
            {"flow", route(field::real(flow, 0, 1)),
             "How much the worms follow one shared current instead of their own noise"},
            {"flow_scale", route(field::real(flow_scale, 0.1, 10)),
             "The width of the current's eddies, where the view's short side is 2", flowing},
            {"style", field::look(field::choice(style, {"glossy", "flat", "glow", "silk", "solid"})),
             "Shaded bodies, plain colour, neon, translucent ribbons, or solid bodies in a studio's light"},
            {"colors", field::look(field::keyed(field::between(colors, std::mem_fn(&Palette::field)))),
             "The worms' colours"},
            {"rings", field::look(field::keyed(field::integer(rings, 0, 500))), "Rings along a body", shaded},
            {"shadow", field::look(field::keyed(field::real(shadow, 0, 1))), "How dark a worm's shadow is",
             glossy},
            {"smooth", field::look(field::boolean(smooth)),
             "Rounds blunt tips, and keeps shadows out of tight bends", glossy},
            {"twists", field::look(field::keyed(field::real(twists, 0, 20))),
             "How often a ribbon turns over along its length", silk},
            {"opacity", field::look(field::keyed(field::real(opacity, 0, 1))),
             "A ribbon's opacity where it lies flat", silk},
            {"finish", field::look(studio.finish_field()), "The material", solid},
            {"tilt", field::look(field::keyed(field::real(tilt, 0, 50))),
             "The camera's tilt, in degrees away from looking straight at the backdrop", solid},
            {"zoom", field::look(field::keyed(field::real(zoom, 0.25, 16))),
             "Magnifies the picture about its middle"},
            {"pan", field::look(field::keyed(field::vector(pan, 1000))),
             "The point of the world that is in the middle of the picture"},
            {"events", events_field(events), "Changes at set times"},
        });
    const Keys of_studio = studio.keys(solid);
    keys.insert(std::ranges::find(keys, "tilt", &Key::name), of_studio.begin(), of_studio.end());
    return keys;
}

} // namespace seedreel::worms
