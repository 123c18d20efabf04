#include "golden/orphans.hpp"

namespace seedreel {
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
    const std::set<FileId> own = files_needed_by(suite);
    std::vector<Orphan> found;
    std::error_code error;
    std::error_code ignored;
    for (std::filesystem::recursive_directory_iterator entry(suite.golden_folder(), error), end;
         !error && entry != end; entry.increment(error)) {
        const Path& file = entry->path();
        if (file.extension() == ".png" && entry->is_regular_file(ignored) &&
            !own.contains(file_id(file).value_or(FileId{})) && !others.need(file)) {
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
