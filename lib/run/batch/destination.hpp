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
    /// How its recipe differed, or what a correction mends. It is empty for an output that was only missing,
    /// damaged or unfinished.
    std::string cause;
    bool is_correction = false;
    /// Whether none of the files to be made existed before.
    bool is_new = false;
};

/// Where one seed's frames of one output go: the files, what earlier runs left in them, and the sink that
/// fills them. There is one subclass for each Storage. A run calls `lock`, `scan` if it resumes, `begin`,
/// `make_sink` for each range that it draws, and then `finish` or `abandon`.
class Destination {
public:
    /// The plan must outlive it.
    static std::unique_ptr<Destination> of(const Plan& plan, const Output& output, std::int64_t seed);

    Destination(const Plan& plan, const Output& output, std::int64_t seed)
        : plan_(plan), output_(output), scene_(plan.variant.scene.with_seed(seed)) {}
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    virtual ~Destination() = default;

    [[nodiscard]] const Output& output() const { return output_; }
    /// The files that this run leaves.
    [[nodiscard]] virtual std::int64_t file_count() const { return 1; }
    [[nodiscard]] virtual Path file(std::int64_t /*index*/) const { return output_.path(seed()); }
    /// How many of them a manifest lists, and what it says of one besides its path and seed.
    [[nodiscard]] virtual std::int64_t listed_count() const { return file_count(); }
    [[nodiscard]] virtual Value::Table manifest_fields(std::int64_t index) const;

    /// Throws a MachineError if another run is writing it.
    [[nodiscard]] virtual std::optional<OutputLock> lock() const;
    /// Reads what earlier runs left in `range`, to find what need not be made again. A file that is damaged
    /// is made again; one that belongs to another recipe is an InputError that names the keys, unless the run
    /// updates.
    virtual void scan(FrameRange /*range*/, int /*threads*/) {}
    [[nodiscard]] virtual bool wants(std::int64_t /*position*/) const { return true; }

    /// Whether it makes that frame by copying an earlier one's packets, and so does not want it.
    [[nodiscard]] virtual bool copies(std::int64_t /*position*/) const { return false; }

    /// After `scan`; nothing if all is kept.
    [[nodiscard]] std::optional<Redone> redone() const;

    virtual void begin(ProgressCounts& /*counts*/) {}
    /// `source` draws any frames that the encoder must preview, and `cores` is the encoder's part of the
    /// machine.
    [[nodiscard]] virtual std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const = 0;
    /// Whether several sinks may divide the frames among them.
    [[nodiscard]] virtual bool takes_any_order() const { return false; }
    virtual void finish(ProgressCounts& /*counts*/) {}
    virtual void abandon() {}

    /// The output's encoder, ready for its first frame.
    [[nodiscard]] std::unique_ptr<Encoder> make_encoder(FrameSource& source, int cores,
                                                        PacketCallback deliver) const;

protected:
    [[nodiscard]] std::int64_t seed() const { return scene_.settings.seed; }
    /// For OutputLock: runs of one recipe and pass may write an output together.
    [[nodiscard]] std::uint64_t recipe_group(const std::optional<Fraction>& at = std::nullopt) const;
    /// Whether `difference` is empty. If it is not, and the run does not update, this throws `scan`'s
    /// InputError.
    [[nodiscard]] bool is_current(const Path& path, const std::string& difference) const;
    /// Whether a file that was made at `revision` has every correction that changes this output.
    [[nodiscard]] bool is_correct(const Path& path, int revision, bool has_sound = true) const;

    /// What `read` gives, or nothing if the file is missing or damaged.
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

    /// The first file that was found outdated. Several threads may survey.
    mutable std::optional<Redone> outdated_;
    mutable std::mutex mutex_;
};

std::unique_ptr<Destination> make_frame_files(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_segmented_video(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_single_file(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_standard_output(const Plan& plan, const Output& output, std::int64_t seed);
std::unique_ptr<Destination> make_sound_file(const Plan& plan, const Output& output, std::int64_t seed);

} // namespace seedreel
