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

/// Returns a scene's recipe with its key `at`, which a video's recipe leaves out.
Value recipe_with_moment(const Scene& scene) { return scene.recipe(scene.settings.at); }

} // namespace

Value short_scene(const Source& source, std::span<const Override> overrides, Kinds kinds, AssetStore assets) {
    Diagnostics ignored;
    const Value recipe = recipe_with_moment(source.load(overrides, kinds, ignored, assets));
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
            const Scene shortened = load_scene(document, {}, kinds, ignored, &assets);
            is_same = differences(recipe_with_moment(shortened), recipe).empty();
        });
        return is_same;
    });
    return document;
}

} // namespace seedreel
