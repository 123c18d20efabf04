#include "post/lens/lens.hpp"

#include "core/params/fields.hpp"
#include "core/params/track.hpp"
#include "core/params/units.hpp"

namespace seedreel {
namespace {

constexpr double nearest_focus = 0.1;

/// Returns a field for an effect's strength, from 0 to `most`. It also accepts true for 1 and false for 0.
Field strength_field(double& member, double most) {
    Field field = field::real(member, 0, most);
    field.schema["type"].as<Value::List>()->emplace_back("boolean");
    field.read = [&member, read = field.read](const Value& value) {
        bool is_on = false;
        if (Diagnostics ignored; attempt(ignored, {}, [&] { is_on = read_boolean(value); })) {
            member = is_on ? 1 : 0;
        } else {
            read(value);
        }
    };
    return field;
}

} // namespace

Keys Lens::keys() {
    using field::keyed;
    return {
        {"bloom", keyed(strength_field(bloom, 4)), "How much light spreads from what is bright"},
        {"aperture", keyed(field::real(aperture, 0, 1)),
         "Depth of field: the blur radius in the far distance, as a fraction of the short side"},
        {"focus",
         keyed(field::automatic(focus,
                                [](double& member) { return field::real(member, nearest_focus, 1000); })),
         "The focus distance, in cells from the camera; in a platform scene, a multiple of the ground's "
         "distance"},
        {"shutter", keyed(field::real(shutter, 0, 360)),
         "Motion blur: the shutter angle in degrees, where 360 is a whole frame"},
        {"shutter_samples",
         field::fixed(field::integer(shutter_samples, 1, 64), "the blur would change in steps"),
         "How many motion blur samples are drawn while the shutter is open"},
        {"vignette", keyed(strength_field(vignette, 1)), "How much the corners darken"},
        {"dither", keyed(strength_field(dither, 8)),
         "Fine, still grain that keeps a video's gradients from banding; 1 is enough"},
        {"highlights", field::boolean(highlights),
         "Keeps light that is brighter than white through the blurs, so that glints become discs and "
         "streaks"},
        {"exposure", keyed(field::real(exposure, -10, 10)), "Brightens the picture by this many stops"},
        {"contrast", keyed(field::real(contrast, 0, 2)),
         "Spreads levels away from middle grey; 1 changes nothing"},
        {"saturation", keyed(field::real(saturation, 0, 2)),
         "Colour saturation; 0 is black and white, and 1 changes nothing"},
    };
}

double Lens::focus_distance(double usual) const {
    return std::max(mix_decimals(focus.from.value_or(usual), focus.to.value_or(usual), focus.t),
                    nearest_focus);
}

} // namespace seedreel
