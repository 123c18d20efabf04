#include "check/verify/verify.hpp"

#include "check/verify/color_shift.hpp"
#include "check/verify/faults.hpp"
#include "check/verify/frame_order.hpp"
#include "check/verify/sound_sync.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {

Path PipelineInputs::file_for(const Path& output) const {
    if (!is_folder_) {
        return path_;
    }
    const Path output_path = output.has_filename() ? output : output.parent_path();
    for (const Path& name : {output_path.stem(), resolved(output_path).parent_path().filename()}) {
        Words found;
        std::error_code error;
        for (const auto& entry : std::filesystem::directory_iterator(path_, error)) {
            if (entry.path().stem() == name && entry.is_regular_file(error) &&
                extension_of(entry.path()) != "wav") {
                found.push_back(entry.path());
            }
        }
        std::ranges::sort(found);
        if (std::ranges::count(found, (path_ / output_path.filename()).string()) > 0) {
            return path_ / output_path.filename();
        }
        if (found.size() > 1) {
            throw InputError(output.string(),
                             fmt::format("its source could be {}; keep one of them there", one_of(found)));
        }
        if (!found.empty()) {
            return found.front();
        }
    }
    throw InputError(output.string(),
                     fmt::format("the folder {} has no source named {}", in_quotes(path_.string()),
                                 in_quotes(output_path.stem().string())));
}

const Verdict& PipelineInputs::verdict_for(const Path& output) {
    if (const Path file = file_for(output); std::exchange(read_, file) != file) {
        VerifyOptions options;
        options.reading.threads = threads_;
        options.keeps_fingerprints = true;
        verdict_ = verify_video({file}, options);
        if (!verdict_.source) {
            throw InputError(file.string(), no_stamp_text);
        }
    }
    return verdict_;
}

namespace {

class Verifier {
public:
    explicit Verifier(const VerifyOptions& options)
        : options_(options), intent_(options.intent), input_(options.input),
          log_(intent_.allowed, input_ != nullptr ? std::span(input_->faults) : std::span<const Fault>()),
          colors_(input_ != nullptr && input_->is_hdr) {}

    void add_samples(std::span<const double> samples, double time, SoundFormat format) {
        tones_.add_samples(samples, time, format);
        verdict_.sound.add_samples(samples, time, format);
    }

    void add(const VideoFrame& frame, const std::vector<VideoReader::Damage>& damage) {
        start_ = start_ ? start_ : frame.time;
        const Place place{verdict_.frames++,
                          frame.time ? std::optional(*frame.time - *start_) : std::nullopt};
        // A decoder may lose the timestamps of the last frames.
        latest_ = {place.position, place.time ? place.time : latest_.time};
        add_damage(damage, place);
        const auto stamp = frame.picture ? reader_.read(*frame.picture) : std::nullopt;
        if (stamp && !verdict_.source) {
            begin(input_ != nullptr ? *input_->source : stamp->code.source, frame);
        }
        const bool is_from_source = stamp && stamp->code.source == verdict_.source;
        const bool is_notable = is_from_source
                                    ? add_source_frame(frame, *stamp, place)
                                    : add_stranger(stamp ? FaultKind::foreign : FaultKind::unreadable, place);
        verdict_.frame_sources.add(is_from_source ? std::optional(stamp->code.number) : std::nullopt);
        constexpr std::size_t most_pictures = 12;
        if (options_.keeps_pictures && frame.picture && (is_notable || place.position == 0) &&
            verdict_.pictures.size() < most_pictures) {
            verdict_.pictures[place.position] = frame.picture->to_image(960);
        }
    }

    Verdict finish(const std::vector<VideoReader::Damage>& damage) {
        add_damage(damage, latest_);
        if (verdict_.source || !damage.empty()) {
            end_strangers();
        }
        if (verdict_.source) {
            timestamps_->finish();
            order_->finish(latest_, unread_);
            verdict_.dropped_frames = order_->dropped();
            verdict_.spanned_frames = order_->spanned();
            verdict_.repeated_frames = order_->repeated();
            for (auto& [kind, span] : spans_) {
                span.end(verdict_.frames_read, log_);
            }
            finish_timing();
        } else {
            for (const char* test : {"frames", "timestamps", "sound", "color", "geometry"}) {
                verdict_.skipped[test] = "no stamp could be read";
            }
        }
        verdict_.faults = log_.sorted();
        verdict_.fault_count = log_.count();
        return std::move(verdict_);
    }

private:
    void begin(const StampSource& source, const VideoFrame& frame) {
        verdict_.source = source;
        verdict_.size = frame.picture->size();
        verdict_.is_hdr = frame.picture->tags().is_hdr();
        std::vector<bool> absent(input_ != nullptr ? static_cast<std::size_t>(source.frame_count) : 0, true);
        if (input_ != nullptr) {
            input_->frame_sources.for_each([&absent](std::optional<std::int64_t> number) {
                if (number) {
                    absent[static_cast<std::size_t>(*number)] = false;
                }
            });
        }
        order_.emplace(source, intent_, std::move(absent), log_);
        timestamps_.emplace(source, intent_, log_);
    }

