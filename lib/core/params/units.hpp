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

// The functions here read the values that people write in files and flags. Each takes a TOML value of the
// natural type, or the same thing as text. For a bad value it throws an InputError that has no location and
// says how to fix it.

/// The limit on any time, which is 24 hours.
inline constexpr std::int64_t max_seconds = 86'400;
inline constexpr std::int64_t max_fps = 240;

/// Reads an integer from `low` to `high`. Text is always decimal, so "0100" is one hundred.
std::int64_t read_integer(const Value& value, std::int64_t low, std::int64_t high);
/// Reads a number from `low` to `high`, which may be written as a fraction such as "3/2048".
double read_real(const Value& value, double low, double high);
bool read_boolean(const Value& value);
/// Reads a string, and refuses an empty one.
std::string read_text(const Value& value);
/// Reads one of `names` in any letter case, and returns its index.
std::size_t read_choice(const Value& value, const Words& names);

/// Reads a time and returns it in seconds. It accepts 10, "10s", "500ms", "2m", "1h", "1:30" and
/// "1001/30000s", and "8 beats" if the value's scene has a tempo. Decimals are kept to the microsecond.
Fraction read_time(const Value& value);
/// Returns the number of beats in a value such as "8 beats", and nothing for any other value.
std::optional<Fraction> beats_in(const Value& value);
/// Returns whether `text` is a number followed by a unit that `read_time` takes, as in "2s" or "8 beats".
bool has_time_unit(std::string_view text);
/// Reads a tempo in beats a minute, from 1 to 1000.
Fraction read_tempo(const Value& value);
/// Reads a time that must be above 0, and returns it in seconds.
Fraction read_duration(const Value& value);
/// Reads a frame rate such as 30 or "30000/1001". A rounded NTSC rate such as 29.97 becomes its exact x/1001
/// fraction.
Fraction read_rate(const Value& value);
/// Reads a size such as "1920x1080", [1920, 1080], "720p", "1080p" or "4k".
Size read_size(const Value& value);
/// Returns the items of a list, or the parts of a comma-separated text. Any other value is a single item.
Value::List read_items(const Value& value);
/// Returns a list's items, or any other value as a single item.
Value::List one_or_many(const Value& value);
/// Returns the items of a list, or the parts of a text such as "4x3". The result is empty unless there are
/// exactly `count` of them.
Value::List read_extents(const Value& value, std::size_t count);

std::string time_text(const Fraction& time);
/// Formats whole seconds as M:SS, or as H:MM:SS from an hour on.
std::string clock_text(std::int64_t seconds);
std::string size_text(Size size);

/// A sorted set of frame numbers or seeds. It is stored as ranges, so a large set takes little memory.
class NumberList {
public:
    NumberList() = default;
    /// Makes the set of all numbers from `first` to `last`, inclusive.
    NumberList(std::int64_t first, std::int64_t last) : ranges_{{first, last, 1, 0}} {}

    /// Reads one number, a text such as "0,30,50-59", a range with a stride such as "0-299:30", or a list of
    /// these. Throws InputError.
    static NumberList read(const Value& value);

    /// Returns how many numbers the set has, up to a limit of INT64_MAX.
    [[nodiscard]] std::int64_t size() const;
    [[nodiscard]] std::int64_t operator[](std::int64_t position) const;
    [[nodiscard]] std::int64_t last() const { return ranges_.back().last; }
    /// Returns the first number if the set is one run of consecutive numbers, and otherwise nothing.
    [[nodiscard]] std::optional<std::int64_t> unbroken_from() const {
        return ranges_.size() == 1 && last() - (*this)[0] == size() - 1 ? std::optional((*this)[0])
                                                                        : std::nullopt;
    }
    [[nodiscard]] std::string text() const;

    struct Range {
        std::int64_t first;
        /// The range's last number, which is a whole number of strides after `first`.
        std::int64_t last;
        std::int64_t stride;
        /// How many numbers of the set come before this range.
        std::int64_t position;
    };

private:
    std::vector<Range> ranges_;
};

} // namespace seedreel
