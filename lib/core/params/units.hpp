#pragma once

#include "core/base/fraction.hpp"
#include "core/base/text.hpp"
#include "core/image/image.hpp"
#include "core/params/value.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace seedreel {

// Readers for the values that people write in files and flags. Each takes a TOML value of the natural
// type or the same thing as text, and throws an InputError, with no place, that says how to mend it.

/// 24 hours.
inline constexpr std::int64_t max_seconds = 86'400;
inline constexpr std::int64_t max_fps = 240;

/// Always decimal: "0100" is one hundred.
std::int64_t read_integer(const Value& value, std::int64_t low, std::int64_t high);
/// Also a fraction such as "3/2048".
double read_real(const Value& value, double low, double high);
bool read_boolean(const Value& value);
/// Never empty.
std::string read_text(const Value& value);
/// The index of the name, in any letter case.
std::size_t read_choice(const Value& value, const Words& names);

/// 10, "10s", "500ms", "2m", "1h", "1:30" or "1001/30000s"; or "8 beats", if the value has a beat. Decimals
/// are kept to the microsecond.
Fraction read_time(const Value& value);
/// The number in "8 beats"; nothing for any other value.
std::optional<Fraction> beats_in(const Value& value);
/// Beats a minute, from 1 to 1000.
Fraction read_tempo(const Value& value);
/// A time above 0.
Fraction read_duration(const Value& value);
/// 30, "30000/1001", or 29.97 and its kin for the x/1001 rates.
Fraction read_rate(const Value& value);
/// "1920x1080", [1920, 1080], "720p", "1080p" or "4k".
Size read_size(const Value& value);
/// A list, or text with commas between the items.
Value::List read_items(const Value& value);
/// A list's items, or any other value alone.
Value::List one_or_many(const Value& value);
/// A list, or text with "x" between the numbers. Empty unless there are `count` of them.
Value::List read_extents(const Value& value, std::size_t count);

std::string time_text(const Fraction& time);
std::string size_text(Size size);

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
