#include "golden/suite.hpp"

#include "params/fields.hpp"
#include "pipeline/source.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t suite_format = 1;

/// A name is a folder inside the golden folder, and nothing else.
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

/// `set = { pipes.joints = "ball" }` is nested tables, and means the same as with the key in quotes.
void flatten(const Value& table, const std::string& prefix, std::vector<Edit>& edits) {
    if (table.as<Value::Table>() == nullptr) {
        throw InputError(
            fmt::format(R"(expected a table such as {{ "pipes.joints" = "ball" }}, not {})", shown(table)));
    }
    for (const Member& member : *table.as<Value::Table>()) {
        if (member.value.as<Value::Table>() != nullptr) {
            flatten(member.value, prefix + member.key + '.', edits);
        } else {
            edits.push_back({prefix + member.key, member.value});
        }
    }
}

Key reading(const char* name, std::function<void(const Value&)> read) {
    return {name, {"", {}, std::move(read), {}}, ""};
}

/// One [[case]], before its scene is loaded.
struct Entry {
    std::string name;
    std::string scene;
    NumberList frames{0, 0};
    Tolerance tolerance;
    std::vector<Edit> edits;

    Keys keys() {
        return {
            reading("name", [this](const Value& value) { check_name(name = read_text(value)); }),
            {"scene", field::text(scene), ""},
            reading("seed", [this](const Value& value) { edits.push_back({"seed", value}); }),
            reading("size", [this](const Value& value) { edits.push_back({"size", value}); }),
            reading("frames", [this](const Value& value) { frames = NumberList::read(value); }),
            reading("set", [this](const Value& value) { flatten(value, "", edits); }),
            {"tolerance", field::integer(tolerance.levels, 0, 255), ""},
            {"max_pixels", field::integer(tolerance.max_pixels, 0, max_pixels), ""},
        };
    }
};

std::string render_command(const Source& source, const std::vector<Edit>& edits) {
    const std::string scene = source.label.starts_with('-') ? "./" + source.label : source.label;
    std::string command = "seedreel render " + shell_word(scene);
    for (const Edit& edit : edits) {
        const auto* text = edit.value.as<std::string>();
        command += " --set " +
                   shell_word(fmt::format("{}={}", edit.key, text != nullptr ? *text : to_toml(edit.value)));
    }
    return command;
}

void add_case(const Value& table, Kinds kinds, Suite& suite, Diagnostics& warnings) {
    Entry entry;
    Diagnostics errors;
    read_table(table, entry.keys(), "case.", errors, [](const std::string& key) {
        const Words scene_keys = key_names(Settings().keys());
        return std::ranges::count(scene_keys, key) > 0 ? fmt::format("write it as set = {{ {} = ... }}", key)
                                                       : "";
    });
    throw_if_any(errors);
    if (entry.name.empty() || entry.scene.empty() || entry.scene == "-") {
        throw InputError(R"(a case needs a "name", and a "scene" that is a file or a built-in name)");
    }
    const Source source = located(table.find("scene")->where(),
                                  [&] { return Source::open(entry.scene, suite.path.parent_path()); });
    const Scene scene = source.load(entry.edits, kinds, warnings);
    const Value* frames = table.find("frames");
    const Selection selection = located((frames != nullptr ? *frames : table).where(), [&] {
        return frames == nullptr && scene.settings.at ? Selection(scene, *scene.settings.at)
                                                      : Selection(scene, entry.frames);
    });
    suite.inputs.push_back(source.file);
    suite.cases.push_back(
        {entry.name, scene, selection, entry.tolerance, render_command(source, entry.edits)});
}

/// The names of the cases in another TOML file, if it is a suite. Throws InputError.
Words case_names(const Path& path) {
    Words names;
    Value root = parse_record(InputFile(path).read(max_document_bytes + 1), path.string());
    if (auto* cases = root["case"].as<Value::List>()) {
        for (Value& table : *cases) {
            names.push_back(table.find("name") != nullptr ? read_text(table["name"]) : "");
        }
    }
    return names;
}

} // namespace

Suite Suite::load(const Path& path, Kinds kinds, Diagnostics& warnings) {
    return parse(InputFile(path).read(max_document_bytes + 1), path, kinds, warnings);
}

Suite Suite::parse(std::string_view text, const Path& path, Kinds kinds, Diagnostics& warnings) {
    Document document = parse_document(text, path == "-" ? "<stdin>" : path.string());
    if (document.root.find("kind") != nullptr) {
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
                    reading("case", [&tables](const Value& value) {
                        if (value.as<Value::List>() == nullptr) {
                            throw InputError("write each case under [[case]], with two pairs of brackets");
                        }
                        tables = *value.as<Value::List>();
                    })};
    Diagnostics& errors = document.errors;
    read_table(document.root, keys, "", errors);

    Suite suite{path, {}, {path}};
    // Some file systems ignore letter case.
    std::set<std::string> names;
    for (const Value& table : tables) {
        if (attempt(errors, table.where(), [&] { add_case(table, kinds, suite, warnings); }) &&
            !names.insert(lowered(suite.cases.back().name)).second) {
            errors.push_back({table.find("name")->where(), fmt::format("another case is already named {}",
                                                                       in_quotes(suite.cases.back().name))});
        }
    }
    throw_if_any(errors);
    if (suite.cases.empty()) {
        throw InputError(path.string(), "the suite has no cases; add a [[case]] with a name and a scene");
    }
    return suite;
}

Path Suite::golden_path(const Case& owner, std::int64_t frame) const {
    return golden_folder() / owner.name / fmt::format("{:05}.png", frame);
}

Suite::Neighbours Suite::neighbours() const {
    Neighbours found;
    std::error_code error;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder_of(path), error), end; !error && entry != end;
         entry.increment(error)) {
        const Path& file = entry->path();
        if (lowered(file.extension().string()) == ".toml" && entry->is_regular_file(ignored) &&
            entry->file_size(ignored) > 0 && !fs::equivalent(file, path, ignored)) {
            attempt(found.errors, file.string(), [&] {
                std::ranges::copy(case_names(file), std::inserter(found.cases, found.cases.end()));
            });
        }
    }
    return found;
}

std::vector<Path> Suite::orphans(const Neighbours& others) const {
    std::error_code ignored;
    const auto is_owned = [&](const Path& file) {
        const std::string name = file.parent_path().filename();
        const std::string stem = file.stem();
        const auto owner = std::ranges::find(cases, name, &Case::name);
        const bool is_golden = owner != cases.end() && is_digits(stem) && stem.size() < 19 &&
                               owner->frames.holds(std::stoll(stem)) &&
                               file == golden_path(*owner, std::stoll(stem));
        return is_golden || (others.cases.contains(name) && file.parent_path() == golden_folder() / name) ||
               std::ranges::any_of(inputs,
                                   [&](const Path& input) { return fs::equivalent(input, file, ignored); });
    };
    std::vector<Path> found;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(golden_folder(), error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().extension() == ".png" && entry->is_regular_file(ignored) &&
            !is_owned(entry->path())) {
            found.push_back(entry->path());
        }
    }
    std::ranges::sort(found);
    return found;
}

} // namespace seedreel
