#pragma once

#include "check/golden/listed_case.hpp"
#include "check/golden/suite.hpp"
#include "check/report/report.hpp"

#include <set>

namespace seedreel {

/// Finds which files in one suite's golden folder other suites need. Another suite may lie beside it, reach
/// the folder through a link, or name a picture in it as a scene. So files are compared by identity and not
/// by name.
class OtherSuites {
public:
    /// Reads the other suites that are in the same folder as `suite`.
    explicit OtherSuites(const Suite& suite);
    /// Also reads the suites in the folders below and around this suite, up to the top of its repository, or
    /// three folders up if it is in none. The search goes outwards, and stops after 200,000 directory
    /// entries.
    void search_project();

    [[nodiscard]] bool need(const Path& file) const;
    /// Returns whether another suite that shares the golden folder has a case of this name.
    [[nodiscard]] bool have_case(const std::string& name) const { return case_names_.contains(name); }
    /// Returns the errors from files that cannot be read and may be suites that share the golden folder.
    [[nodiscard]] const Diagnostics& errors() const { return errors_; }
    /// Returns whether the text of any unreadable suite mentions the name of the file's folder.
    [[nodiscard]] bool may_need(const Path& file) const;

private:
    void search(const Path& top);
    void read_folder(const Path& folder, std::vector<Path>& subfolders);
    void read_file(const Path& file, bool shares_goldens);
    void add_case(const ListedCase& listed, const Path& folder, bool shares_goldens);
    void add_needed(const Path& path);

    const Suite& suite_;
    std::optional<FileId> suite_id_;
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
    /// The reason why an unknown suite might still need the file. An orphan is pruned only if this is empty.
    std::string doubt;
};

/// Returns the PNGs in a suite's golden folder that no known suite needs, sorted by path. It searches the
/// project for other suites only if there are candidates.
std::vector<Orphan> find_orphans(const Suite& suite, OtherSuites& others);

/// Removes the orphans that are not in doubt, and the folders that this leaves empty.
void prune(const std::vector<Orphan>& orphans);

/// Lists the orphans in a suite's report and in its JSON.
void report_orphans(const std::vector<Orphan>& orphans, bool were_pruned, Report& report, Value& json);

} // namespace seedreel
