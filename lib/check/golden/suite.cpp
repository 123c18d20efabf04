#include "check/golden/suite.hpp"

#include "check/golden/listed_case.hpp"
#include "core/params/fields.hpp"
#include "core/system/interrupt.hpp"
#include "scene/source.hpp"

#include <fmt/format.h>
#include <set>

namespace seedreel {
namespace {

constexpr std::int64_t suite_format = 1;

/// Throws an InputError unless a case's name is usable as the name of one folder directly inside the golden
/// folder.
void check_name(const std::string& name) {
    constexpr std::size_t longest = 200;
    const auto is_forbidden = [](char c) {
        return c == '/' || c == '\\' || static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
    };
    if (name == "." || name == ".." || name.size() > longest || std::ranges::any_of(name, is_forbidden)) {
        throw InputError(fmt::format(
            R"({} cannot name a folder inside golden/; use up to {} bytes, with no /, \ or control character)",
            in_quotes(name), longest));
    }
}

Key reading(const char* name, std::function<void(const Value&)> read) {
    return {name, {"", {}, std::move(read), {}}, ""};
}

/// Returns a key that is only declared here, because it is read elsewhere.
Key declared(const char* name) {
    return reading(name, [](const Value&) {});
}

/// One case, before its scene is loaded.
struct Entry {
    std::string scene;
    Tolerance tolerance;
    std::vector<Override> overrides;

    Keys keys() {
        return {
            declared("name"),
            {"scene", field::text(scene), ""},
            reading("seed", [this](const Value& value) { overrides.push_back({"seed", value}); }),
            reading("size", [this](const Value& value) { overrides.push_back({"size", value}); }),
            declared("seeds"),
            declared("frames"),
            reading("set",
                    [this](const Value& value) {
                        std::ranges::move(read_overrides(value), std::back_inserter(overrides));
                    }),
            {"tolerance", field::integer(tolerance.levels, 0, 255), ""},
            {"max_pixels", field::integer(tolerance.max_pixels, 0, max_pixels), ""},
        };
    }

