#pragma once

#include "io/image/picture.hpp"

#include <optional>

namespace seedreel {

/// The pictures of one finding, as they lie beside the report's page.
struct Illustration {
    std::string stem;
    /// If so, there are an expected picture and a difference beside the actual one.
    bool has_expected = false;

    /// `which` is "actual", "expected" or "difference".
    [[nodiscard]] std::string file_name(std::string_view which) const;
};

/// Names and writes a report's pictures. They are written as they are found, since a suite may have
/// thousands.
class ReportPictures {
public:
    /// With an empty path, no report was asked for.
    explicit ReportPictures(Path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] bool are_wanted() const { return !folder_.empty(); }

    /// The number of the case and the frame tell one finding's pictures from another's. `expected` and
    /// `difference` are both null, or neither.
    [[nodiscard]] Illustration add(std::size_t case_number, std::optional<std::int64_t> frame,
                                   const Picture& actual, const Picture* expected = nullptr,
                                   const Image* difference = nullptr) const;

    /// Whether `add` could give a file this name.
    static bool is_own_name(const std::string& name);

private:
    Path folder_;
};

} // namespace seedreel
