#pragma once

#include "check/golden/suite.hpp"
#include "check/report/report.hpp"

#include <set>

namespace seedreel {

/// What other suites need of one suite's golden folder. They may reach it from beside it, through a link, or
/// by naming a picture in it as a scene, so files are compared by identity and not by name.
class OtherSuites {
public:
    /// Reads those in the suite's own folder.
    explicit OtherSuites(const Suite& suite);
    /// Also reads those in the folders below and around it, up to the top of its repository or else three
    /// folders up. The search goes outwards, and ends after 200,000 names.
    void search_project();

    [[nodiscard]] bool need(const Path& file) const;
    /// Whether one that shares the golden folder has a case of this name.
    [[nodiscard]] bool have_case(const std::string& name) const { return case_names_.contains(name); }
    /// For files that cannot be read, and may be suites that share the golden folder.
    [[nodiscard]] const Diagnostics& errors() const { return errors_; }
    /// Whether any other suite that cannot be read mentions the file.
    [[nodiscard]] bool may_need(const Path& file) const;

private:
    void search(const Path& top);
    void read_folder(const Path& folder, std::vector<Path>& subfolders);
    void read_file(const Path& file, bool shares_goldens);
    void add_case(const Value& table, const Path& folder, bool shares_goldens);
    void add_needed(const Path& path);

    const Suite& suite_;
    std::optional<FileId> own_id_;
    std::set<Path> searched_;
    std::int64_t names_left_ = 200'000;
    std::set<FileId> needed_;
    std::set<std::string> case_names_;
    Diagnostics errors_;
    std::string unreadable_text_;
};

/// A PNG in the golden folder that no known suite needs.
struct Orphan {
    Path path;
    /// Why an unknown suite might need it all the same. Only one with no doubt is pruned.
    std::string doubt;
};

/// In order of their paths. It searches the project for other suites only if there may be any.
std::vector<Orphan> find_orphans(const Suite& suite, OtherSuites& others);

/// Removes those that are not in doubt, and the folders that this leaves empty.
void prune(const std::vector<Orphan>& orphans);

/// Lists them in a suite's report and its JSON.
void report_orphans(const std::vector<Orphan>& orphans, bool were_pruned, Report& report, Value& json);

} // namespace seedreel
