#include "check/golden/orphans.hpp"

#include "core/params/decode_text.hpp"
#include "core/system/interrupt.hpp"

namespace seedreel {

namespace fs = std::filesystem;

OtherSuites::OtherSuites(const Suite& suite) : suite_(suite), suite_id_(file_id(suite.path)) {
    std::vector<Path> subfolders;
    read_folder(folder_of(suite.path), subfolders);
}

void OtherSuites::search_project() {
    const Path start = resolved(folder_of(suite_.path));
    std::error_code error;
    int levels = 0;
    Path top = start;
    for (; top.has_relative_path() && !fs::exists(top / ".git", error); top = top.parent_path()) {
        ++levels;
    }
    constexpr int levels_outside_a_repository = 3;
    levels = top.has_relative_path() ? levels : std::min(levels - 1, levels_outside_a_repository);
    for (Path folder = start; levels-- >= 0; folder = folder.parent_path()) {
        search(folder);
    }
}

void OtherSuites::search(const Path& top) {
    std::vector<Path> folders{top};
    for (std::size_t next = 0; next < folders.size() && names_left_ > 0; ++next) {
        if (const Path folder = folders[next]; searched_.insert(folder).second) {
            read_folder(folder, folders);
        }
    }
}

void OtherSuites::read_folder(const Path& folder, std::vector<Path>& subfolders) {
    const std::optional<FileId> goldens = file_id(folder / "golden");
    const bool shares_goldens = goldens == file_id(suite_.golden_folder()) &&
                                (goldens || file_id(folder) == file_id(folder_of(suite_.path)));
    std::error_code error;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error), --names_left_) {
        throw_if_interrupted();
        const Path& path = entry->path();
        if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
            if (path.filename() != ".git") {
                subfolders.push_back(path);
            }
        } else if ((goldens || extension_of(path) == "toml") && file_id(path) != suite_id_) {
            // A suite may have any name, so every file is read where there is a golden folder.
            read_file(path, shares_goldens);
        }
    }
}

void OtherSuites::read_file(const Path& file, bool shares_goldens) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    const bool is_toml = extension_of(file) == "toml";
    if (error || size == 0 || (size > max_document_bytes && !is_toml)) {
        return;
    }
    std::string text;
    Diagnostics found;
    const bool is_read = attempt(found, file.string(), [&] {
        text = decode_toml_text(InputFile(file).read(max_document_bytes + 1));
        Value root = parse_document(text, file.string());
        if (const auto* base = root["extends"].as<std::string>()) {
            add_needed(folder_of(file) / *base);
        }
        if (const auto* cases = root["case"].as<Value::List>()) {
            for (const Value& table : *cases) {
                for (const ListedCase& listed : listed_cases(table, root.find("defaults"))) {
                    add_case(listed, folder_of(file), shares_goldens);
                }
            }
        }
    });
    const bool has_cases = text.find("[[case]]") != std::string::npos;
    if (!is_read && shares_goldens && is_toml) {
        errors_.push_back(found.front());
    } else if (!is_read && has_cases) {
        unreadable_text_ += text;
    }
}

void OtherSuites::add_case(const ListedCase& listed, const Path& folder, bool shares_goldens) {
    if (const Value* scene = listed.find("scene")) {
        add_needed(folder / read_text(*scene));
    }
    if (!listed.name.empty()) {
        const Path goldens = folder / "golden" / listed.name;
        // Each golden may be a link to a file in another folder.
        std::error_code error;
        for (fs::directory_iterator entry(goldens, error), end; !error && entry != end;
             entry.increment(error)) {
            add_needed(entry->path());
        }
        if (shares_goldens) {
            case_names_.insert(listed.name);
        }
    }
}

void OtherSuites::add_needed(const Path& path) {
    if (const auto id = file_id(path)) {
        needed_.insert(*id);
    }
}

bool OtherSuites::need(const Path& file) const { return needed_.contains(file_id(file).value_or(FileId{})); }

bool OtherSuites::may_need(const Path& file) const {
    return unreadable_text_.find(file.parent_path().filename().string()) != std::string::npos;
}

namespace {

std::set<FileId> files_needed_by(const Suite& suite) {
    std::set<FileId> needed;
    const auto add = [&needed](const Path& path) { needed.insert(file_id(path).value_or(FileId{})); };
    std::ranges::for_each(suite.inputs, add);
    for (const Case& each : suite.cases) {
        for (std::int64_t position = 0; position < each.frames.count(); ++position) {
            add(suite.golden_path(each, each.frames.frame(position)));
        }
    }
    return needed;
}

std::string doubt_about(const Path& file, const Suite& suite, const OtherSuites& others) {
    if (!is_digits(file.stem().string()) || file.parent_path().parent_path() != suite.golden_folder()) {
        return "it is not named as a golden is, so it may be a scene or belong to something else";
    }
    if (std::error_code error; std::filesystem::is_symlink(suite.golden_folder(), error)) {
        return "the golden folder is a link, which suites anywhere may share";
    }
    return others.may_need(file) ? "a suite that cannot be read mentions it" : "";
}

} // namespace

std::vector<Orphan> find_orphans(const Suite& suite, OtherSuites& others) {
    const std::set<FileId> needed = files_needed_by(suite);
    std::vector<Orphan> found;
    std::error_code error;
    std::error_code ignored;
    for (std::filesystem::recursive_directory_iterator entry(suite.golden_folder(), error), end;
         !error && entry != end; entry.increment(error)) {
        const Path& file = entry->path();
        if (file.extension() == ".png" && entry->is_regular_file(ignored) &&
            !needed.contains(file_id(file).value_or(FileId{})) && !others.need(file)) {
            found.push_back({file, ""});
        }
    }
    if (!found.empty()) {
        others.search_project();
    }
    std::erase_if(found, [&](const Orphan& orphan) { return others.need(orphan.path); });
    for (Orphan& orphan : found) {
        orphan.doubt = doubt_about(orphan.path, suite, others);
    }
    std::ranges::sort(found, {}, &Orphan::path);
    return found;
}

void prune(const std::vector<Orphan>& orphans) {
    for (const Orphan& orphan : orphans) {
        if (std::error_code not_empty; orphan.doubt.empty()) {
            std::filesystem::remove(orphan.path);
            std::filesystem::remove(orphan.path.parent_path(), not_empty);
        }
    }
}

void report_orphans(const std::vector<Orphan>& orphans, bool were_pruned, Report& report, Value& json) {
    report.lists = {{"Orphans, removed", {}}, {"Orphans", {}}};
    for (const auto& [path, doubt] : orphans) {
        report.lists[were_pruned && doubt.empty() ? 0 : 1].second.push_back(path);
        json["orphans"].as<Value::List>()->emplace_back(path.string());
        if (!doubt.empty()) {
            json["orphans_in_doubt"].as<Value::List>()->emplace_back(path.string());
        }
    }
    json["pruned"] = were_pruned;
}

} // namespace seedreel
