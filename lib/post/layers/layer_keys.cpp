#include "post/layers/layer.hpp"

#include "core/params/decode_text.hpp"
#include "core/params/fields.hpp"
#include "core/params/units.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

Field title_field(std::string& text) {
    return {fmt::format("up to {} characters", Layer::most_characters),
            Value::Table{{"type", Value::List{"string", "integer"}}},
            [&text](const Value& value) {
                const auto* given = value.as<std::string>();
                if (given == nullptr && value.as<std::int64_t>() == nullptr) {
                    throw InputError(fmt::format("expected text in quotes, not {}", shown(value)));
                }
                text = given != nullptr ? *given : to_toml(value);
                if (valid_utf8(text) != text) {
                    throw InputError("this text is not UTF-8");
                }
                if (const std::size_t count = to_utf32(text).size(); count > Layer::most_characters) {
                    throw InputError(
                        fmt::format("{} characters are past the limit of {}", count, Layer::most_characters));
                }
            },
            [&text] { return text; }};
}

/// Returns the field for a layer's text. Keyframes switch from one text to the next, with no interpolation.
Field stepped_text_field(std::optional<std::string>& text) {
    Field field = field::literal(field::optional(text, title_field));
    field.mix = [read = field.read](const Value& from, const Value& to, double t) {
        read(t < 1 ? from : to);
    };
    return field::keyed(field);
}

Field color_field(Between<std::vector<Color>>& color) {
    Field field = field::between(color, [](std::vector<Color>& colors) {
        return field::colors(colors, 1, 8, field::translucent_color);
    });
    field.range = "a colour, which may have alpha; for a spectrum, up to 8 of them";
    field.write = [&color, write = field.write] {
        return color.from.size() == 1 ? Value(color_text(color.from.front())) : write();
    };
    return field;
}

Field show_field(std::pair<Fraction, Fraction>& span) {
    return {R"([from, until], such as ["2s", "6s"])",
            Value::Table{{"type", Value::List{"array", "string"}},
                         {"minItems", 2},
                         {"maxItems", 2},
                         {"examples", Value::List(1, Value::List{"2s", "6s"})}},
            [&span](const Value& value) {
                Value::List items = read_items(value);
                if (items.size() != 2) {
                    throw InputError(fmt::format(R"(expected two times, such as ["2s", "6s"], not {})",
                                                 in_quotes(to_toml(value))));
                }
                for (Value& item : items) {
                    item.set_beat(value.beat() != nullptr ? std::make_shared<const Fraction>(*value.beat())
                                                          : nullptr);
                }
                span = {read_time(items[0]), read_time(items[1])};
                if (span.second <= span.first) {
                    throw InputError("the second time must be after the first");
                }
            },
            [&span] { return Value::List{time_text(span.first), time_text(span.second)}; }};
}

Field captions_offset_field(Fraction& offset) {
    Field field = field::time(offset);
    field.range = R"(a time up to 24 hours, or a negative one such as "-1h")";
    field.schema["minimum"] = -max_seconds;
    field.read = [&offset](const Value& value) {
        const std::string text(
            trimmed(value.as<std::string>() != nullptr ? read_text(value) : to_toml(value)));
        if (!text.starts_with('-') && !text.starts_with('+')) {
            offset = read_time(value);
            return;
        }
        Value magnitude = text.substr(1);
        magnitude.set_beat(value.beat() != nullptr ? std::make_shared<const Fraction>(*value.beat())
                                                   : nullptr);
        offset = read_time(magnitude) * (text.starts_with('-') ? -1 : 1);
    };
    field.write = [&offset] { return offset < 0 ? '-' + time_text(offset * -1) : time_text(offset); };
    return field::omitted_when(field, [&offset] { return offset == 0; });
}

Field encoding_field(std::string& encoding) {
    Field field = field::text(encoding);
    field.read = [&encoding](const Value& value) {
        encoding = read_text(value);
        if (!decode_text("", encoding)) {
            throw InputError(
                fmt::format("no encoding is named {}; `iconv --list` shows them", in_quotes(encoding)));
        }
    };
    return field::with_example(field, "windows-1252");
}

