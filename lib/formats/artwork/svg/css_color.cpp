#include "formats/artwork/svg/css_color.hpp"

#include "base/text.hpp"
#include "formats/artwork/svg/color_space.hpp"
#include "formats/artwork/svg/css_syntax.hpp"
#include "image/css_colors.hpp"

#include <fmt/format.h>

#include <array>

namespace seedreel::svg {
namespace {

/// Three coordinates and alpha.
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

/// How a colour function writes its channels.
struct ColorNotation {
    std::string_view space;
    /// Each channel's letter in a relative colour. "h" is a hue.
    std::string_view letters;
    /// What 100% is in each channel.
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

/// `origin` holds the channels that a relative colour refers to by their letters.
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

/// The tokens of the three or four channels, with commas between all of them or a slash before alpha.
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

/// Gives the second hue the whole turns that make a mix go the way round that `method` names.
double hue_to_mix(double from, double to, std::string_view method) {
    const double increase = wrap(to - from, 360);
    const bool increases = method == "increasing" || (method == "shorter" && increase <= 180) ||
                           (method == "longer" && increase >= 180);
    return from + increase - (increases ? 0 : 360);
}

class ColorReader {
public:
    explicit ColorReader(std::string_view current) : current_(current) {}

    /// `token` is in lower case.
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
