#pragma once

#include "io/video/segment_file.hpp"
#include "io/video/video_file.hpp"
#include "run/batch/segment_layout.hpp"
#include "scene/kind.hpp"

#include <map>

namespace seedreel {

/// What all the segments of one video have in common. Each segment stores it as TOML, after its own index.
struct VideoRecord {
    Value recipe;
    Encoding encoding;
    /// The video's frames, as `Selection::text` gives them.
    std::string frames;
    SegmentLayout layout;
    /// The revision of the program that made the segment, and the oldest revision that makes the same frames.
    /// The second lets `join` refuse a wrong old segment without opening the scene's assets.
    int revision = 0;
    int oldest_equal_revision = 0;

    /// The record as segments store it.
    struct Stored {
        std::string text;
        /// A long recipe is not repeated in every segment, since an edit of many shots also has many
        /// segments. It is kept in one file beside them, which has this name and this text. Both are empty
        /// otherwise.
        std::string recipe_name;
        std::string recipe_text;
    };
    [[nodiscard]] Stored stored() const;
    /// Reads the text of the segment at `path`. Throws InputError.
    static VideoRecord read(std::string_view text, const Path& path);
    /// Whether a file of this name, among segments, holds a long recipe.
    static bool is_recipe_name(const std::string& name);

    /// The same facts, as the joined video stores them.
    [[nodiscard]] VideoMetadata metadata() const;
    /// Says in words how the metadata of the file at `path` differs from this; empty if it does not.
    /// Throws an InputError if the metadata is not TOML.
    [[nodiscard]] std::string difference_from(const VideoMetadata& stored, Kinds kinds,
                                              const Path& path) const;

    /// The first frame, if the frames are one unbroken range.
    [[nodiscard]] std::optional<std::int64_t> unbroken_from() const;
};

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
