#include "core/params/palette.hpp"

#include "core/params/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel {
namespace {

constexpr int most_colors = 256;

struct NamedPalette {
    std::string name;
    std::vector<std::uint32_t> colors;
};

/// Returns the built-in palettes. None may have the name of a CSS colour, since a palette may also be one
/// colour.
const std::vector<NamedPalette>& named_palettes() {
    static const std::vector<NamedPalette> palettes{
        {"random", {}},
        {"rgb", {}},
        {"reef", {0xff6b57, 0x17c3b2, 0xffc145, 0x3d8bfd, 0xf45b9a, 0xf7ead7, 0x8f6bf2}},
        {"candy", {0xff7eb6, 0x7fd8f7, 0xffe07a, 0xb79cff, 0x8ce8b5, 0xffa77a}},
        {"ember", {0xff4b2b, 0xff9420, 0xffd152, 0xc9213f, 0xff6f3c, 0x8f1d52}},
        {"lagoon", {0x12b5cb, 0x2f6fed, 0x7ee8d5, 0x0f8b8d, 0xd4f4ff, 0x5aa9ff}},
        {"moss", {0x5c9e3f, 0xa9cf54, 0x2f7a55, 0xe0d27a, 0x8a6a3b}},
        {"earth", {0xd98c7a, 0xc4705f, 0xe3a78c, 0xb0605a, 0xcf9a72}},
        {"neon", {0xff2e97, 0x19f0ff, 0xb6ff2e, 0x9d4dff, 0xffe32e}},
        {"metals", {0xe08a55, 0xe6bd5c, 0xb9c4cf, 0xc46d42, 0x62b5a2}},
        {"mono", {0xf2f2f2, 0xb8bcc2, 0x7d838c, 0xd9dbde}},
    };
    return palettes;
}

Words palette_names() {
    Words names;
    std::ranges::transform(named_palettes(), std::back_inserter(names), &NamedPalette::name);
    return names;
}

} // namespace

Palette::Palette(std::string_view name) { read(name); }

std::size_t Palette::place_of(std::size_t index) const {
    if (colors_.empty()) {
        return index;
    }
    // A named palette starts each cycle through its colours at a different one. Otherwise evenly placed
    // objects would form stripes.
    const std::size_t cut = name_.empty() ? 0 : Random(index / colors_.size()).bits() % colors_.size();
    return (index + cut) % colors_.size();
}

Color Palette::pick(std::size_t index, Random random) const {
    if (!colors_.empty()) {
        return colors_[place_of(index)];
    }
    if (name_ == "rgb") {
        return rgb(static_cast<std::uint32_t>(random.bits()));
    }
    const double hue = random.unit();
    const double saturation = random.between(0.6, 0.9);
    return from_hsv(hue, saturation, random.between(0.85, 1));
}

void Palette::read(const Value& value) {
    name_.clear();
    colors_.clear();
    Value::List items;
    if (const auto* list = value.as<Value::List>()) {
        items = *list;
    } else {
        const std::string word = lowered(trimmed(read_text(value)));
        const auto named = std::ranges::find(named_palettes(), word, &NamedPalette::name);
        if (named != named_palettes().end()) {
            name_ = word;
            std::ranges::transform(named->colors, std::back_inserter(colors_), rgb);
            return;
        }
        const auto parts = split(word, ',');
        items.assign(parts.begin(), parts.end());
    }
    if (items.empty() || items.size() > most_colors) {
        throw InputError(fmt::format("expected 1 to {} colours, not {}", most_colors, items.size()));
    }
    for (const Value& item : items) {
        try {
            field::opaque_color(colors_.emplace_back()).read(item);
        } catch (const InputError& error) {
            if (items.size() > 1 || value.as<std::string>() == nullptr) {
                throw;
            }
            throw InputError(
                fmt::format("{} (the palettes are {})", error.what(), joined(palette_names(), ", ")));
        }
    }
}

Field Palette::field() {
    return {fmt::format("{}; a colour; or a list of colours", one_of(palette_names())),
            Value::Table{{"type", Value::List{"string", "array"}},
                         {"items", Value::Table{{"type", "string"}}},
                         {"minItems", 1},
                         {"maxItems", most_colors},
                         {"examples", list_of(palette_names())}},
            [this](const Value& value) { read(value); },
            [this] {
                Words texts;
                std::ranges::transform(colors_, std::back_inserter(texts), color_text);
                return name_.empty() ? list_of(texts) : Value(name_);
            }};
}

} // namespace seedreel
