#pragma once

#include "batch/video_record.hpp"
#include "formats/video/segment_file.hpp"

#include <map>

namespace seedreel {

/// The text that a segment stores about itself: its index, and then its video's record.
std::string segment_text(std::int64_t index, const std::string& record_text);

/// A segment that was read to its end and holds what its name and record say.
struct Segment {
    /// The record belongs to the reader, and segments with the same record point to the same one.
    const VideoRecord* record = nullptr;
    SegmentSummary summary;
};

/// Reads the segments of one video. They mostly have the same record, which is parsed only once.
class SegmentReader {
public:
    /// Tells the reader of a record that the caller already has, so that it need not be parsed or its recipe
    /// found.
    void expect(const VideoRecord& record) { records_.try_emplace(record.stored().text, record); }

    /// Throws InputError.
    Segment read(const Path& path, std::int64_t index);

private:
    /// The records that have been seen, by their text.
    std::map<std::string, VideoRecord> records_;
};

} // namespace seedreel
