#include "core/params/units.hpp"

#include "core/base/error.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fmt/format.h>
#include <optional>

namespace seedreel {
namespace {

constexpr std::int64_t million = 1'000'000;

/// Returns a number or a string as trimmed, lower-case text. Returns an empty string for other types.
std::string word_of(const Value& value) {
    if (const auto* text = value.as<std::string>()) {
        return lowered(trimmed(*text));
    }
    return value.as<double>() != nullptr || value.as<std::int64_t>() != nullptr ? to_toml(value) : "";
}

[[noreturn]] void refuse(const Value& value, const std::string& expected) {
    const std::string word = word_of(value);
    const auto parts = split(word, ',');
    std::string cause;
    if (parts.size() == 2 && is_digits(parts[0]) && is_digits(parts[1].substr(0, 1))) {
        cause = "; write a decimal point, not a comma, and no thousands separator";
    } else if (word.find("\u201c") != std::string::npos || word.find("\u2018") != std::string::npos) {
        cause = "; remove the curly quotes";
    }
    const bool empty = word.empty() && value.as<std::string>() != nullptr;
    throw InputError(
        fmt::format("expected {}, not {}{}", expected, empty ? "an empty value" : shown(value), cause));
}

template <class Number> std::optional<Number> number_in(std::string_view word) {
    if (word.starts_with('+')) {
        word.remove_prefix(1);
    }
    if constexpr (std::is_integral_v<Number>) {
        Number number{};
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
        return error == std::errc() && end == word.data() + word.size() ? std::optional(number)
                                                                        : std::nullopt;
    } else {
        // libc++ 19 has no from_chars for doubles. The program never leaves the C locale.
        const std::string text(word);
        char* end = nullptr;
        const double number = std::strtod(text.c_str(), &end);
        const bool is_decimal =
            !text.empty() && text.find_first_not_of("0123456789.e+-") == std::string::npos;
        return is_decimal && *end == '\0' ? std::optional(number) : std::nullopt;
    }
}

/// Parses "a/b" or a decimal, which is rounded to six places. Returns nothing unless the number is at least 0
/// and below 10^9.
std::optional<Fraction> fraction_in(std::string_view word) {
    const auto parts = split(word, '/');
    if (parts.size() == 2) {
        const auto top = number_in<std::int64_t>(trimmed(parts[0]));
        const auto bottom = number_in<std::int64_t>(trimmed(parts[1]));
        if (top && bottom && *top >= 0 && *bottom > 0 && *bottom <= million &&
            *top / *bottom < 1000 * million) {
            return Fraction(*top, *bottom);
        }
        return std::nullopt;
    }
    const auto real = number_in<double>(trimmed(word));
    if (!real || !std::isfinite(*real) || *real < 0 || *real >= 1e9) {
        return std::nullopt;
    }
    return Fraction(std::llround(*real * 1e6), million);
}

/// Parses a time such as "1:30" or "1:02:03.5" into seconds. Returns nothing for other text.
std::optional<Fraction> clock_time_in(std::string_view word) {
    const auto fields = split(word, ':');
    Fraction total;
    for (const std::string_view& field : fields) {
        const auto amount = fraction_in(field);
        const bool last = &field == &fields.back();
        if (fields.size() > 3 || !amount || (!last && !is_digits(field)) ||
            (&field != fields.data() && *amount >= 60)) {
            return std::nullopt;
        }
        total = total * 60 + *amount;
    }
    return total;
}

/// Returns a time that can be written and read back unchanged. It is exact if its denominator is at most a
/// million, and is otherwise rounded to the microsecond.
Fraction storable(const Fraction& time) {
    const Fraction rounded((time * million).round(), million);
    return time.has_denominator_up_to(million) ? time : rounded;
}

/// Returns each unit's suffix and its length in seconds. A suffix comes before any shorter one that it ends
/// with.
std::array<std::pair<std::string_view, Fraction>, 7> time_units() {
    return {{{"ms", Fraction(1, 1000)}, {"sec", 1}, {"min", 60}, {"s", 1}, {"m", 60}, {"h", 3600}, {"", 1}}};
}

std::optional<Fraction> time_in(std::string_view word) {
    if (word.find(':') != std::string_view::npos) {
        return clock_time_in(word);
    }
    for (const auto& [suffix, seconds] : time_units()) {
        if (word.ends_with(suffix)) {
            const auto amount = fraction_in(word.substr(0, word.size() - suffix.size()));
            if (!amount) {
                break;
            }
            return storable(*amount * seconds);
        }
    }
    return std::nullopt;
}

} // namespace

std::int64_t read_integer(const Value& value, std::int64_t low, std::int64_t high) {
    const std::string word = word_of(value);
    auto number = number_in<std::int64_t>(word);
    if (const auto real = number_in<double>(word);
        !number && real && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
        number = static_cast<std::int64_t>(*real);
    }
    if (!number || *number < low || *number > high) {
        refuse(value, fmt::format("a whole number from {} to {}", low, high));
    }
    return *number;
}

double read_real(const Value& value, double low, double high) {
    const std::string word = word_of(value);
    auto number = number_in<double>(word);
    if (const auto fraction = fraction_in(word); !number && fraction) {
        number = fraction->real();
    }
    if (!number || std::isnan(*number) || *number < low || *number > high) {
        refuse(value, fmt::format("a number from {} to {}", low, high));
    }
    return *number + 0.0; // -0 becomes 0
}

bool read_boolean(const Value& value) {
    if (const auto* flag = value.as<bool>()) {
        return *flag;
    }
    const std::string word = word_of(value);
    if (word != "true" && word != "false") {
        refuse(value, "true or false");
    }
    return word == "true";
}

std::string read_text(const Value& value) {
    const auto* text = value.as<std::string>();
    if (text == nullptr || text->empty()) {
        refuse(value, "text in quotes");
    }
    return *text;
}

std::size_t read_choice(const Value& value, const Words& names) {
    const std::string word = word_of(value);
    const auto found = std::ranges::find(names, word);
    if (found != names.end()) {
        return static_cast<std::size_t>(found - names.begin());
    }
    if (const std::string hint = suggestion(word, names, ""); !hint.empty()) {
        throw InputError(fmt::format("expected {}, not {}{}", one_of(names), shown(value), hint));
    }
    refuse(value, one_of(names));
}

std::optional<Fraction> beats_in(const Value& value) {
    const std::string word = word_of(value);
    const std::size_t unit = word.rfind("beat");
    const bool has_unit = word.ends_with("beats") || word.ends_with("beat");
    return has_unit ? fraction_in(std::string_view(word).substr(0, unit)) : std::nullopt;
}

bool has_time_unit(std::string_view text) {
    const std::string word = lowered(trimmed(text));
    const std::size_t start = word.find_first_not_of("0123456789./ ");
    if (start == 0 || start == std::string::npos) {
        return false;
    }
    const std::string_view suffix = std::string_view(word).substr(start);
    return suffix == "beat" || suffix == "beats" ||
           std::ranges::any_of(time_units(), [suffix](const auto& unit) { return unit.first == suffix; });
}

Fraction read_tempo(const Value& value) {
    const auto tempo = fraction_in(word_of(value));
    if (!tempo || *tempo < 1 || *tempo > 1000) {
        refuse(value, "a number of beats a minute from 1 to 1000");
    }
    return *tempo;
}

Fraction read_time(const Value& value) {
    auto time = time_in(word_of(value));
    if (const auto beats = beats_in(value)) {
        if (value.beat() == nullptr) {
            throw InputError(
                fmt::format("{} needs a tempo; give the scene one, such as bpm = 120", shown(value)));
        }
        time = storable(*beats * *value.beat());
    }
    if (!time) {
        refuse(value, R"(a time from 0 to 24 hours, such as "10s", "500ms", "2m", "1h" or "1:30")");
    }
    if (*time > max_seconds) {
        throw InputError(fmt::format("{} is past the limit of 24 hours", shown(value)));
    }
    return *time;
}

Fraction read_duration(const Value& value) {
    const Fraction span = read_time(value);
    if (span == 0) {
        refuse(value, R"(a time above 0, such as "10s")");
    }
    return span;
}

Fraction read_rate(const Value& value) {
    auto rate = fraction_in(word_of(value));
    if (!rate || *rate < Fraction(1, 1000)) {
        refuse(value, R"(a frame rate from 0.001 to 240, such as 30, 29.97 or "30000/1001")");
    }
    if (*rate > max_fps) {
        throw InputError(fmt::format("{} is past the limit of {} frames a second", shown(value), max_fps));
    }
    for (const std::int64_t nominal : {24, 30, 48, 60, 120}) {
        const Fraction exact(nominal * 1000, 1001);
        for (const std::int64_t places : {100, 1000}) {
            if (*rate == Fraction((exact * places).round(), places)) {
                return exact;
            }
        }
    }
    if (rate->numerator() > million) {
        throw InputError(
            fmt::format("{} has too many digits for a frame rate; use three decimals at most", shown(value)));
    }
    return *rate;
}

Value::List one_or_many(const Value& value) {
    return value.as<Value::List>() != nullptr ? *value.as<Value::List>() : Value::List(1, value);
}

Value::List read_items(const Value& value) {
    if (const auto* text = value.as<std::string>()) {
        const auto parts = split(*text, ',');
        return {parts.begin(), parts.end()};
    }
    return value.as<Value::List>() != nullptr ? *value.as<Value::List>() : Value::List{value};
}

Value::List read_extents(const Value& value, std::size_t count) {
    Value::List extents;
    if (const auto* list = value.as<Value::List>()) {
        extents = *list;
    } else {
        const std::string word = replaced(word_of(value), "\u00d7", "x");
        for (const std::string_view part : split(word, 'x')) {
            extents.emplace_back(part);
        }
    }
    return extents.size() == count ? extents : Value::List{};
}

Size read_size(const Value& value) {
    constexpr std::array<std::pair<std::string_view, Size>, 8> named{{{"360p", {640, 360}},
                                                                      {"480p", {854, 480}},
                                                                      {"720p", {1280, 720}},
                                                                      {"1080p", {1920, 1080}},
                                                                      {"1440p", {2560, 1440}},
                                                                      {"2160p", {3840, 2160}},
                                                                      {"4k", {3840, 2160}},
                                                                      {"8k", {7680, 4320}}}};
    for (const auto& [name, size] : named) {
        if (name == word_of(value)) {
            return size;
        }
    }
    const Value::List sides = read_extents(value, 2);
    if (sides.empty()) {
        refuse(value, R"(a size such as "1920x1080", [1920, 1080], "720p", "1080p" or "4k")");
    }
    const auto side = [](const Value& item) {
        const auto number = number_in<std::int64_t>(word_of(item));
        return number && *number > max_side ? *number : read_integer(item, 1, max_side);
    };
    const std::int64_t width = side(sides[0]);
    const std::int64_t height = side(sides[1]);
    if (width > max_side || height > max_side) {
        throw InputError(fmt::format("{}x{} is past the limit of {} pixels a side", width, height, max_side));
    }
    if (static_cast<std::size_t>(width * height) > max_pixels) {
        throw InputError(
            fmt::format("{}x{} is past the limit of {} pixels in all", width, height, max_pixels));
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

std::string time_text(const Fraction& time) { return time.text() + 's'; }

std::string clock_text(std::int64_t seconds) {
    return seconds < 3600 ? fmt::format("{}:{:02}", seconds / 60, seconds % 60)
                          : fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

namespace {

using Range = NumberList::Range;

Range read_range(const Value& item) {
    const auto* text = item.as<std::string>();
    const std::string plain = text != nullptr ? replaced(*text, "\u2013", "-") : "";
    const auto parts = split(plain, ':');
    const auto ends = split(parts[0], '-');
    if (parts.size() > 2 || ends.size() != 2 || trimmed(ends[0]).empty()) {
        const std::int64_t only = read_integer(item, 0, INT64_MAX);
        return {only, only, 1, 0};
    }
    const std::int64_t first = read_integer(ends[0], 0, INT64_MAX);
    const std::int64_t last = read_integer(ends[1], 0, INT64_MAX);
    const std::int64_t stride = parts.size() == 2 ? read_integer(parts[1], 1, INT64_MAX) : 1;
    if (last < first) {
        throw InputError(fmt::format("{} runs backwards; write {}-{}", shown(item), last, first));
    }
    return {first, last - (last - first) % stride, last - first < stride ? 1 : stride, 0};
}

/// Returns whether a range with a stride above 1 overlaps another range. Such ranges cannot be stored as they
/// are.
bool has_tangled_stride(const std::vector<Range>& sorted) {
    std::int64_t reach = -1;
    std::int64_t strided_reach = -1;
    for (const Range& range : sorted) {
        if (range.first <= (range.stride > 1 ? reach : strided_reach)) {
            return true;
        }
        reach = std::max(reach, range.last);
        strided_reach = range.stride > 1 ? range.last : strided_reach;
    }
    return false;
}

std::vector<Range> without_strides(const std::vector<Range>& ranges) {
    constexpr std::int64_t most_spelled_out = 50'000;
    std::vector<Range> plain;
    for (const Range& range : ranges) {
        if (range.stride == 1) {
            plain.push_back(range);
            continue;
        }
        const std::int64_t steps = (range.last - range.first) / range.stride;
        if (steps >= most_spelled_out - std::ssize(plain)) {
            throw InputError(fmt::format("a stride that overlaps another range has a limit of {} numbers",
                                         most_spelled_out));
        }
        for (std::int64_t step = 0; step <= steps; ++step) {
            plain.push_back({range.first + step * range.stride, range.first + step * range.stride, 1, 0});
        }
    }
    std::ranges::sort(plain, {}, &Range::first);
    return plain;
}

} // namespace

NumberList NumberList::read(const Value& value) {
    const Value::List items = read_items(value);
    std::vector<Range> ranges;
    try {
        std::ranges::transform(items.empty() ? Value::List{value} : items, std::back_inserter(ranges),
                               read_range);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} (a list looks like 0,30,50-59, or 0-299:30)", error.what()));
    }
    std::ranges::sort(ranges, {}, &Range::first);

    NumberList result;
    for (const Range& range : has_tangled_stride(ranges) ? without_strides(ranges) : ranges) {
        if (!result.ranges_.empty() && range.stride == 1 && result.ranges_.back().stride == 1 &&
            range.first - 1 <= result.last()) {
            result.ranges_.back().last = std::max(result.last(), range.last);
        } else {
            result.ranges_.push_back({range.first, range.last, range.stride, result.size()});
        }
    }
    return result;
}

std::int64_t NumberList::size() const {
    if (ranges_.empty()) {
        return 0;
    }
    const Range& range = ranges_.back();
    return std::min(range.position + (range.last - range.first) / range.stride, INT64_MAX - 1) + 1;
}

std::int64_t NumberList::operator[](std::int64_t position) const {
    const Range& range = *std::prev(std::ranges::upper_bound(ranges_, position, {}, &Range::position));
    return range.first + (position - range.position) * range.stride;
}

std::string NumberList::text() const {
    Words parts;
    for (const Range& range : ranges_) {
        const std::string stride = range.stride > 1 ? fmt::format(":{}", range.stride) : "";
        parts.push_back(range.first == range.last ? std::to_string(range.first)
                                                  : fmt::format("{}-{}{}", range.first, range.last, stride));
    }
    return joined(parts, ",");
}

} // namespace seedreel
