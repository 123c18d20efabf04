#pragma once

#include "params/value.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace seedreel {

/// A set of frame numbers or seeds in rising order. It is kept as ranges, so its size costs nothing.
class NumberList {
public:
    NumberList() = default;
    /// Both ends are included.
    NumberList(std::int64_t first, std::int64_t last) : ranges_{{first, last, 1, 0}} {}

    /// "0,30,50-59", "0-299:30" for every 30th, one number, or a list of either. Throws InputError.
    static NumberList read(const Value& value);

    /// The count, held at INT64_MAX if it is more.
    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] std::int64_t operator[](std::int64_t position) const;
    [[nodiscard]] std::int64_t last() const { return ranges_.back().last; }
    /// The first number, if they all follow each other with no gap.
    [[nodiscard]] std::optional<std::int64_t> unbroken_from() const {
        return ranges_.size() == 1 && last() - (*this)[0] == size() - 1 ? std::optional((*this)[0])
                                                                        : std::nullopt;
    }
    [[nodiscard]] std::string text() const;

    struct Range {
        std::int64_t first;
        /// One of its numbers.
        std::int64_t last;
        std::int64_t stride;
        /// How many numbers come before it.
        std::int64_t position;
    };

private:
    std::vector<Range> ranges_;
};

} // namespace seedreel
