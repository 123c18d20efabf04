#include "post/layers/layer.hpp"

#include "core/image/srgb.hpp"
#include "core/params/fields.hpp"
#include "core/params/units.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// The CSS weight number of each value of `Weight`, in the enum's order.
constexpr std::array named_weights{300, 400, 600, 700, 800};

} // namespace

Weight FontWeight::of_default_font() const {
    const auto distance = [wanted = number_.value_or(600)](int named) { return std::abs(named - wanted); };
    return static_cast<Weight>(std::ranges::min_element(named_weights, {}, distance) - named_weights.begin());
}

Field FontWeight::field(std::function<bool()> is_varied) {
    const Words names{"light", "regular", "semibold", "bold", "extrabold", "auto"};
    const Value number = Value::Table{{"type", "integer"}, {"minimum", 1}, {"maximum", 1000}};
    return {"1 to 1000, " + one_of(names),
            Value::Table{{"anyOf", Value::List{Value::Table{{"enum", list_of(names)}}, number}}},
            [this, names](const Value& value) {
                const auto* text = value.as<std::string>();
                is_name_ = text != nullptr && !is_digits(trimmed(*text));
                spares_files_ = is_name_ && (value.origin().is_recipe || value.origin().is_built_in);
                if (!is_name_) {
                    number_ = read_integer(value, 1, 1000);
                } else if (const std::size_t index = read_choice(value, names);
                           index < named_weights.size()) {
                    number_ = named_weights[index];
                } else {
                    number_.reset();
                }
            },
            [this, names, is_varied = std::move(is_varied)] {
                if (is_number() || (of_variable_font() && is_varied())) {
                    return Value(*number_);
                }
                const Weight weight = of_default_font();
                return Value(weight == Weight::semibold ? "auto" : names[static_cast<std::size_t>(weight)]);
            }};
}

std::vector<std::pair<const char*, std::string>> LayerNeighbours::named() const {
    std::vector<std::pair<const char*, std::string>> all{
        {"below", below}, {"above", above}, {"left_of", left_of}, {"right_of", right_of}};
    std::erase_if(all, [](const auto& entry) { return entry.second.empty(); });
    return all;
}

std::size_t index_named(const Layers& layers, const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(layers, name, &Layers::value_type::first) -
                                    layers.begin());
}

Vec2 Layer::pivot() const {
    const std::size_t row = anchor / 3;
    return Vec2{static_cast<double>(anchor % 3), static_cast<double>(row)} * 0.5;
}

Vec2 Layer::anchor_point(Size frame) const {
    return Vec2{position.x * frame.width, position.y * frame.height} + offset * frame.short_side();
}

Vec2 Layer::room_in(Size frame) const {
    const Vec2 shares =
        box.value_or(spectrum.bars ? Vec2{0.8, spectrum.shape == BarShape::ring ? 0.8 : 0.25} : Vec2{1, 1});
    const double unit = frame.short_side();
    // A cropped image ignores `height` unless it also has a `width`, as it has in every version.
    const bool takes_height = height && (!image.file || width);
    return {width ? *width * unit : shares.x * frame.width,
            takes_height ? *height * unit : shares.y * frame.height};
}

Vec2 Layer::size_in(Size frame, double pixel) const {
    const Vec2 room = room_in(frame);
    if (!image.loaded) {
        return room;
    }
    const Vec2 file_size = image.loaded->size;
    if (image.fit == Fit::cover) {
        return file_size * std::max(room.x / file_size.x, room.y / file_size.y);
    }
    std::vector<double> limits;
    if (box) {
        limits = {box->x * frame.width / file_size.x, box->y * frame.height / file_size.y};
    }
    for (const auto& [side, file_side] : {std::pair{width, file_size.x}, {height, file_size.y}}) {
        if (side) {
            limits.push_back(*side * frame.short_side() / file_side);
        }
    }
    return file_size * (limits.empty() ? pixel : std::ranges::min(limits));
}

Color Layer::plain_color() const {
    return color.to.empty() ? color.from.front()
                            : mix_in_oklab(color.from.front(), color.to.front(), color.t);
}

TextStyle Layer::text_style(Size frame) const {
    const Vec2 room = box.value_or(usual_text_box);
    return {.size = height.value_or(usual_text_height) * frame.short_side(),
            .box = {room.x * frame.width, room.y * frame.height},
            .wraps = letters.wrap,
            .align =
                letters.align == Align::automatic ? pivot().x : (static_cast<int>(letters.align) - 1) / 2.0,
            .line_height = letters.line_height,
            .tracking = letters.tracking};
}

