#include "scene/built_in.hpp"

#include "base/embedded.hpp"
#include "system/file.hpp"

#include <algorithm>

namespace seedreel {

std::vector<BuiltIn> built_in_scenes() {
    std::vector<BuiltIn> scenes;
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.path.starts_with("scenes/") && file.path.ends_with(".toml")) {
            scenes.push_back(
                {Path(file.path).stem(), trimmed(file.text.substr(1, file.text.find('\n'))), file.text});
        }
    }
    std::ranges::sort(scenes, {}, &BuiltIn::name);
    return scenes;
}

std::optional<BuiltIn> find_built_in(std::string_view name) {
    const auto scenes = built_in_scenes();
    const auto found = std::ranges::find(scenes, lowered(name), &BuiltIn::name);
    return found != scenes.end() ? std::optional(*found) : std::nullopt;
}

Words built_in_names() {
    Words names;
    std::ranges::transform(built_in_scenes(), std::back_inserter(names), &BuiltIn::name);
    return names;
}

} // namespace seedreel
