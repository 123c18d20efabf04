#include "scene/source.hpp"

#include "core/base/embedded.hpp"
#include "core/system/file.hpp"
#include "core/system/input_log.hpp"
#include "io/image/exr.hpp"
#include "io/image/picture.hpp"
#include "io/video/video_file.hpp"
#include "scene/load.hpp"

#include <algorithm>
#include <fmt/format.h>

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

namespace {

Source read_source(const Path& path) {
    const bool piped = path == "-";
    Source source{piped ? "<stdin>" : path.string(), piped ? "scene" : path.stem().string(), "",
                  piped ? "" : path};
    InputFile file(path);
    std::string head = file.read(max_document_bytes + 1);
    if (looks_like_picture(head) || looks_like_exr(head)) {
        source.text = read_frame_metadata(file, std::move(head), source.label).recipe;
    } else if (looks_like_video(head)) {
        if (std::error_code error; !std::filesystem::is_regular_file(source.file, error)) {
            throw InputError(source.label, "a video's recipe cannot be read from a pipe; name the file");
        }
        source.text = read_video_metadata(path).recipe;
    } else if (!head.starts_with("GIF8")) {
        source.text = std::move(head);
        return source;
    }
    if (source.text.empty()) {
        throw InputError(source.label, "this file holds no recipe: seedreel did not write it, another "
                                       "program rewrote it, or it is a GIF");
    }
    source.origin = Source::Origin::recipe;
    return source;
}

Value document_of(const Source& source) {
    const bool is_recipe = source.origin == Source::Origin::recipe;
    Value document = (is_recipe ? parse_recipe : parse_document)(source.text, source.label);
    document.set_origin({source.file.parent_path(), is_recipe, source.origin == Source::Origin::built_in});
    return document;
}

/// A scene's source and all the scenes that it extends, each with its document. Bases come before the scenes
/// that extend them.
using Lineage = std::vector<std::pair<Source, Value>>;

/// Opens the base scene `name` that the last of `heirs` extends. `heirs` is the chain of scenes from the one
/// that was asked for. Throws InputError for a cycle, or for a chain that is too long.
Source base_of(const std::vector<Source>& heirs, const std::string& name) {
    constexpr std::size_t longest = 16;
    const Source& source = heirs.back();
    if (name == "-") {
        throw InputError("a scene cannot extend standard input");
    }
    Source base = source.origin == Source::Origin::built_in ? Source::built_in(name)
                                                            : Source::open(name, source.file.parent_path());
    Words labels;
    bool is_cycle = false;
    for (const Source& heir : heirs) {
        labels.push_back(printable(heir.label));
        is_cycle = is_cycle || (!base.file.empty() && file_id(base.file) == file_id(heir.file));
    }
    if (is_cycle) {
        throw InputError(fmt::format("this makes a cycle: {} extends {}", joined(labels, " extends "),
                                     printable(base.label)));
    }
    if (heirs.size() > longest) {
        throw InputError(fmt::format("scenes extend each other past the limit of {} deep", longest));
    }
    return base;
}

void add_lineage(const Source& source, std::vector<Source> heirs, Lineage& lineage) {
    Value document = document_of(source);
    check_format(document);
    heirs.push_back(source);
    // A recipe may come from a stranger, so it cannot name other files.
    if (const Value* bases = source.origin != Source::Origin::recipe ? document.find("extends") : nullptr) {
        for (const Value& name : one_or_many(*bases)) {
            if (constexpr std::size_t most = 64; lineage.size() >= most) {
                throw InputError(name.where(),
                                 fmt::format("the scenes that are extended are past the limit of {}", most));
            }
            add_lineage(located(name.where(), [&] { return base_of(heirs, read_text(name)); }), heirs,
                        lineage);
        }
        document.erase("extends");
    }
    lineage.emplace_back(source, std::move(document));
}

Lineage lineage_of(const Source& source) {
    Lineage lineage;
    add_lineage(source, {}, lineage);
    return lineage;
}

Value merged(const Lineage& lineage) {
    Value root;
    for (const auto& [source, document] : lineage) {
        merge_into(root, document);
        remove_false_layers(root);
    }
    return root;
}

/// Removes the tables of other kinds than the scene's from each base that names no kind. Such a base, like a
/// file of brand colours, may have a table for every kind.
void drop_other_kinds(Lineage& lineage, Kinds kinds) {
    const std::string scene_kind = lowered(to_toml(merged(lineage)["kind"]));
    for (auto& [source, document] : std::span(lineage).first(lineage.size() - 1)) {
        for (const Kind& kind : document.find("kind") == nullptr ? kinds : Kinds()) {
            if (to_toml(kind.name) != scene_kind) {
                document.erase(kind.name);
            }
        }
    }
}

} // namespace

Value Source::document() const { return merged(lineage_of(*this)); }

Source Source::open(const std::string& argument, const Path& base) {
    if (argument.empty()) {
        throw InputError("the scene's name is empty; give a file or a built-in name (see `seedreel list`)");
    }
    const Path path = argument == "-" ? Path(argument) : base / argument;
    note_input(path);
    std::error_code error;
    const auto type = std::filesystem::status(path, error).type();
    const bool missing = type == std::filesystem::file_type::not_found && argument != "-";
    if (find_built_in(argument) && (missing || type == std::filesystem::file_type::directory)) {
        return built_in(argument);
    }
    if (missing) {
        throw InputError(
            fmt::format("no file or built-in scene is named {}{}", in_quotes(path.string()),
                        suggestion(argument, built_in_names(), "; `seedreel list` shows the built-in ones")));
    }
    return read_source(path);
}

Source Source::built_in(const std::string& name) {
    const auto scene = find_built_in(name);
    if (!scene) {
        throw InputError(fmt::format("no built-in scene is named {}{}", in_quotes(name),
                                     suggestion(name, built_in_names(), "; `seedreel list` shows them")));
    }
    return {scene->name, scene->name, std::string(scene->text), {}, Origin::built_in};
}

Scene Source::load(std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings,
                   AssetStore& assets, const ShotSetting* as_shot) const {
    Lineage lineage = lineage_of(*this);
    drop_other_kinds(lineage, kinds);
    Diagnostics found;
    Scene scene = load_scene(merged(lineage), overrides, kinds, found, &assets, as_shot);
    scene.name = name;
    std::ranges::reverse(lineage);
    for (const auto& [source, document] : lineage) {
        if (source.origin != Origin::built_in) {
            scene.files.push_back(source.file.empty() ? "-" : source.file);
        }
        // Warnings about a built-in scene or a recipe are dropped, because the user cannot change those. They
        // arise when a flag or another file makes one of their keys useless.
        if (source.origin != Origin::user) {
            const std::string place = source.label + ':';
            std::erase_if(found, [&](const Diagnostic& warning) { return warning.where.starts_with(place); });
        }
    }
    warnings.insert(warnings.end(), found.begin(), found.end());
    return scene;
}

} // namespace seedreel
