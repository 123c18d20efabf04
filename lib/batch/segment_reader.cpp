#include "batch/segment_reader.hpp"

#include "params/document.hpp"
#include "params/fields.hpp"

#include <fmt/format.h>

namespace seedreel {

std::string segment_text(std::int64_t index, const std::string& record_text) {
    return fmt::format("index = {}\n{}", index, record_text);
}

Segment SegmentReader::read(const Path& path, std::int64_t index) {
    SegmentSummary summary = read_segment(path);
    const std::string text = std::exchange(summary.record, {});
    const std::size_t record_start = text.find('\n') + 1;
    auto known = records_.find(text.substr(record_start));
    if (known == records_.end()) {
        known = records_.emplace(text.substr(record_start), VideoRecord::read(text, path)).first;
    }
    const VideoRecord& record = known->second;

    const std::int64_t stored_index = located(path.string(), [&] {
        return read_integer(parse_recipe(text.substr(0, record_start), path.string())["index"], 0,
                            record.layout.count() - 1);
    });
    if (stored_index != index) {
        throw InputError(
            path.string(),
            fmt::format("this segment is foreign: it is number {} under another name", stored_index));
    }
    const std::int64_t frames = record.layout.frames_of(index).count();
    if (summary.copy_of) {
        if (*summary.copy_of < 0 || *summary.copy_of >= index ||
            record.layout.frames_of(*summary.copy_of).count() != frames) {
            throw InputError(path.string(), "this segment is damaged");
        }
    } else if (record.encoding.format.timing == Timing::variable && summary.frames > 0) {
        // Its packets' times have gaps, which say nothing of their order.
        summary.delay = record.encoding.most_delay();
    } else if (summary.frames != frames) {
        throw InputError(path.string(), "this segment is cut short");
    }
    return {&record, std::move(summary)};
}

} // namespace seedreel
