#include "params/number_list.hpp"

#include "base/error.hpp"
#include "params/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel {
namespace {

std::pair<std::int64_t, std::int64_t> read_range(const Value& item) {
    const auto* text = item.as<std::string>();
    const std::string plain = text != nullptr ? replaced(*text, "\u2013", "-") : "";
    const auto ends = split(plain, '-');
    if (ends.size() != 2 || trimmed(ends[0]).empty()) {
        const std::int64_t only = read_integer(item, 0, INT64_MAX);
        return {only, only};
    }
    const std::int64_t first = read_integer(ends[0], 0, INT64_MAX);
    const std::int64_t last = read_integer(ends[1], 0, INT64_MAX);
    if (last < first) {
        throw InputError(fmt::format("{} runs backwards; write {}-{}", shown(item), last, first));
    }
    return {first, last};
}

} // namespace

NumberList NumberList::read(const Value& value) {
    Value::List items{value};
    if (const auto* list = value.as<Value::List>(); list != nullptr && !list->empty()) {
        items = *list;
    } else if (const auto* text = value.as<std::string>()) {
        const auto parts = split(*text, ',');
        items.assign(parts.begin(), parts.end());
    }
    std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
    try {
        std::ranges::transform(items, std::back_inserter(ranges), read_range);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} (a list looks like 0,30,50-59)", error.what()));
    }
    std::ranges::sort(ranges);
    NumberList result;
    for (const auto& [first, last] : ranges) {
        if (!result.ranges_.empty() && first - 1 <= result.last()) {
            result.ranges_.back().last = std::max(result.last(), last);
        } else {
            result.ranges_.push_back({first, last, result.size()});
        }
    }
    return result;
}

std::int64_t NumberList::size() const {
    if (ranges_.empty()) {
        return 0;
    }
    const Range& range = ranges_.back();
    return std::min(range.position + (range.last - range.first), INT64_MAX - 1) + 1;
}

std::int64_t NumberList::operator[](std::int64_t position) const {
    const Range& range = *std::prev(std::ranges::upper_bound(ranges_, position, {}, &Range::position));
    return range.first + (position - range.position);
}

std::string NumberList::text() const {
    Words parts;
    for (const Range& range : ranges_) {
        parts.push_back(range.first == range.last ? std::to_string(range.first)
                                                  : fmt::format("{}-{}", range.first, range.last));
    }
    return joined(parts, ",");
}

} // namespace seedreel