Field fonts_field(std::vector<Asset>& fonts) {
    static constexpr std::size_t most = 8;
    return {
        fmt::format(R"("default", a path, or a list of up to {} of them)", most),
        Value::Table{{"type", Value::List{"string", "array"}}, {"items", Value::Table{{"type", "string"}}}},
        [&fonts](const Value& value) {
            const Value::List items = one_or_many(value);
            if (items.empty() || items.size() > most) {
                throw InputError(fmt::format("expected 1 to {} fonts, not {}", most, items.size()));
            }
            fonts.clear();
            for (const Value& item : items) {
                fonts.push_back(read_text(item) == "default" ? Asset{"default", "", ""} : Asset::read(item));
            }
        },
        [&fonts] {
            Words names;
            std::ranges::transform(fonts, std::back_inserter(names), &Asset::text);
            return alone_or_listed(names);
        }};
}

Field panel_field(Between<std::vector<Color>>& panel) {
    Field field = field::between(panel, [](std::vector<Color>& colors) {
        return field::colors(colors, 1, 8, field::translucent_color);
    });
    field.write = [&panel, write = field.write] { return panel.from.empty() ? std::nullopt : write(); };
    return field;
}

/// Makes a choice field accept the spelling "center" as well as "centre".
Field with_american_centre(Field field) {
    field.schema["enum"].as<Value::List>()->emplace_back("center");
    field.read = [read = field.read](const Value& value) {
        read(replaced(lowered(read_text(value)), "center", "centre"));
    };
    return field;
}

Field box_field(Vec2& box) {
    Field field = field::vector(box, 100);
    field.range = "[width, height], each up to 100";
    field.read = [&box, read = field.read](const Value& value) {
        read(value);
        if (box.x < 0 || box.y < 0) {
            throw InputError("a box cannot have a negative side");
        }
    };
    return field;
}

Field focus_field(Vec2& focus) {
    Field field = field::vector(focus, 1);
    field.range = "[x, y], each 0 to 1 from its top left";
    field.schema["items"]["minimum"] = 0;
    field.read = [&focus, read = field.read](const Value& value) {
        read(value);
        if (focus.x < 0 || focus.y < 0) {
            throw InputError("a focus runs from [0, 0] at the image's top left to [1, 1]");
        }
    };
    return field::with_example(field, Value::List{0.5, 0.3});
}

void check_layer(const Member& member, const Layer& layer, Diagnostics& errors) {
    if (toml_key(member.key) != member.key || member.key.size() > 64) {
        errors.push_back(
            {member.where, fmt::format("{} cannot name a layer; use up to 64 letters, digits, - and _",
                                       in_quotes(member.key))});
    } else if (std::ranges::count(
                   std::array{layer.letters.text || layer.letters.countdown || layer.captions.shows_track,
                              layer.captions.file.has_value(), layer.image.file.has_value(), layer.is_panel(),
                              layer.spectrum.bars.has_value()},
                   true) != 1) {
        errors.push_back(
            {member.where,
             fmt::format(
                 R"(the layer {} needs exactly one of "text", "image", "panel", "captions", "countdown", "track" and "spectrum"; to show two of them, use two layers)",
                 in_quotes(member.key))});
    } else if (layer.captions.shows_track && layer.letters.countdown) {
        errors.push_back({member.value.find("track")->where(),
                          "a layer shows either a track's title or a countdown; use two layers"});
    } else if (layer.fade > 0 && (layer.enter.move != Move::none || layer.exit.move != Move::none)) {
        errors.push_back(
            {member.value.find("fade")->where(),
             fmt::format(
                 R"(the layer {} cannot have fade together with enter or exit; set {}fade to 0, and use enter = "fade" or exit = "fade")",
                 in_quotes(member.key), layer_prefix(member.key))});
    } else if (const LayerNeighbours& near = layer.neighbours;
               (!near.below.empty() && !near.above.empty()) ||
               (!near.left_of.empty() && !near.right_of.empty())) {
        errors.push_back(
            {member.where,
             "a layer can have only one of below and above, and only one of left_of and right_of"});
    } else if (layer.color.from.size() > 1 && !layer.spectrum.bars) {
        errors.push_back(
            {member.value.find("color")->where(), "only a spectrum can have several colours; name one"});
    } else if (layer.letters.countdown && layer.letters.text &&
               layer.letters.text->find(countdown_placeholder) == std::string::npos) {
        errors.push_back({member.value.find("text")->where(),
                          "this text does not say where the countdown goes; put {countdown} in it"});
    }
}

} // namespace

