// Storage::segments: a video that is encoded in closed segments, which are then joined.
#include "base/hash.hpp"
#include "batch/destination.hpp"
#include "batch/parts.hpp"
#include "batch/soundtrack.hpp"
#include "formats/video/video_encoder.hpp"
#include "scene/sameness.hpp"
#include "system/scratch.hpp"

#include <unistd.h>

#include <set>

namespace seedreel {
namespace {

/// It must be given whole segments.
class SegmentSink final : public Sink {
public:
    SegmentSink(const Destination& destination, FrameSource& source, int cores, Path video,
                VideoRecord record)
        : video_(std::move(video)), record_(std::move(record)),
          encoder_(destination.make_encoder(source, cores, [this](const Packet& packet) { store(packet); })) {
    }

    void write(const Frame& frame) override {
        index_ = frame.position / record_.segment_frames;
        encoder_->write(frame);
        if (frame.position % record_.segment_frames + 1 == record_.frames_in(index_)) {
            encoder_->flush();
            file_->finish();
            file_.reset();
        }
    }

private:
    void store(const Packet& packet) {
        if (!file_) {
            file_.emplace(segment_path(video_, index_), record_.text(index_), encoder_->header());
        }
        file_->write(packet);
    }

    Path video_;
    VideoRecord record_;
    std::int64_t index_ = 0;
    std::optional<SegmentWriter> file_;
    std::unique_ptr<Encoder> encoder_;
};

class SegmentedVideo final : public Destination {
public:
    using Destination::Destination;

    [[nodiscard]] std::int64_t file_count() const override {
        return plan_.owns_outputs ? 1 : plan_.segments_in(output_.range.count());
    }

    [[nodiscard]] Path file(std::int64_t index) const override {
        return plan_.owns_outputs ? video_
                                  : segment_path(video_, output_.range.first / plan_.segment_frames + index);
    }

    /// A shard's video is not a file yet.
    [[nodiscard]] std::int64_t listed_count() const override { return plan_.owns_outputs ? 1 : 0; }

    [[nodiscard]] std::optional<OutputLock> lock() const override {
        return OutputLock(video_, plan_.owns_outputs ? 0 : hash_text(record().text(0)) | 1U);
    }

    void survey(FrameRange range, int /*threads*/) override {
        is_finished_ = plan_.owns_outputs && keeps_video();
        const VideoRecord own = record();
        std::map<std::int64_t, StreamHeader> found;
        for (const auto& entry : find_segments(video_)) {
            const std::int64_t index = entry.first;
            const Path& path = entry.second;
            // A segment past the end belongs to no shard, so each one looks at it.
            if (index < own.segment_count() && !range.holds(plan_.segment(index).first)) {
                continue;
            }
            if (const auto segment = if_readable(path, [&] { return Segment::read(path, index); })) {
                if (is_current(path,
                               own.difference_from(segment->record.metadata(), plan_.options.kinds, path)) &&
                    !originals_.contains(index) && !segment->summary.copy_of) {
                    found[index] = segment->summary.header;
                }
            }
        }
        // Segments with different headers cannot be joined, so those of another version of the encoder are
        // kept only if they are the whole video.
        kept_.clear();
        if (!found.empty() && !is_finished_) {
            const StreamHeader header = std::ssize(found) == own.segment_count() && is_uniform(found)
                                            ? found.begin()->second
                                            : expected_header(own.encoding);
            for (const auto& [index, theirs] : found) {
                if (theirs == header) {
                    kept_.insert(index);
                }
            }
        }
    }

    [[nodiscard]] bool wants(std::int64_t position) const override {
        return !is_finished_ && !kept_.contains(position / plan_.segment_frames) && !copies(position);
    }

    [[nodiscard]] bool copies(std::int64_t position) const override {
        return !is_finished_ && originals_.contains(position / plan_.segment_frames);
    }

