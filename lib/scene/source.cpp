#include "scene/source.hpp"

#include "formats/png/png_reader.hpp"
#include "formats/video/video_file.hpp"
#include "scene/built_in.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

Source read_source(const Path& path) {
    const bool piped = path == "-";
    Source source{piped ? "<stdin>" : path.string(), piped ? "scene" : path.stem().string(), "",
                  piped ? "" : path};
    InputFile file(path);
    std::string head = file.read(max_document_bytes + 1);
    if (looks_like_png(head)) {
        source.text = read_png(file, std::move(head), source.label).metadata.recipe;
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

} // namespace

Source Source::open(const std::string& argument, const Path& base) {
    if (argument.empty()) {
        throw InputError("the scene's name is empty; give a file or a built-in name (see `seedreel list`)");
    }
    const Path path = argument == "-" ? Path(argument) : base / argument;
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

Scene Source::load(std::span<const Edit> edits, Kinds kinds, Diagnostics& warnings) const {
    Diagnostics found;
    Scene scene = load_scene(parse_document(text, label), edits, kinds, found);
    scene.name = name;
    for (const Diagnostic& warning : found) {
        // Nobody can mend a built-in scene or a recipe, whose keys a flag has made useless.
        if (origin == Origin::user || !warning.where.starts_with(label + ':')) {
            warnings.push_back(warning);
        }
    }
    return scene;
}

} // namespace seedreel