namespace {

/// Formats the seconds that are left as M:SS or H:MM:SS, rounded up to a whole second.
std::string countdown_text(const Fraction& left) {
    return clock_text(std::max<std::int64_t>(left.ceil(), 0));
}

/// Returns the opacity, from 0 to 1, at `time` of something that fades in after `start` and fades out before
/// `end`. Each fade lasts `fade` seconds, or half of the span if that is shorter.
double faded_within(const Fraction& start, const Fraction& end, const Fraction& fade, const Fraction& time) {
    if (time < start || time >= end) {
        return 0;
    }
    const double length = std::min(fade.real(), (end - start).real() / 2);
    return length > 0 ? saturate(std::min(time - start, end - time).real() / length) : 1;
}

} // namespace

bool is_steady(const Layer& layer, const FrameTime& from, const FrameTime& to) {
    if (layer.show && (to.output <= layer.show->first || from.output >= layer.show->second)) {
        return true;
    }
    const auto is_full = [&layer](const Fraction& start, const Fraction& end, const Fraction& first,
                                  const Fraction& last) {
        return first >= start + layer.fade + layer.enter.length() &&
               last <= end - layer.fade - layer.exit.length();
    };
    if (layer.spectrum.heights ||
        (layer.show && !is_full(layer.show->first, layer.show->second, from.output, to.output))) {
        return false;
    }
    if (!layer.captions.cues) {
        return !layer.letters.countdown || from.output >= *layer.letters.countdown;
    }
    const auto cue = std::ranges::upper_bound(layer.captions.cues->cues(), from.audio, {}, &Cue::end);
    const bool sound_starts_again = to.audio - from.audio != to.output - from.output;
    return !sound_starts_again &&
           (cue == layer.captions.cues->cues().end() || to.audio <= cue->start ||
            (is_full(cue->start, cue->end, from.audio, to.audio) && !layer.captions.highlight));
}

LayerContent content_at(const Layer& layer, const FrameTime& clock) {
    if (layer.spectrum.bars) {
        return {"", layer.spectrum.heights
                        ? layer.spectrum.heights->at(clock.audio.real())
                        : std::vector<float>(static_cast<std::size_t>(*layer.spectrum.bars))};
    }
    if (layer.letters.countdown) {
        return {replaced(layer.letters.text.value_or(std::string(countdown_placeholder)),
                         countdown_placeholder, countdown_text(*layer.letters.countdown - clock.output)),
                {}};
    }
    const Cue* cue = layer.captions.cues ? layer.captions.cues->at(clock.audio) : nullptr;
    if (layer.captions.shows_track) {
        const std::string text = layer.letters.text.value_or("");
        const bool has_placeholder = text.find(track_placeholder) != std::string::npos;
        return {cue == nullptr ? ""
                               : (has_placeholder ? replaced(text, track_placeholder, cue->text) : cue->text),
                {}};
    }
    if (cue != nullptr) {
        return {cue->text, {}, layer.captions.highlight ? cue->sung_by(clock.audio) : std::vector<bool>()};
    }
    return {layer.letters.text.value_or(""), {}};
}

double visibility_at(const Layer& layer, const FrameTime& clock) {
    const double shown =
        layer.show ? faded_within(layer.show->first, layer.show->second, layer.fade, clock.output) : 1;
    if (!layer.captions.cues) {
        return shown;
    }
    const Cue* cue = layer.captions.cues->at(clock.audio);
    return cue != nullptr ? std::min(shown, faded_within(cue->start, cue->end, layer.fade, clock.audio)) : 0;
}

LayerPose pose_at(const Layer& layer, const FrameTime& clock) {
    Fraction since = max_seconds;
    Fraction until = max_seconds;
    if (layer.show) {
        since = clock.output - layer.show->first;
        until = layer.show->second - clock.output;
    }
    if (const Cue* cue = layer.captions.cues ? layer.captions.cues->at(clock.audio) : nullptr) {
        since = std::min(since, clock.audio - cue->start);
        until = std::min(until, cue->end - clock.audio);
    }
    return pose_between(layer.enter, layer.exit, since, until);
}

} // namespace seedreel
