// This file implements Storage::segments: a video that is encoded in independent segments, which are then
// joined.
#include "core/base/hash.hpp"
#include "core/system/pending_file.hpp"
#include "io/video/video_encoder.hpp"
#include "run/batch/destination.hpp"
#include "run/batch/parts.hpp"
#include "run/batch/soundtrack.hpp"
#include "scene/effects.hpp"

#include <unistd.h>

#include <set>

namespace seedreel {
namespace {

/// A sink that encodes each segment of a video to a separate file. It must be given whole segments.
class SegmentSink final : public Sink {
public:
    SegmentSink(const Destination& destination, FrameSource& source, int cores, Path video,
                SegmentLayout layout, const std::string& record_text)
        : video_(std::move(video)), layout_(layout), record_text_(record_text),
          encoder_(destination.make_encoder(source, cores, [this](const Packet& packet) { store(packet); })) {
    }

    void write(const Frame& frame) override {
        index_ = layout_.index_of(frame.position);
        encoder_->write(frame);
        if (frame.position + 1 == layout_.frames_of(index_).end) {
            encoder_->flush();
            file_->finish();
            file_.reset();
        }
    }

private:
    void store(const Packet& packet) {
        if (!file_) {
            file_.emplace(segment_path(video_, index_), segment_text(index_, record_text_),
                          encoder_->header());
        }
        file_->write(packet);
    }

    Path video_;
    SegmentLayout layout_;
    const std::string& record_text_;
    std::int64_t index_ = 0;
    std::optional<SegmentWriter> file_;
    std::unique_ptr<Encoder> encoder_;
};

class SegmentedVideo final : public Destination {
public:
    using Destination::Destination;

    [[nodiscard]] std::int64_t file_count() const override {
        return plan_.owns_outputs ? 1 : layout_.count_in(output_.range);
    }

    [[nodiscard]] Path file(std::int64_t index) const override {
        return plan_.owns_outputs ? video_
                                  : segment_path(video_, layout_.index_of(output_.range.first) + index);
    }

    /// Returns how many files a manifest lists. A shard lists none, because its video has yet to be joined.
    [[nodiscard]] std::int64_t listed_count() const override { return plan_.owns_outputs ? 1 : 0; }

    [[nodiscard]] std::optional<OutputLock> lock() const override {
        return OutputLock(video_, plan_.owns_outputs ? 0 : hash_text(record().stored().text) | 1U);
    }

    void scan(FrameRange range, int /*threads*/) override {
        is_finished_ = plan_.owns_outputs && keeps_video();
        const VideoRecord current = record();
        SegmentReader reader;
        reader.expect(current);
        std::map<const VideoRecord*, bool> is_usable;
        std::map<std::int64_t, StreamHeader> found;
        for (const auto& entry : find_segments(video_)) {
            const std::int64_t index = entry.first;
            const Path& path = entry.second;
            // Other shards' segments are skipped. A segment past the end belongs to no shard, so all check
            // it.
            if (index < layout_.count() && !range.holds(layout_.frames_of(index).first)) {
                continue;
            }
            const auto segment = if_readable(path, [&] { return reader.read(path, index); });
            if (!segment) {
                continue;
            }
            if (const VideoRecord& theirs = *segment->record; !is_usable.contains(&theirs)) {
                is_usable[&theirs] =
                    is_current(path, current.difference_from(theirs.metadata(), plan_.options.kinds, path)) &&
                    is_correct(path, theirs.revision, false) && theirs.layout == layout_;
            }
            if (is_usable[segment->record] && !originals_.contains(index) && !segment->summary.copy_of) {
                found[index] = segment->summary.header;
            }
        }
        // Segments with different headers cannot be joined, so those of another version of the encoder are
        // kept only if they are the whole video.
        kept_.clear();
        if (!found.empty() && !is_finished_) {
            const StreamHeader header = std::ssize(found) == layout_.count() && is_uniform(found)
                                            ? found.begin()->second
                                            : expected_header(current.encoding);
            for (const auto& [index, theirs] : found) {
                if (theirs == header) {
                    kept_.insert(index);
                }
            }
        }
    }

    [[nodiscard]] bool wants(std::int64_t position) const override {
        return !is_finished_ && !kept_.contains(layout_.index_of(position)) && !copies(position);
    }

    [[nodiscard]] bool copies(std::int64_t position) const override {
        return !is_finished_ && originals_.contains(layout_.index_of(position));
    }

