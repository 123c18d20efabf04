#include "scene/short_scene.hpp"

#include "scene/load.hpp"

namespace seedreel {
namespace {

/// Removes each key in and below `value` without which `is_unchanged` still returns true.
void remove_needless_keys(Value& value, const std::function<bool()>& is_unchanged) {
    if (auto* items = value.as<Value::List>()) {
        std::ranges::for_each(*items, [&](Value& item) { remove_needless_keys(item, is_unchanged); });
    }
    auto* members = value.as<Value::Table>();
    for (std::ptrdiff_t index = members != nullptr ? std::ssize(*members) : 0; index-- > 0;) {
        Member member = *(members->begin() + index);
        members->erase(members->begin() + index);
        if (member.key == "format" || !is_unchanged()) {
            remove_needless_keys(members->insert(members->begin() + index, std::move(member))->value,
                                 is_unchanged);
        }
    }
}

} // namespace

Value short_scene(const Source& source, std::span<const Override> overrides, Kinds kinds, AssetStore assets) {
    Diagnostics ignored;
    const Value recipe = source.load(overrides, kinds, ignored, assets).recipe();
    Value document = Value::Table{{"format", scene_format}};
    merge_into(document, source.document());
    for (Override entry : overrides) {
        // A flag gives every value as text. The recipe has numbers and switches in their own types.
        if (const Value* typed = find_dotted(recipe, entry.key);
            typed != nullptr && (typed->as<bool>() != nullptr || typed->as<std::int64_t>() != nullptr ||
                                 typed->as<double>() != nullptr)) {
            entry.value = *typed;
        }
        apply(entry, document);
        remove_false_layers(document);
    }
    remove_needless_keys(document, [&] {
        bool is_same = false;
        attempt(ignored, {}, [&] {
            is_same = differences(load_scene(document, {}, kinds, ignored, &assets).recipe(), recipe).empty();
        });
        return is_same;
    });
    return document;
}

} // namespace seedreel