    /// Reads a table over what has been read so far. Throws InputError.
    void read(const Value& table, const std::string& prefix) {
        Diagnostics errors;
        read_table(table, keys(), prefix, errors, [](const std::string& key) {
            const Words scene_keys = key_names(Settings().keys());
            return std::ranges::count(scene_keys, key) > 0
                       ? fmt::format("write it as set = {{ {} = ... }}", key)
                       : "";
        });
        throw_if_any(errors);
    }
};

/// Returns an override's value in the form that `--set` needs, in which paths are relative to the working
/// directory.
Value value_for_flag(const Override& setting, const Scene& scene) {
    Words paths;
    for (const auto& [key, asset] : scene.assets()) {
        if (key == setting.key) {
            paths.push_back(asset.path);
        }
    }
    const auto* items = setting.value.as<Value::List>();
    if (items == nullptr || paths.empty()) {
        return paths.empty() ? setting.value : Value(paths.front());
    }
    Value::List fonts = *items;
    for (auto path = paths.begin(); Value & font : fonts) {
        font = read_text(font) == "default" || path == paths.end() ? font : Value(*path++);
    }
    return fonts;
}

std::string render_command(const Source& source, const std::vector<Override>& overrides,
                           const Scene& loaded) {
    const std::string scene = source.label.starts_with('-') ? "./" + source.label : source.label;
    std::string command = "seedreel render " + shell_word(scene);
    for (const Override& setting : overrides) {
        const Value value = value_for_flag(setting, loaded);
        const auto* text = value.as<std::string>();
        command += " --set " +
                   shell_word(fmt::format("{}={}", setting.key, text != nullptr ? *text : to_toml(value)));
    }
    return command;
}

Case load_case(const ListedCase& listed, Kinds kinds, AssetStore& assets, const Path& folder,
               Diagnostics& warnings) {
    Entry entry;
    if (listed.defaults != nullptr) {
        entry.read(*listed.defaults, "defaults.");
    }
    entry.read(*listed.table, "case.");
    if (listed.name.empty() || entry.scene.empty() || entry.scene == "-") {
        throw InputError(R"(a case needs a "name", and a "scene" that is a file or a built-in name)");
    }
    located(listed.find("name")->where(), [&] { check_name(listed.name); });
    if (listed.seed) {
        std::erase_if(entry.overrides, [](const Override& each) { return each.key == "seed"; });
        entry.overrides.push_back({"seed", *listed.seed});
    }
    const Source source =
        located(listed.find("scene")->where(), [&] { return Source::open(entry.scene, folder); });
    const Scene scene = source.load(entry.overrides, kinds, warnings, assets);
    const Value* frames = listed.find("frames");
    const Selection selection = located((frames != nullptr ? frames : listed.table)->where(), [&] {
        return frames == nullptr ? Selection::still_or(scene, {scene, NumberList(0, 0)})
                                 : Selection(scene, read_frames(*frames, scene));
    });
    return {listed.name, scene, selection, entry.tolerance, render_command(source, entry.overrides, scene)};
}

/// Removes each diagnostic that an earlier one repeats, as cases do that share their keys.
void remove_repeats(Diagnostics& diagnostics) {
    std::set<std::pair<std::string, std::string>> seen;
    std::erase_if(diagnostics,
                  [&seen](const Diagnostic& each) { return !seen.emplace(each.where, each.message).second; });
}

} // namespace

Suite Suite::load(const Path& path, Kinds kinds, Diagnostics& warnings, AssetStore assets) {
    return parse(InputFile(path).read(max_document_bytes + 1), path, kinds, warnings, std::move(assets));
}

Suite Suite::parse(std::string_view text, const Path& path, Kinds kinds, Diagnostics& warnings,
                   AssetStore assets) {
    Value root = parse_document(text, path == "-" ? "<stdin>" : path.string());
    root.set_origin({path.parent_path()});
    if (root.find("kind") != nullptr) {
        throw InputError(path.string(),
                         "this is a scene, not a suite; a suite has [[case]] tables that name scenes");
    }
    Value::List tables;
    const Keys keys{reading("format",
                            [](const Value& value) {
                                if (read_integer(value, 1, INT32_MAX) > suite_format) {
                                    throw InputError("this suite has a newer format; upgrade seedreel");
                                }
                            }),
                    declared("defaults"), reading("case", [&tables](const Value& value) {
                        if (value.as<Value::List>() == nullptr) {
                            throw InputError("write each case under [[case]], with two pairs of brackets");
                        }
                        tables = *value.as<Value::List>();
                    })};
    Diagnostics errors;
    read_table(root, keys, "", errors);

    Suite suite{path, {}, {path}};
    // Names are compared in lower case, because some file systems ignore letter case.
    std::set<std::string> names;
    const auto add_case = [&](const ListedCase& listed) {
        throw_if_interrupted();
        if (constexpr std::size_t most = 100'000; suite.cases.size() >= most) {
            throw InputError(path.string(), fmt::format("the cases are past the limit of {}", most));
        }
        const Case& added =
            suite.cases.emplace_back(load_case(listed, kinds, assets, path.parent_path(), warnings));
        std::ranges::copy(added.scene.files, std::back_inserter(suite.inputs));
        if (!names.insert(lowered(added.name)).second) {
            throw InputError(listed.find("name")->where(),
                             fmt::format("another case is already named {}", in_quotes(added.name)));
        }
    };
    for (const Value& table : tables) {
        attempt(errors, table.where(),
                [&] { std::ranges::for_each(listed_cases(table, root.find("defaults")), add_case); });
    }
    remove_repeats(warnings);
    remove_repeats(errors);
    throw_if_any(errors);
    if (suite.cases.empty()) {
        throw InputError(path.string(), "the suite has no cases; add a [[case]] with a name and a scene");
    }
    return suite;
}

Path Suite::golden_path(const Case& owner, std::int64_t frame) const {
    return golden_folder() / owner.name / fmt::format("{:05}.png", frame);
}

} // namespace seedreel
