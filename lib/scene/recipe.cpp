#include "scene/recipe.hpp"
#include "scene/load.hpp"

#include <fmt/format.h>

namespace seedreel {

Value upgraded_recipe(const Value& stored, Kinds kinds) {
    try {
        Diagnostics warnings;
        const Scene scene = load_scene(stored, {}, kinds, warnings);
        return scene.recipe(scene.settings.at);
    } catch (const InputError&) {
        return stored;
    }
}

std::vector<Difference> recipe_differences(const Value& stored, const Value& current, Kinds kinds) {
    std::vector<Difference> found = differences(upgraded_recipe(stored, kinds), current);
    // With another kind, the rest is beside the point.
    if (const auto kind = std::ranges::find(found, "kind", &Difference::key); kind != found.end()) {
        return {*kind};
    }
    return found;
}

std::string differences_text(const std::vector<Difference>& found, std::string_view there,
                             std::string_view here) {
    Words parts;
    for (const Difference& difference : found) {
        parts.push_back(fmt::format("{} is {} {} and {} {}", difference.key, difference.before, there,
                                    difference.now, here));
    }
    return joined(parts, ", ");
}

} // namespace seedreel