Keys Layer::keys() {
    using field::keyed;
    const Condition has_text{"the layer is a text", [this] { return has_letters(); }};
    const Condition has_bars{"the layer is a spectrum", [this] { return spectrum.bars.has_value(); }};
    const Condition has_color{"the layer is a text or a spectrum",
                              [this] { return has_letters() || spectrum.bars; }};
    const Condition has_width{"the layer is not a text", [this] { return !has_letters(); }};
    const Condition has_corners{"the layer has a backing or is not a text",
                                [this] { return !has_letters() || letters.backing; }};
    const Condition has_backing{"the layer is a text with a backing",
                                [this] { return has_letters() && letters.backing; }};
    const Condition is_cropped{R"(fit is "cover")", [this] { return image.file && image.fit == Fit::cover; }};
    const Condition is_timed{"show, captions or track is set",
                             [this] { return show || captions.has_source(); }};
    const auto animates = [is_timed](const std::string& key, const Move& move) {
        return Condition{fmt::format("the layer has an {} animation", key),
                         [is_timed, &move] { return move != Move::none && is_timed.holds(); }};
    };
    const Condition has_neighbour{"the layer is placed against another", [this] { return neighbours.any(); }};
    const auto move_field = [](Move& move) {
        return field::choice(move, {"none", "fade", "slide-up", "slide-down", "slide-left", "slide-right",
                                    "pop", "wipe", "type"});
    };
    const auto neighbour_field = [](std::string& name) {
        return field::with_example(field::literal(field::text(name)), "title");
    };
    const Condition has_captions{"the layer has captions", [this] { return captions.file.has_value(); }};
    const Condition has_image{"the layer is an image", [this] { return image.file.has_value(); }};
    const Condition has_panel{"the layer is a panel", [this] { return is_panel(); }};
    const auto is_varied = [this] { return std::ranges::any_of(letters.loaded_fonts, &Font::has_weights); };
    const Condition has_weights{
        "the layer is a text in the default font or in a variable font", [this, is_varied] {
            const bool may_vary = letters.loaded_fonts.empty() ? letters.weight.is_number() : is_varied();
            return has_letters() && (may_vary || std::ranges::any_of(letters.fonts, is_default_font));
        }};
    const auto spares_all_fonts = [this] {
        return !letters.weight.of_variable_font() && std::ranges::none_of(letters.fonts, is_default_font);
    };
    const Condition takes_height{R"(fit is not "cover", or width is also set)",
                                 [this] { return !image.file || image.fit != Fit::cover || width; }};
    const auto degrees = [](double& member) {
        return keyed(field::real(member, -100'000, 100'000), Keyframing::turning);
    };
    const auto side = [](double& member) { return field::real(member, 0, 20); };
    // This makes a field write `usual` when a text layer leaves it unset. Other kinds of layer have no
    // default to write.
    const auto or_for_text = [this](Field field, const Value& usual) {
        field.write = [this, usual, write = field.write] {
            return has_letters() ? write().value_or(usual) : write();
        };
        return field;
    };
    return {
        {"text", stepped_text_field(letters.text), "The words to show"},
        {"captions",
         field::with_example(field::optional(captions.file, std::mem_fn(&Asset::field)), "song.srt"),
         "An SRT, WebVTT or LRC file, whose cues are shown as a text"},
        {"captions_offset", field::with_example(captions_offset_field(captions.offset), "-1h"),
         "An offset added to the time of every cue", has_captions},
        {"encoding", field::optional(captions.encoding, encoding_field),
         "The caption file's encoding, if it is not UTF-8", has_captions},
        {"highlight",
         keyed(field::with_example(field::optional(captions.highlight, field::translucent_color), "gold")),
         "The colour that each word of a caption turns as it is sung", has_captions},
        {"track",
         field::omitted_when(field::boolean(captions.shows_track), [this] { return !captions.shows_track; }),
         "Shows the title of the track that is playing; a text may put words around {track}"},
        {"countdown", field::with_example(field::optional(letters.countdown, field::duration), "5m"),
         "Counts down from this time, where the text has {countdown}"},
        {"spectrum",
         field::with_example(
             field::optional(spectrum.bars, [](int& bars) { return field::integer(bars, 2, 256); }), 48),
         "Shows the sound as this many bars, from low to high"},
        {"image", field::optional(image.file, std::mem_fn(&Asset::field)),
         "A PNG, JPEG, WebP, HEIC, AVIF, GIF or SVG file to show"},
        {"panel", keyed(panel_field(panel.colors)),
         "A rectangle of one colour, or of a gradient through several"},
        {"show", field::optional(show, show_field),
         "The times between which the layer shows, measured from frame 0"},
        {"fade", field::short_time(fade),
         "The length of the fade-in and of the fade-out. Each caption or track title fades separately",
         is_timed},
        {"enter", move_field(enter.move),
         "The animation with which the layer appears. Each caption or track title appears separately",
         is_timed},
        {"enter_time", field::short_time(enter.time), "The length of the enter animation",
         animates("enter", enter.move)},
        {"exit", move_field(exit.move),
         "The animation with which the layer disappears. Each caption or track title disappears separately",
         is_timed},
        {"exit_time", field::short_time(exit.time), "The length of the exit animation",
         animates("exit", exit.move)},
        {"position", keyed(field::vector(position, 100)),
         "The anchor's position, as fractions of the frame from its top left"},
        {"offset", keyed(field::vector(offset, 100)),
         "Moves the layer right and down from its position, in fractions of the short side"},
        {"anchor",
         with_american_centre(field::choice(anchor, {"top-left", "top", "top-right", "left", "centre",
                                                     "right", "bottom-left", "bottom", "bottom-right"})),
         "The point of the layer that lies at the position"},
        {"below", neighbour_field(neighbours.below), "Places this layer below the named layer"},
        {"above", neighbour_field(neighbours.above), "Places this layer above the named layer"},
        {"left_of", neighbour_field(neighbours.left_of), "Places this layer to the left of the named layer"},
        {"right_of", neighbour_field(neighbours.right_of),
         "Places this layer to the right of the named layer"},
        {"gap", keyed(field::real(neighbours.gap, -1, 1)),
         "The space between the two layers, as a fraction of the short side", has_neighbour},
        {"height", keyed(or_for_text(field::optional(height, side), usual_text_height)),
         "The height, as a fraction of the short side. For a text, this is the font size, and is 0.08 by "
         "default",
         takes_height},
        {"width", keyed(field::optional(width, side)), "The width, as a fraction of the short side",
         has_width},
        {"box",
         keyed(or_for_text(field::optional(box, box_field), Value::List{usual_text_box.x, usual_text_box.y})),
         "An area's [width, height], as fractions of the frame. A panel fills it (default [1, 1]), and a "
         "text (default [0.9, 0.9]) or an image fits inside it"},
        {"scale", keyed(field::real(scale, 0, 20)), "Scales the layer about its anchor"},
        {"rotation", degrees(rotation), "Rotates the layer about its anchor, in degrees clockwise"},
        {"opacity", keyed(field::real(opacity, 0, 1), Keyframing::blending),
         "The layer's opacity; 0 hides the layer"},
        {"z", keyed(field::real(z, -1000, 1000)), "Higher layers lie in front; below 0 is behind the scene"},
        {"stroke", keyed(field::real(stroke, 0, widest_stroke)),
         "The width of an outline outside the layer's letters or edge, as a fraction of the short side"},
        {"stroke_color", keyed(field::translucent_color(stroke_color)), "The outline's colour"},
        {"reveal", keyed(field::real(reveal, 0, 1)),
         "How much of the layer is revealed: a text by letters or words, and any other layer from the left"},
        {"font", fonts_field(letters.fonts), "The font's file, or files to fall back through", has_text},
        {"face", field::with_example(field::literal(field::text(letters.face)), "Noto Sans CJK KR"),
         "Chooses from a collection of fonts by name", has_text},
        {"weight", field::omitted_when(letters.weight.field(is_varied), spares_all_fonts),
         "How bold the letters are. With auto, the default font is semibold, and a variable font keeps its "
         "own weight",
         has_weights},
        {"color", keyed(color_field(color)), "The colour of the letters or the bars", has_color},
        {"align", with_american_centre(field::choice(letters.align, {"auto", "left", "centre", "right"})),
         "The alignment of the lines; auto follows the anchor", has_text},
        {"wrap", field::boolean(letters.wrap), "Wraps lines to fit the box before the text is shrunk",
         has_text},
        {"line_height", keyed(field::real(letters.line_height, 0.5, 5)),
         "The line spacing, as a multiple of the font size", has_text},
        {"tracking", keyed(field::real(letters.tracking, -0.2, 2)),
         "Extra space between letters, as a multiple of the font size", has_text},
        {"reveal_by", field::choice(letters.reveal_by, {"letter", "word"}),
         "How much text the reveal key uncovers at each step", has_text},
        {"backing",
         keyed(field::with_example(field::optional(letters.backing, field::translucent_color), "black")),
         "The colour of a box behind the text", has_text},
        {"backing_opacity", keyed(field::real(letters.backing_opacity, 0, 1)),
         "The backing box's opacity; 0 hides the box", has_backing},
        {"padding", keyed(field::real(letters.padding, 0, 1)),
         "The space from the text to the backing box's edge, as a fraction of the short side", has_backing},
        {"fit", field::choice(image.fit, {"contain", "cover"}),
         "Keeps all of the image in the box, or fills the box and crops it; cover's box defaults to the "
         "frame",
         has_image},
        {"focus", keyed(field::optional(image.focus, focus_field)),
         "The point of the image that a crop keeps; the default is the anchor", is_cropped},
        {"profile", field::choice(image.profile, {"convert", "ignore"}),
         "Converts the colours of an embedded profile to sRGB, or takes them as they are", has_image},
        {"gradient", field::choice(panel.gradient, {"linear", "radial"}),
         "Runs the colours across the panel, or out from its middle", has_panel},
        {"angle", degrees(panel.angle), "A linear gradient's direction, in degrees clockwise from up",
         has_panel},
        {"corner", keyed(field::real(corner, 0, 10)),
         "Rounds the corners of the layer, or of a text's backing. The radius is a fraction of the short "
         "side",
         has_corners},
        {"blur", keyed(field::real(panel.blur, 0, 0.2)),
         "Blurs what lies behind the panel, by a fraction of the short side", has_panel},
        {"shape", field::choice(spectrum.shape, {"bars", "mirror", "ring"}),
         "Stands the bars on a line, centres them on it, or sets them around a circle", has_bars},
        {"attack", field::short_time(spectrum.attack), "How slowly a bar rises", has_bars},
        {"release", field::short_time(spectrum.release), "How slowly a bar falls", has_bars},
        {"shadow", keyed(field::real(shadow.opacity, 0, 1)), "How dark the layer's shadow is"},
        {"shadow_color", keyed(field::translucent_color(shadow.color)), "The shadow's colour"},
        {"shadow_blur", keyed(field::real(shadow.blur, 0, 0.1)),
         "How soft the shadow is, as a fraction of the short side"},
        {"shadow_offset", keyed(field::vector(shadow.offset, 0.2)),
         "Moves the shadow right and down, in fractions of the short side"},
    };
}

Field layers_field(Layers& layers) {
    static constexpr std::size_t most_layers = 64;
    Field field = field::named_tables("layers", layers);
    // The schema allows a layer to be `false`. Such a layer is removed before any key is read.
    field.schema["additionalProperties"]["type"] = Value::List{"object", "boolean"};
    field.read = [&layers, read = field.read](const Value& value) {
        const auto* members = value.as<Value::Table>();
        if (members != nullptr && members->size() > most_layers) {
            throw InputError(fmt::format("{} layers are past the limit of {}", members->size(), most_layers));
        }
        if (members == nullptr ||
            (!members->empty() && members->front().value.as<Value::Table>() == nullptr)) {
            throw InputError("each layer needs a name of its own, as in [layers.title]");
        }
        read(value);
        Diagnostics errors;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            check_layer((*members)[i], layers[i].second, errors);
        }
        throw_if_any(errors);
    };
    return field;
}

} // namespace seedreel
