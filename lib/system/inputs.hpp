#pragma once

#include "system/file.hpp"

#include <functional>
#include <map>

namespace seedreel {

/// The files that a command reads. No output may be one of them, under any name: every command holds each
/// file that it would write or remove to this rule, before it writes any.
class Inputs {
public:
    Inputs() = default;
    explicit Inputs(std::span<const Path> files);

    /// "-" is whatever file standard input comes from. A path that leads nowhere adds nothing.
    void add(const Path& file);

    [[nodiscard]] bool holds(const Path& path) const;
    [[nodiscard]] std::vector<Path> paths() const;

    /// Throws an InputError if the output is one of them, or is a folder.
    void require_apart(const Path& output) const;
    /// The same for all that a command may write or remove in a folder, which is those names that `is_own`
    /// accepts.
    void require_apart(const Path& folder, const std::function<bool(const std::string&)>& is_own) const;

private:
    std::map<FileId, Path> files_;
};

/// Whether the path is in that folder or below it.
bool lies_in(const Path& path, const Path& folder);

} // namespace seedreel
