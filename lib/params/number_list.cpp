#include "params/number_list.hpp"

#include "base/error.hpp"
#include "params/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel {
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

/// Ranges can be kept as they are only while a strided one has no other among its numbers.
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
