#pragma once

#include "io/image/picture.hpp"

#include <optional>

namespace seedreel {

/// The names of one finding's pictures, which are stored beside the report's page.
struct Illustration {
    std::string stem;
    /// Whether there is an expected picture and a difference image as well as the actual picture.
    bool has_expected = false;

    /// Returns the file name of one of the pictures. `which` is "actual", "expected" or "difference".
    [[nodiscard]] std::string file_name(std::string_view which) const;
};

/// Names and writes a report's pictures. They are written as they are found, since a suite may have
/// thousands.
class ReportPictures {
public:
    /// `folder` is where the pictures are written. An empty path means that no report was asked for.
    explicit ReportPictures(Path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] bool are_wanted() const { return !folder_.empty(); }

    /// Writes one finding's pictures, and returns their names, which are made from the case's number and the
    /// frame. `expected` and `difference` must both be null, or neither.
    [[nodiscard]] Illustration add(std::size_t case_number, std::optional<std::int64_t> frame,
                                   const Picture& actual, const Picture* expected = nullptr,
                                   const Image* difference = nullptr) const;

    /// Whether `add` could give a file this name.
    static bool is_own_name(const std::string& name);

private:
    Path folder_;
};

} // namespace seedreel
