#include "io/image/svg/css_color.hpp"

#include "core/base/math.hpp"
#include "core/base/text.hpp"
#include "core/image/color.hpp"
#include "io/image/svg/css_syntax.hpp"

#include <array>
#include <fmt/format.h>
#include <string_view>

namespace seedreel::svg {
namespace {

// The first half of this file converts between the colour spaces of CSS Color Level 4, by their names in
// CSS. The second half parses colours.

/// A 3x3 matrix, stored as three rows.
using Matrix3 = std::array<Vec3, 3>;

Vec3 times(const Matrix3& matrix, Vec3 v) {
    return {dot(matrix[0], v), dot(matrix[1], v), dot(matrix[2], v)};
}

/// Solves `matrix * x = v`, and returns x.
Vec3 solved(const Matrix3& matrix, Vec3 v) {
    const auto [a, b, c] = matrix;
    return (cross(b, c) * v.x + cross(c, a) * v.y + cross(a, b) * v.z) * (1 / dot(a, cross(b, c)));
}

Vec3 scaled(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
Vec3 divided(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
template <class Function> Vec3 each_of(Vec3 v, Function function) {
    return {function(v.x), function(v.y), function(v.z)};
}

/// Returns |x| to the power `exponent`, with the sign of `x`. The result has the same bits on every machine.
double signed_power(double x, double exponent) {
    const double logarithm =
        bisect(-64, 64, [x](double guess) { return power_of_two(guess) >= std::abs(x); });
    return std::copysign(power_of_two(logarithm * exponent), x);
}

constexpr Vec3 xyz_of(double x, double y) { return {x / y, 1, (1 - x - y) / y}; }
constexpr Vec3 d65 = xyz_of(0.3127, 0.3290);
constexpr Vec3 d50 = xyz_of(0.3457, 0.3585);

/// Converts an XYZ colour from the white point `from` to the white point `to`, by Bradford's adaptation.
Vec3 adapted(Vec3 xyz, Vec3 from, Vec3 to) {
    constexpr Matrix3 cones{
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    return solved(cones, scaled(times(cones, xyz), divided(times(cones, to), times(cones, from))));
}

/// A transfer function: a straight line up to the encoded value `knee`, and a power above it.
struct Transfer {
    double gamma = 1;
    double offset = 0;
    double slope = 1;
    double knee = 0;

    [[nodiscard]] double decode(double value) const {
        return std::abs(value) <= knee
                   ? value / slope
                   : signed_power((value + std::copysign(offset, value)) / (1 + offset), gamma);
    }
    [[nodiscard]] double encode(double light) const {
        return std::abs(light) * slope <= knee
                   ? light * slope
                   : signed_power(light, 1 / gamma) * (1 + offset) - std::copysign(offset, light);
    }
};

struct RgbSpace {
    std::string_view name;
    std::array<Vec3, 3> primaries;
    Vec3 white;
    Transfer transfer;

    [[nodiscard]] Matrix3 to_xyz() const {
        const auto [r, g, b] = primaries;
        const Matrix3 columns{{{r.x, g.x, b.x}, {r.y, g.y, b.y}, {r.z, g.z, b.z}}};
        const Vec3 weights = solved(columns, white);
        return {scaled(columns[0], weights), scaled(columns[1], weights), scaled(columns[2], weights)};
    }
    /// Converts an encoded colour in this RGB space to XYZ with a D65 white.
    [[nodiscard]] Vec3 decode(Vec3 rgb) const {
        const Vec3 light = each_of(rgb, [this](double value) { return transfer.decode(value); });
        return adapted(times(to_xyz(), light), white, d65);
    }
    /// Converts XYZ with a D65 white to an encoded colour in this RGB space.
    [[nodiscard]] Vec3 encode(Vec3 xyz) const {
        return each_of(solved(to_xyz(), adapted(xyz, d65, white)),
                       [this](double light) { return transfer.encode(light); });
    }
};

constexpr Transfer srgb_transfer{2.4, 0.055, 12.92, 0.04045};
constexpr std::array srgb_primaries{xyz_of(0.64, 0.33), xyz_of(0.3, 0.6), xyz_of(0.15, 0.06)};
constexpr std::array p3_primaries{xyz_of(0.68, 0.32), xyz_of(0.265, 0.69), xyz_of(0.15, 0.06)};
constexpr std::array<RgbSpace, 7> rgb_spaces{{
    {"srgb", srgb_primaries, d65, srgb_transfer},
    {"srgb-linear", srgb_primaries, d65, {}},
    {"display-p3", p3_primaries, d65, srgb_transfer},
    {"display-p3-linear", p3_primaries, d65, {}},
    {"a98-rgb", {xyz_of(0.64, 0.33), xyz_of(0.21, 0.71), xyz_of(0.15, 0.06)}, d65, {563.0 / 256}},
    {"prophoto-rgb",
     {xyz_of(0.734699, 0.265301), xyz_of(0.159597, 0.840403), xyz_of(0.036598, 0.000105)},
     d50,
     {1.8, 0, 16, 1.0 / 32}},
    {"rec2020",
     {xyz_of(0.708, 0.292), xyz_of(0.17, 0.797), xyz_of(0.131, 0.046)},
     d65,
     {1 / 0.45, 0.0993, 4.5, 0.08124}},
}};

const RgbSpace* find_rgb_space(std::string_view name) {
    const auto* found = std::ranges::find(rgb_spaces, name, &RgbSpace::name);
    return found != rgb_spaces.end() ? found : nullptr;
}

// Oklab's matrices, from linear sRGB to cone responses, and from their cube roots to L, a and b.
constexpr Matrix3 oklab_cones{{{0.4122214708, 0.5363325363, 0.0514459929},
                               {0.2119034982, 0.6806995451, 0.1073969566},
                               {0.0883024619, 0.2817188376, 0.6299787005}}};
constexpr Matrix3 oklab_axes{{{0.2104542553, 0.7936177850, -0.0040720468},
                              {1.9779984951, -2.4285922050, 0.4505937099},
                              {0.0259040371, 0.7827717662, -0.8086757660}}};
constexpr double lab_knee = 6.0 / 29;
constexpr double lab_slope = 3 * lab_knee * lab_knee;

Vec3 to_xyz(std::string_view space, Vec3 v) {
    if (space == "oklab") {
        const Vec3 cones = each_of(solved(oklab_axes, v), [](double root) { return root * root * root; });
        return times(rgb_spaces[0].to_xyz(), solved(oklab_cones, cones));
    }
    if (space == "lab") {
        const double y = (v.x + 16) / 116;
        const Vec3 shares = each_of({y + v.y / 500, y, y - v.z / 200}, [](double root) {
            return root > lab_knee ? root * root * root : lab_slope * (root - 4.0 / 29);
        });
        return adapted(scaled(shares, d50), d50, d65);
    }
    const RgbSpace* rgb = find_rgb_space(space);
    return rgb != nullptr ? rgb->decode(v) : adapted(v, space == "xyz-d50" ? d50 : d65, d65);
}

Vec3 from_xyz(std::string_view space, Vec3 xyz) {
    if (space == "oklab") {
        const Vec3 cones = times(oklab_cones, solved(rgb_spaces[0].to_xyz(), xyz));
        return times(oklab_axes, each_of(cones, [](double cone) { return signed_power(cone, 1.0 / 3); }));
    }
    if (space == "lab") {
        const Vec3 roots = each_of(divided(adapted(xyz, d65, d50), d50), [](double share) {
            return share > lab_knee * lab_knee * lab_knee ? signed_power(share, 1.0 / 3)
                                                          : share / lab_slope + 4.0 / 29;
        });
        return {116 * roots.y - 16, 500 * (roots.x - roots.y), 200 * (roots.y - roots.z)};
    }
    const RgbSpace* rgb = find_rgb_space(space);
    return rgb != nullptr ? rgb->encode(xyz) : adapted(xyz, d65, space == "xyz-d50" ? d50 : d65);
}

/// Returns the RGB colour with a hue of `hue` degrees whose lowest channel is `least` and highest is `most`.
Vec3 hue_between(double hue, double least, double most) {
    return each_of({5, 3, 1}, [=](double sextant) {
        const double k = wrap(sextant + hue / 60, 6);
        return mix(most, least, saturate(std::min(k, 4 - k)));
    });
}

double hue_of(Vec3 rgb, double least, double most) {
    if (most == least) {
        return 0;
    }
    const Vec3 shares = rgb * (1 / (most - least));
    if (most == rgb.x) {
        return 60 * wrap(shares.y - shares.z, 6);
    }
    return 60 * (most == rgb.y ? shares.z - shares.x + 2 : shares.x - shares.y + 4);
}

/// Whether CSS's color() takes this name of a space: an RGB space, or XYZ.
bool is_predefined_space(std::string_view space) {
    return find_rgb_space(space) != nullptr || space == "xyz" || space == "xyz-d50" || space == "xyz-d65";
}

/// Converts a colour to sRGB from a space that color() takes, or from "hsl", "hwb", "lab", "lch", "oklab" or
/// "oklch". The result's channels run from 0 to 1, and lie outside that for a colour outside sRGB's gamut.
Vec3 to_srgb(std::string_view space, Vec3 coordinates) {
    const auto [x, y, z] = coordinates;
    if (space == "hsl") {
        const double spread = saturate(y / 100) * std::min(z / 100, 1 - z / 100);
        return hue_between(x, z / 100 - spread, z / 100 + spread);
    }
    if (space == "hwb") {
        const double total = std::max(y + z, 100.0);
        return hue_between(x, y / total, 1 - z / total);
    }
    if (space.ends_with("lch")) {
        const Vec2 tint = direction(z / 360) * std::max(y, 0.0);
        return to_srgb(space == "lch" ? "lab" : "oklab", {x, tint.x, tint.y});
    }
    return space == "srgb" ? coordinates : rgb_spaces[0].encode(to_xyz(space, coordinates));
}

/// Converts sRGB, with channels from 0 to 1, to the coordinates of any CSS space that `to_srgb` takes.
Vec3 from_srgb(std::string_view space, Vec3 srgb) {
    const auto [least, most] = std::minmax({srgb.x, srgb.y, srgb.z});
    if (space == "hsl") {
        const double lightness = (least + most) / 2;
        const double room = std::min(lightness, 1 - lightness);
        return {hue_of(srgb, least, most), room > 0 ? 100 * (most - lightness) / room : 0, 100 * lightness};
    }
    if (space == "hwb") {
        return {hue_of(srgb, least, most), 100 * least, 100 * (1 - most)};
    }
    if (space.ends_with("lch")) {
        const Vec3 lab = from_srgb(space == "lch" ? "lab" : "oklab", srgb);
        const Vec2 tint{lab.y, lab.z};
        return {lab.x, length(tint), 360 * wrap(turns_of(normalized(tint)), 1)};
    }
    return space == "srgb" ? srgb : from_xyz(space, rgb_spaces[0].decode(srgb));
}

/// A colour's three coordinates in some colour space, followed by its alpha.
using Channels = std::array<double, 4>;

/// A colour in sRGB from 0 to 1, which is not yet clipped to its gamut.
struct UnclippedColor {
    Vec3 rgb;
    double alpha = 1;

    [[nodiscard]] Channels in_space(std::string_view space) const {
        const Vec3 coordinates = from_srgb(space, rgb);
        return {coordinates.x, coordinates.y, coordinates.z, alpha};
    }
    static UnclippedColor from_space(std::string_view space, const Channels& channels) {
        return {to_srgb(space, {channels[0], channels[1], channels[2]}), saturate(channels[3])};
    }
};

/// Describes the channels of a CSS colour function, such as hsl().
struct ColorNotation {
    std::string_view space;
    /// The letter that names each channel in CSS's relative colour syntax. "h" marks a hue.
    std::string_view letters;
    /// The value that 100% stands for in each channel.
    Channels full;
};

constexpr std::array<ColorNotation, 7> color_notations{{{"rgb", "rgb", {255, 255, 255, 1}},
                                                        {"hsl", "hsl", {0, 100, 100, 1}},
                                                        {"hwb", "hwb", {0, 100, 100, 1}},
                                                        {"lab", "lab", {100, 125, 125, 1}},
                                                        {"lch", "lch", {100, 150, 0, 1}},
                                                        {"oklab", "lab", {1, 0.4, 0.4, 1}},
                                                        {"oklch", "lch", {1, 0.4, 0, 1}}}};

std::optional<ColorNotation> notation_of(std::string_view space) {
    if (is_predefined_space(space)) {
        return ColorNotation{space, space.starts_with("xyz") ? "xyz" : "rgb", {1, 1, 1, 1}};
    }
    const auto* found = std::ranges::find(color_notations, space, &ColorNotation::space);
    return found != color_notations.end() ? std::optional(*found) : std::nullopt;
}

std::optional<UnclippedColor> read_hex(std::string_view digits) {
    const std::size_t width = digits.size() <= 4 ? 1 : 2;
    if (digits.find_first_not_of("0123456789abcdef") != std::string_view::npos ||
        (digits.size() != 3 * width && digits.size() != 4 * width)) {
        return std::nullopt;
    }
    Channels channels{0, 0, 0, 1};
    for (std::size_t i = 0; i * width < digits.size(); ++i) {
        channels[i] = std::stoi(std::string(digits.substr(i * width, width)), nullptr, 16) /
                      (width == 1 ? 15.0 : 255.0);
    }
    return UnclippedColor::from_space("srgb", channels);
}

std::optional<UnclippedColor> read_color_name(std::string_view name) {
    if (const auto* named = std::ranges::find(css_colors, name, &CssColor::name); named != css_colors.end()) {
        const auto& [unused, hex] = *named;
        return read_hex(fmt::format("{:06x}", hex));
    }
    if (is_among(name,
                 "accentcolor accentcolortext activetext buttonborder buttonface buttontext field fieldtext "
                 "graytext highlight highlighttext linktext mark marktext selecteditem selecteditemtext "
                 "visitedtext activeborder activecaption appworkspace background buttonhighlight "
                 "buttonshadow captiontext inactiveborder inactivecaption inactivecaptiontext infobackground "
                 "infotext menu menutext scrollbar threeddarkshadow threedface threedhighlight "
                 "threedlightshadow threedshadow windowframe")) {
        refuse_feature(fmt::format("the system colour {}", name));
    }
    if (is_among(name, "canvas window canvastext windowtext")) {
        return read_hex(name.ends_with("text") ? "000" : "fff");
    }
    return name == "transparent" ? read_hex("0000") : std::nullopt;
}

/// Reads channel number `index` of a colour function, and returns nothing if it is invalid. `origin` holds
/// the channels that a relative colour refers to by their letters.
std::optional<double> read_channel(std::string_view token, std::size_t index, const ColorNotation& notation,
                                   const std::optional<Channels>& origin) {
    const bool is_hue = index == notation.letters.find('h');
    return evaluate(token, [&](double number, const std::string& unit) -> std::optional<double> {
        const std::size_t named = unit.size() == 1 ? notation.letters.find(unit) : std::string_view::npos;
        if (origin && (unit == "alpha" || named != std::string_view::npos)) {
            return (*origin)[std::min<std::size_t>(named, 3)];
        }
        if (unit == "none") {
            return 0;
        }
        if (is_hue || unit.empty()) {
            return degrees_in(number, unit);
        }
        return unit == "%" ? std::optional(number * notation.full[index] / 100) : std::nullopt;
    });
}

/// Returns the tokens of a colour function's three or four channels, or nothing if the syntax is invalid.
/// There must be commas between all the channels, or else only a slash before alpha.
std::optional<Tokens> channel_tokens(Tokens tokens, std::string_view space) {
    if (std::ranges::count(tokens, ",") == 0) {
        if (tokens.size() == 5 && tokens[3] == "/") {
            return Tokens{tokens[0], tokens[1], tokens[2], tokens[4]};
        }
        return tokens.size() == 3 ? std::optional(tokens) : std::nullopt;
    }
    const std::size_t commas = std::erase(tokens, ",");
    if (commas + 1 != tokens.size() || tokens.size() < 3 || tokens.size() > 4) {
        return std::nullopt;
    }
    const auto percentages = std::count_if(tokens.begin(), tokens.begin() + 3, [](std::string_view token) {
        return token.find('%') != std::string_view::npos;
    });
    const bool is_valid = space == "rgb" ? percentages % 3 == 0 : space == "hsl" && percentages == 2;
    return is_valid ? std::optional(tokens) : std::nullopt;
}

/// Returns the hue `to` plus or minus whole turns, so that interpolating to it from `from` goes round the hue
/// circle in the direction that the CSS `method` names. Hues are in degrees.
double hue_to_mix(double from, double to, std::string_view method) {
    const double increase = wrap(to - from, 360);
    const bool increases = method == "increasing" || (method == "shorter" && increase <= 180) ||
                           (method == "longer" && increase >= 180);
    return from + increase - (increases ? 0 : 360);
}

class ColorReader {
public:
    explicit ColorReader(std::string_view current) : current_(current) {}

    /// Reads a CSS colour from a token in lower case. Returns nothing if it is invalid.
    [[nodiscard]] std::optional<UnclippedColor> read(std::string_view token) const {
        token = token == "currentcolor" ? current_ : token;
        const FunctionCall call = function_in(token);
        if (call.name.empty()) {
            return token.starts_with('#') ? read_hex(token.substr(1)) : read_color_name(token);
        }
        if (call.name == "light-dark") {
            return read(split_unnested(call.arguments, ',').front());
        }
        if (is_among(call.name, "contrast-color alpha env attr if")) {
            refuse_feature(call.name + "()");
        }
        return call.name == "color-mix" ? read_mix(split_unnested(call.arguments, ',')) : read_function(call);
    }

private:
    [[nodiscard]] std::optional<UnclippedColor> read_function(const FunctionCall& call) const {
        Tokens tokens = tokens_of(call.arguments);
        std::optional<UnclippedColor> origin;
        if (tokens.size() > 2 && tokens[0] == "from") {
            origin = read(tokens[1]);
            tokens.erase(tokens.begin(), tokens.begin() + (origin ? 2 : 0));
        }
        std::string_view name =
            std::string_view(call.name).substr(0, is_among(call.name, "rgba hsla") ? 3 : 9);
        if (name == "color" && !tokens.empty() && is_predefined_space(tokens[0])) {
            name = tokens[0];
            tokens.erase(tokens.begin());
        }
        const auto notation = notation_of(name);
        const auto given = channel_tokens(tokens, name);
        if (!notation || !given) {
            return std::nullopt;
        }
        const std::string_view space = name == "rgb" ? "srgb" : name;
        const double unit = name == "rgb" ? 255 : 1;
        std::optional<Channels> related;
        if (origin) {
            related = UnclippedColor{origin->rgb * unit, origin->alpha}.in_space(space);
        }
        Channels channels{0, 0, 0, origin ? origin->alpha : 1};
        for (std::size_t i = 0; i < given->size(); ++i) {
            const auto channel = read_channel((*given)[i], i, *notation, related);
            if (!channel) {
                return std::nullopt;
            }
            constexpr double largest = 1e6;
            channels[i] = std::clamp(*channel, -largest, largest) / (i < 3 ? unit : 1);
        }
        return UnclippedColor::from_space(space, channels);
    }

    struct MixPart {
        std::optional<UnclippedColor> color;
        std::optional<double> share;
    };

    [[nodiscard]] MixPart read_mix_part(std::string_view text) const {
        MixPart part;
        for (const std::string_view token : tokens_of(text)) {
            if (token.ends_with('%') || token.starts_with("calc(")) {
                part.share = evaluate(token, [](double number, const std::string& unit) {
                    return unit == "%" ? number / 100 : number;
                });
            } else {
                part.color = read(token);
            }
        }
        return part;
    }

    [[nodiscard]] std::optional<UnclippedColor> read_mix(Tokens arguments) const {
        if (!arguments[0].starts_with("in ")) {
            arguments.insert(arguments.begin(), "in oklab");
        }
        if (arguments.size() != 3) {
            refuse_feature("color-mix() with other than two colours");
        }
        const Tokens method = tokens_of(arguments[0]);
        const auto notation = notation_of(method.back() == "hue" ? method[1] : method.back());
        const MixPart first = read_mix_part(arguments[1]);
        const MixPart second = read_mix_part(arguments[2]);
        const double first_share = first.share.value_or(1 - second.share.value_or(0.5));
        const double second_share = second.share.value_or(1 - first_share);
        const double total = first_share + second_share;
        if (!notation || notation->space == "rgb" || !first.color || !second.color || total <= 0 ||
            std::min(first_share, second_share) < 0) {
            return std::nullopt;
        }
        UnclippedColor color = mixed(*first.color, *second.color, second_share / total, *notation,
                                     method.size() == 4 ? method[2] : "shorter");
        color.alpha *= std::min(total, 1.0);
        return color;
    }

    static UnclippedColor mixed(UnclippedColor first, UnclippedColor second, double t,
                                const ColorNotation& notation, std::string_view hue_method) {
        const Channels from = first.in_space(notation.space);
        const Channels to = second.in_space(notation.space);
        const double alpha = mix(first.alpha, second.alpha, t);
        Channels channels{0, 0, 0, alpha};
        for (std::size_t i = 0; i < 3; ++i) {
            channels[i] = mix(from[i], to[i], alpha > 0 ? t * second.alpha / alpha : t);
        }
        if (const std::size_t hue = notation.letters.find('h'); hue != std::string_view::npos) {
            // A grey has no hue, and takes the other colour's.
            const auto is_grey = [](Vec3 rgb) { return length(rgb - Vec3{rgb.y, rgb.z, rgb.x}) < 1e-4; };
            const double start = is_grey(first.rgb) ? to[hue] : from[hue];
            channels[hue] =
                mix(start, hue_to_mix(start, is_grey(second.rgb) ? start : to[hue], hue_method), t);
        }
        return UnclippedColor::from_space(notation.space, channels);
    }

    std::string_view current_;
};

std::optional<UnclippedColor> read_color(std::string_view text, std::string_view current) {
    const std::string lower = lowered(text);
    const Tokens tokens = tokens_of(lower);
    return tokens.size() == 1 ? ColorReader(current).read(tokens[0]) : std::nullopt;
}

} // namespace

std::optional<std::string> unclipped_color(std::string_view text, std::string_view current) {
    const auto color = read_color(text, current);
    if (!color) {
        return std::nullopt;
    }
    return fmt::format("color(srgb {} {} {} / {})", color->rgb.x, color->rgb.y, color->rgb.z, color->alpha);
}

bool is_legacy_color(std::string_view text) {
    const FunctionCall call = function_in(text);
    if (call.name == "light-dark") {
        return is_legacy_color(split_unnested(call.arguments, ',').front());
    }
    return call.name.empty() ||
           (is_among(call.name, "rgb rgba hsl hsla hwb") && !lowered(call.arguments).starts_with("from"));
}

std::optional<std::string> hex_color(std::string_view text, std::string_view current) {
    const auto color = read_color(text, current);
    if (!color) {
        return std::nullopt;
    }
    // A level that lies halfway, as 30% does, is rounded up whatever error the arithmetic left in it.
    const auto level = [](double share) { return round_to_int(255 * saturate(share) + 1e-6); };
    return fmt::format("#{:02x}{:02x}{:02x}{:02x}", level(color->rgb.x), level(color->rgb.y),
                       level(color->rgb.z), level(color->alpha));
}

} // namespace seedreel::svg
