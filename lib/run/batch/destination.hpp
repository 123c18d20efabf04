#pragma once

#include "core/system/file_guards.hpp"
#include "io/encoder.hpp"
#include "run/batch/plan.hpp"
#include "run/workers/frame_source.hpp"
#include "run/workers/progress_counts.hpp"
#include "run/workers/sink.hpp"

#include <mutex>

namespace seedreel {

/// An output that --update or --resume could not keep whole.
struct Redone {
    Path path;
    /// Why the output was redone: how its old recipe differed, or what a correction fixes. It is empty for an
    /// output that was only missing, damaged or unfinished.
    std::string cause;
    bool is_correction = false;
    /// Whether none of the files to be made existed before.
    bool is_new = false;
};

/// A Destination is where one output's frames go for one seed. It knows the files, finds what earlier runs
/// left in them, and makes the sinks that fill them. There is one subclass for each Storage. A run calls
/// `lock`, then `scan` if it resumes, then `begin`, then `make_sink` for each task, and finally `finish` or
/// `abandon`.
class Destination {
public:
    /// Creates the subclass that suits the output's Storage. The plan must outlive the destination.
    static std::unique_ptr<Destination> of(const Plan& plan, const Output& output, std::int64_t seed);

    Destination(const Plan& plan, const Output& output, std::int64_t seed)
        : plan_(plan), output_(output), scene_(plan.variant.scene.with_seed(seed)) {}
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    virtual ~Destination() = default;

    [[nodiscard]] const Output& output() const { return output_; }
    /// Returns how many files this run leaves at this destination.
    [[nodiscard]] virtual std::int64_t file_count() const { return 1; }
    [[nodiscard]] virtual Path file(std::int64_t /*index*/) const { return output_.path(seed()); }
    /// Returns how many of the destination's files a manifest lists.
    [[nodiscard]] virtual std::int64_t listed_count() const { return file_count(); }
    /// Returns the fields of a file's manifest entry, apart from its path, seed and row.
    [[nodiscard]] virtual Value::Table manifest_fields(std::int64_t index) const;

    /// Locks the output for writing, if it is a file. Throws a MachineError if another run is writing it.
    [[nodiscard]] virtual std::optional<OutputLock> lock() const;
    /// Reads what earlier runs left in `range`, to find the frames that need not be made again. A damaged
    /// file is made again. A file from another recipe causes an InputError that names the differing keys,
    /// unless the run has `--update`.
    virtual void scan(FrameRange /*range*/, int /*threads*/) {}
    /// Returns whether the frame at `position` must be rendered, because it is neither kept nor copied.
    [[nodiscard]] virtual bool wants(std::int64_t /*position*/) const { return true; }

    /// Returns whether the frame at `position` is made by copying an earlier frame's packets, so that it need
    /// not be rendered.
    [[nodiscard]] virtual bool copies(std::int64_t /*position*/) const { return false; }

    /// Returns why this output must be made wholly or partly again, or nothing if all of it is kept. Call
    /// `scan` first.
    [[nodiscard]] std::optional<Redone> redone() const;

    virtual void begin(ProgressCounts& /*counts*/) {}
    /// Creates a sink that encodes and stores this destination's frames. `source` renders any frames that the
    /// encoder must preview, and `cores` is how many cores the encoder may use.
    [[nodiscard]] virtual std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const = 0;
    /// Returns whether frames may be written in any order, so that several sinks can divide them.
    [[nodiscard]] virtual bool takes_any_order() const { return false; }
    virtual void finish(ProgressCounts& /*counts*/) {}
    virtual void abandon() {}

    /// Creates the output's encoder, which passes its packets to `deliver`. Any frames that it must preview
    /// are rendered with `source`, so it is ready for its first frame.
    [[nodiscard]] std::unique_ptr<Encoder> make_encoder(FrameSource& source, int cores,
                                                        PacketCallback deliver) const;

protected:
    [[nodiscard]] std::int64_t seed() const { return scene_.settings.seed; }
    /// Returns the OutputLock group, a non-zero hash of the recipe and the pass. Runs in the same group may
    /// write an output at the same time.
    [[nodiscard]] std::uint64_t recipe_group(const std::optional<Fraction>& at = std::nullopt) const;
    /// Returns whether the existing file at `path` matches this run's recipe, which it does if `difference`
    /// is empty. If it does not match, this throws an InputError, unless the run has `--update`.
    [[nodiscard]] bool is_current(const Path& path, const std::string& difference) const;
    /// Returns whether a file that was made at `revision` has every correction that changes this output.
    [[nodiscard]] bool is_correct(const Path& path, int revision, bool has_sound = true) const;

    /// Returns the result of `read()`, or nothing if the file at `path` is missing or damaged.
    template <class Read>
    static auto if_readable(const Path& path, Read read) -> std::optional<decltype(read())> {
        try {
            std::error_code error;
            return std::filesystem::is_regular_file(path, error) ? std::optional(read()) : std::nullopt;
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    const Plan& plan_;
    const Output& output_;
    const Scene scene_;

private:
    void note_outdated(const Redone& file) const;

    /// The outdated file whose path sorts first, with the reason. `mutex_` guards it, because several threads
    /// may scan at once.
    mutable std::optional<Redone> outdated_;
    mutable std::mutex mutex_;
};

std::unique_ptr<Destination> make_frame_files(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_segmented_video(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_single_file(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_standard_output(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_sound_file(const Plan& plan, const Output& output, std::int64_t seed);

} // namespace seedreel