    /// Returns a stamp's frame number. If the source loops, the number keeps counting up across repetitions,
    /// and the repetition is the one that best fits the frame's time.
    std::int64_t counted_on(const StampCode& code, Place place) {
        if (!intent_.loops) {
            return code.number;
        }
        const auto& [last_number, last_place] = last_source_frame_.value_or(std::pair{code.number, place});
        const auto count = static_cast<double>(code.source.frame_count);
        // A wild timestamp must not count as thousands of repetitions.
        const double step =
            place.time && last_place.time
                ? std::clamp(code.source.rate.times(*place.time - *last_place.time), 0.0, 4 * count)
                : 1;
        const double repetitions = (static_cast<double>(last_number - code.number) + step) / count;
        const std::int64_t number =
            code.number +
            code.source.frame_count * std::max<std::int64_t>(floor_to_long(repetitions + 0.5), 0);
        last_source_frame_ = {number, place};
        return number;
    }

    std::vector<PictureFault> picture_faults(const VideoFrame& frame, const FoundStamp& stamp) {
        std::vector<PictureFault> faults = geometry_faults(frame, stamp);
        std::ranges::copy(mixing_faults(frame, stamp, input_ != nullptr && input_->is_interlaced),
                          std::back_inserter(faults));
        if (const auto shift = colors_.fault_in(frame, stamp)) {
            faults.push_back(*shift);
        }
        constexpr std::int64_t most_fingerprints = 20'000;
        const std::int64_t number = stamp.code.number;
        if (options_.keeps_fingerprints &&
            number % (stamp.code.source.frame_count / most_fingerprints + 1) == 0) {
            verdict_.fingerprints.try_emplace(number, *frame.picture, stamp);
        }
        if (input_ != nullptr && input_->fingerprints.contains(number)) {
            if (const auto foreign =
                    Fingerprint(*frame.picture, stamp).fault_against(input_->fingerprints.at(number))) {
                faults.push_back(*foreign);
            }
        }
        return faults;
    }

    /// Checks a frame that has the source's stamp. Returns whether something begins to go wrong at this
    /// frame.
    bool add_source_frame(const VideoFrame& frame, const FoundStamp& stamp, Place place) {
        end_strangers();
        verdict_.is_interlaced = verdict_.is_interlaced || frame.interlace != Interlace::progressive;
        const std::int64_t number = counted_on(stamp.code, place);
        const std::int64_t unread = std::exchange(unread_, 0);
        const bool is_next = order_->add(number, place, unread);
        const Fraction& rate = stamp.code.source.rate;
        const double due = place.time.value_or((place.position / intent_.rate.value_or(rate)).real());
        const double lateness =
            place.time
                ? timestamps_->add({number, place, frame.tick, is_next, order_->absent_beside(number, -1)})
                : due - (number / rate).real();
        verdict_.lateness.add(due, 1000 * lateness);

        bool is_notable = std::exchange(was_next_, is_next) && !is_next && !intent_.rate;
        const std::vector<PictureFault> faults = picture_faults(frame, stamp);
        for (auto& [kind, span] : spans_) {
            if (std::ranges::count(faults, kind, &PictureFault::kind) == 0) {
                span.end(0, log_);
            }
        }
        for (const PictureFault& fault : faults) {
            is_notable = spans_[fault.kind].add(fault, number, place) || is_notable;
        }
        ++verdict_.frames_read;
        return is_notable;
    }

    /// Counts a frame whose stamp is unreadable or from another source. Returns whether it begins a run of
    /// such frames.
    bool add_stranger(FaultKind kind, Place place) {
        if (strangers_ && strangers_->kind != kind) {
            end_strangers();
        }
        strangers_ = strangers_.value_or(Strangers{kind, place});
        unread_ += kind == FaultKind::unreadable ? 1 : 0;
        return strangers_->count++ == 0;
    }

    void end_strangers() {
        if (const auto run = std::exchange(strangers_, std::nullopt)) {
            log_.add({run->kind, run->place, std::nullopt,
                      fmt::format("{} {}", counted(run->count, "frame"),
                                  run->kind == FaultKind::foreign ? "with the stamp of another source"
                                                                  : "unreadable")});
        }
    }