    void begin(ProgressCounts& counts) override {
        // A run that makes the whole video without resuming removes all old segments. Other runs replace
        // segments as they go, so they remove only those past the end, which a longer run left.
        remove_parts(video_, plan_.owns_outputs && !plan_.options.resume ? 0 : layout_.count());
        if (is_finished_) {
            return;
        }
        if (plan_.owns_outputs) {
            require_writable(video_);
            make_folder(parts_folder(video_));
        }
        const VideoRecord current = record();
        stored_ = current.stored();
        if (!stored_.recipe_name.empty()) {
            PendingFile file(parts_folder(video_) / stored_.recipe_name);
            file.write(stored_.recipe_text);
            file.sync();
            file.commit();
        }
        for (std::size_t i = 0; i < scene_.settings.audio.size(); ++i) {
            keep_sound(scene_.settings.audio[i], kept_sound_path(video_, i));
        }
        if (plan_.owns_outputs) {
            sound_ = start_kept_soundtrack(scene_.settings, current, video_, counts.sound);
        }
    }

    [[nodiscard]] std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const override {
        return std::make_unique<SegmentSink>(*this, source, cores, video_, layout_, stored_.text);
    }

    void finish(ProgressCounts& counts) override {
        if (is_finished_) {
            remove_parts(video_);
            return;
        }
        for (const auto& [index, original] : originals_) {
            if (output_.range.holds(layout_.frames_of(index).first)) {
                SegmentWriter file(segment_path(video_, index), segment_text(index, stored_.text), {});
                file.write_copy_of(original);
                file.finish();
            }
        }
        if (plan_.owns_outputs) {
            join_segments(video_, plan_.options.kinds, counts, std::move(sound_));
        }
    }

    /// Cleans up after a failed run. Finished segments stay on disk, so that --resume can use them.
    void abandon() override {
        sound_.reset();
        if (plan_.owns_outputs && find_segments(video_).empty()) {
            std::ranges::for_each(side_files(video_), remove_output);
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
        if (!plan_.repetition_frames || output_.encoding.format.timing == Timing::variable) {
            return repeats;
        }
        // This maps a segment's content to the first segment that has it. The key is the segment's start
        // within the repetition, its length, and what the layers show.
        std::map<std::tuple<std::int64_t, std::int64_t, std::string>, std::int64_t> firsts;
        const Fraction& fps = scene_.settings.fps;
        // The shutter of a second field may still be open half a frame after the frame's end.
        const Fraction overhang =
            output_.encoding.format.interlace != Interlace::progressive ? Fraction(1, 2) / fps : 0;
        for (std::int64_t index = 0; index < layout_.count(); ++index) {
            const FrameRange frames = layout_.frames_of(index);
            const Fraction start = output_.selection.offset(frames.first);
            if (const auto key = repetition_key(scene_, start, start + frames.count() / fps + overhang)) {
                if (const auto [first, is_new] = firsts.try_emplace(
                        {frames.first % *plan_.repetition_frames, frames.count(), *key}, index);
                    !is_new) {
                    repeats[index] = first->second;
                }
            }
        }
        return repeats;
    }

    [[nodiscard]] VideoRecord record() const {
        return {scene_.recipe(), output_.encoding, output_.selection.text(),
                layout_,         current_revision, output_.corrections.oldest_equal_revision()};
    }

    [[nodiscard]] bool keeps_video() const {
        const VideoRecord current = record();
        VideoMetadata stored;
        const auto difference = if_readable(video_, [&] {
            stored = read_video_metadata(video_);
            return current.difference_from(stored, plan_.options.kinds, video_);
        });
        // If a folder of parts exists, a video with another recipe is just the older file that those parts
        // were about to replace, so it is no error.
        std::error_code error;
        const bool is_replaced = std::filesystem::exists(parts_folder(video_), error);
        return difference && (is_replaced ? difference->empty() : is_current(video_, *difference)) &&
               is_correct(video_, stored.revision) && is_whole_video(video_, layout_.frame_count);
    }

    Path video_ = output_.path(seed());
    SegmentLayout layout_ = plan_.segments;
    /// Maps the index of each segment that repeats an earlier one to the index of the first with the same
    /// frames.
    std::map<std::int64_t, std::int64_t> originals_ = find_repeats();
    bool is_finished_ = false;
    /// The indices of the segments that need not be made again.
    std::set<std::int64_t> kept_;
    /// The video's record in the form that each segment stores. `begin` sets it.
    VideoRecord::Stored stored_;
    /// The encoder of the video's sound, which `begin` starts. It is null for a shard or a silent video.
    std::shared_ptr<SoundEncoder> sound_;
};

} // namespace

std::unique_ptr<Destination> make_segmented_video(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<SegmentedVideo>(plan, output, seed);
}

} // namespace seedreel
