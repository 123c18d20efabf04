#pragma once

#include "io/video/segment_file.hpp"
#include "io/video/video_file.hpp"
#include "run/batch/segment_layout.hpp"
#include "scene/kind.hpp"

#include <map>

namespace seedreel {

/// The facts that all segments of one video have in common. Each segment stores this record as TOML, after
/// the segment's index.
struct VideoRecord {
    Value recipe;
    Encoding encoding;
    /// The video's frames, as `Selection::text` gives them.
    std::string frames;
    SegmentLayout layout;
    /// The revision of the program that made the segment.
    int revision = 0;
    /// The oldest revision that makes the same frames as `revision` does. It lets `join` refuse a wrong old
    /// segment without opening the scene's assets.
    int oldest_equal_revision = 0;

    /// The record as segments store it.
    struct Stored {
        std::string text;
        /// The name and the text of a separate file that holds a long recipe. Both are empty if the recipe is
        /// short enough to be in `text`. A long recipe is not repeated in every segment, since a sequence of
        /// many shots also has many segments.
        std::string recipe_name;
        std::string recipe_text;
    };
    [[nodiscard]] Stored stored() const;
    /// Parses the record `text` that the segment at `path` stores. Throws an InputError if it is not valid.
    static VideoRecord read(std::string_view text, const Path& path);
    /// Returns whether a file of this name, in a video's folder of segments, holds a long recipe.
    static bool is_recipe_name(const std::string& name);

    /// Returns the record's recipe, encoding and revision as the metadata that the joined video stores.
    [[nodiscard]] VideoMetadata metadata() const;
    /// Describes how `stored`, the metadata of the file at `path`, differs from this record. Returns an empty
    /// string if they agree. Throws an InputError if the metadata is not TOML.
    [[nodiscard]] std::string difference_from(const VideoMetadata& stored, Kinds kinds,
                                              const Path& path) const;

    /// Returns the number of the video's first frame if its frames are consecutive, and otherwise nothing.
    [[nodiscard]] std::optional<std::int64_t> unbroken_from() const;
};

/// Returns the text that a segment stores about itself: its index, and then its video's record.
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
    /// Gives the reader a record that the caller already has. For a segment with that record, the reader then
    /// need not parse it or look for its recipe file.
    void expect(const VideoRecord& record) { records_.try_emplace(record.stored().text, record); }

    /// Reads and checks the segment file at `path`, which should be segment number `index`. Throws an
    /// InputError if it is damaged, cut short or has another number.
    Segment read(const Path& path, std::int64_t index);

private:
    /// The records that have been parsed so far, keyed by their stored text.
    std::map<std::string, VideoRecord> records_;
};

} // namespace seedreel