    void begin() override {
        if (!plan_.options.resume || plan_.options.update) {
            // A shard replaces its own segments as it goes, and none would replace those of a longer run.
            remove_parts(video_, plan_.owns_outputs && !plan_.options.resume ? 0 : record().segment_count());
        }
        if (plan_.owns_outputs && !is_finished_) {
            require_writable(video_);
            make_folder(parts_folder(video_));
        }
        for (std::size_t i = 0; i < scene_.settings.audio.size() && !is_finished_; ++i) {
            keep_sound(scene_.settings.audio[i], kept_sound_path(video_, i));
        }
    }

    [[nodiscard]] std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const override {
        return std::make_unique<SegmentSink>(*this, source, cores, video_, record());
    }

    void finish() override {
        if (is_finished_) {
            remove_parts(video_);
            return;
        }
        const VideoRecord own = record();
        for (const auto& [index, original] : originals_) {
            if (output_.range.holds(plan_.segment(index).first)) {
                SegmentWriter file(segment_path(video_, index), own.text(index), {});
                file.write_copy_of(original);
                file.finish();
            }
        }
        if (plan_.owns_outputs) {
            join_segments(video_, plan_.options.kinds);
        }
    }

    /// Finished segments stay, for --resume.
    void abandon() override {
        if (plan_.owns_outputs && find_segments(video_).empty()) {
            std::ranges::for_each(kept_sounds(video_), remove_output);
            rmdir(parts_folder(video_).c_str());
        }
    }

private:
    static bool is_uniform(const std::map<std::int64_t, StreamHeader>& headers) {
        return std::ranges::all_of(headers,
                                   [&](const auto& each) { return each.second == headers.begin()->second; });
    }

    [[nodiscard]] std::map<std::int64_t, std::int64_t> find_repeats() const {
        std::map<std::int64_t, std::int64_t> repeats;
        if (!plan_.lap_frames || output_.encoding.format.timing == Timing::variable) {
            return repeats;
        }
        // By their place in the lap, their length, and what the layers show.
        std::map<std::tuple<std::int64_t, std::int64_t, std::string>, std::int64_t> firsts;
        const Fraction& fps = scene_.settings.fps;
        // The shutter of a second field may still be open half a frame after the frame's end.
        const Fraction overhang =
            output_.encoding.format.interlace != Interlace::progressive ? Fraction(1, 2) / fps : 0;
        for (std::int64_t index = 0; index < plan_.segments_in(output_.selection.count()); ++index) {
            const FrameRange frames = plan_.segment(index);
            const Fraction start = output_.selection.offset(frames.first);
            if (const auto key = stretch_key(scene_, start, start + frames.count() / fps + overhang)) {
                if (const auto [first, is_new] =
                        firsts.try_emplace({frames.first % *plan_.lap_frames, frames.count(), *key}, index);
                    !is_new) {
                    repeats[index] = first->second;
                }
            }
        }
        return repeats;
    }

    [[nodiscard]] VideoRecord record() const {
        const std::int64_t count = output_.selection.count();
        return {scene_.recipe(), output_.encoding, output_.selection.text(), count,
                std::min(plan_.segment_frames, count)};
    }

    [[nodiscard]] bool keeps_video() const {
        const VideoRecord own = record();
        const auto difference = if_readable(video_, [&] {
            return own.difference_from(read_video_metadata(video_), plan_.options.kinds, video_);
        });
        // Beside a folder of parts, another video is the older one that they were about to replace.
        std::error_code error;
        const bool is_replaced = std::filesystem::exists(parts_folder(video_), error);
        return difference && (is_replaced ? difference->empty() : is_current(video_, *difference)) &&
               is_whole_video(video_, own.frame_count);
    }

    Path video_ = output_.path(seed());
    /// For each segment that has the same frames as an earlier one, the first such.
    std::map<std::int64_t, std::int64_t> originals_ = find_repeats();
    bool is_finished_ = false;
    /// The indices of the segments that need not be made again.
    std::set<std::int64_t> kept_;
};

} // namespace

std::unique_ptr<Destination> make_segmented_video(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<SegmentedVideo>(plan, output, seed);
}

} // namespace seedreel