    void add_damage(const std::vector<VideoReader::Damage>& damage, Place place) {
        for (; damage_logged_ < damage.size(); ++damage_logged_) {
            log_.add({damage[damage_logged_].is_cut ? FaultKind::cut : FaultKind::damaged, place,
                      std::nullopt, damage[damage_logged_].message});
        }
    }

    void check_sound_length() {
        const double frame_length = 1 / intent_.rate.value_or(verdict_.source->rate).real();
        verdict_.sound_overrun = verdict_.sound.end() - *start_ - latest_.time.value_or(0) - frame_length;
        const double excess = verdict_.sound_overrun - (input_ != nullptr ? input_->sound_overrun : 0);
        // A sound that lags also ends late, which is not reported as a second fault.
        const double unexplained = verdict_.sound_overrun - verdict_.sound_offset.value_or(0);
        // Encoders pad a sound, and recorders stop their tracks one after the other.
        if (const double most = 0.5 + frame_length;
            std::min({std::abs(verdict_.sound_overrun), std::abs(excess), std::abs(unexplained)}) > most) {
            log_.add({FaultKind::sound_length, latest_, std::nullopt,
                      fmt::format("the sound ends {:.2f} s {} the picture", std::abs(verdict_.sound_overrun),
                                  verdict_.sound_overrun > 0 ? "after" : "before"),
                      1000 * verdict_.sound_overrun});
        }
    }

    void finish_timing() {
        std::string& no_sound = verdict_.skipped["sound"];
        if (!start_) {
            no_sound = verdict_.skipped["timestamps"] = "there are no timestamps";
        } else {
            verdict_.drift = timestamps_->worst_drift();
            verdict_.longest_freeze = timestamps_->longest_freeze();
        }
        if (!tones_.has_samples() || !verdict_.source->has_tones) {
            no_sound = tones_.has_samples() ? "the source had a sound of its own, and no tones"
                                            : "there is no sound";
        }
        if (!tones_.has_samples() && intent_.requires_sound) {
            log_.add({FaultKind::sound_missing, {}, std::nullopt, no_sound});
        }
        if (no_sound.empty()) {
            std::vector<FoundTone> tones = tones_.finish();
            std::ranges::for_each(tones, [this](FoundTone& tone) { tone.time -= *start_; });
            verdict_.sound_offset = check_sound(
                timestamps_->marks(), std::move(tones),
                {verdict_.sound.first_sound().value_or(HUGE_VAL) - *start_, latest_.time.value_or(0)},
                intent_, log_);
            no_sound = "no whole tone was heard";
        }
        if (tones_.has_samples() && start_) {
            check_sound_length();
            verdict_.sound.check_channels(input_ != nullptr ? &input_->sound : nullptr,
                                          verdict_.source->has_tones, log_);
        }
        if (verdict_.sound_offset) {
            verdict_.skipped.erase("sound");
        }
    }

    /// A run of consecutive frames whose stamps are unreadable or come from another source.
    struct Strangers {
        FaultKind kind;
        Place place;
        std::size_t count = 0;
    };

    const VerifyOptions& options_;
    const Intent& intent_;
    const Verdict* input_;
    FaultLog log_;
    Verdict verdict_;
    StampReader reader_;
    ColorJudge colors_;
    ToneFinder tones_;
    /// The number and place of the last frame that had the source's stamp. The number keeps counting up
    /// across repetitions of a loop.
    std::optional<std::pair<std::int64_t, Place>> last_source_frame_;
    std::optional<FrameOrder> order_;
    std::optional<Timestamps> timestamps_;
    std::map<FaultKind, FaultSpan> spans_;
    std::optional<Strangers> strangers_;
    /// The timestamp of the first frame.
    std::optional<double> start_;
    Place latest_;
    /// The number of frames with an unreadable stamp since the last frame that had the source's stamp.
    std::int64_t unread_ = 0;
    bool was_next_ = true;
    std::size_t damage_logged_ = 0;
};

} // namespace

Verdict verify_video(const VideoSource& place, const VerifyOptions& options) {
    Verifier verifier(options);
    VideoReaderOptions reading = options.reading;
    reading.listener = std::bind_front(&Verifier::add_samples, &verifier);
    const auto reader = open_video_reader(place, reading);
    while (const auto frame = reader->next()) {
        verifier.add(*frame, reader->damage());
    }
    Verdict verdict = verifier.finish(reader->damage());
    verdict.video_tracks = reader->video_tracks();
    return verdict;
}

} // namespace seedreel
