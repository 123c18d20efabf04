#include "check/verify/verify.hpp"

#include "check/verify/color_shift.hpp"
#include "check/verify/frame_faults.hpp"
#include "check/verify/frame_order.hpp"
#include "check/verify/picture/judge.hpp"
#include "check/verify/sound/track_judge.hpp"
#include "core/params/units.hpp"
#include "io/decode/packet_scan.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {

namespace {

/// Returns the allowed rate that is nearest to the one that a file has, or nothing if that is the source's.
/// If the file's rate is not known, it is taken to be the first that is allowed.
std::optional<Fraction> intended_rate(std::span<const AllowedRate> rates, std::optional<double> found,
                                      const Fraction& source) {
    const auto rate_of = [&source](const AllowedRate& rate) {
        return rate.is_multiple ? rate.value * source : rate.value;
    };
    const auto nearest = std::ranges::min_element(rates, {}, [&](const AllowedRate& rate) {
        const double ratio = found ? rate_of(rate).real() / *found : 1;
        return std::pair{std::max(ratio, 1 / ratio), found && !rate.is_multiple};
    });
    return rates.empty() || (nearest->is_multiple && nearest->value == 1) ? std::nullopt
                                                                          : std::optional(rate_of(*nearest));
}

class Verifier {
public:
    Verifier(const Rung& rung, const VerifyOptions& options)
        : rung_(rung), options_(options), intent_(options.intent), input_(options.input),
          log_(intent_, input_ != nullptr ? std::span(input_->faults) : std::span<const Fault>()),
          colors_(input_ != nullptr && input_->is_hdr) {}

    /// Returns the listener for the sound within the video itself.
    SoundListener listener() { return std::bind_front(&TrackJudge::add_samples, &own_sound_); }

    void add(const VideoFrame& frame, const std::vector<VideoReader::Damage>& damage) {
        start_ = start_ ? start_ : frame.time;
        const Place place{verdict_.frames++,
                          frame.time ? std::optional(*frame.time - *start_) : std::nullopt};
        // A decoder may lose the timestamps of the last frames.
        latest_ = {place.position, place.time ? place.time : latest_.time};
        add_damage(damage, place);
        if (frame.picture && rung_.video.is_rung()) {
            check_size_is_kept(frame.picture->size(), place);
        }
        const auto stamp = frame.picture ? reader_.read(*frame.picture) : std::nullopt;
        if (stamp && !verdict_.source) {
            begin(input_ != nullptr ? *input_->source : stamp->code.source, frame);
        }
        const bool is_from_source = stamp && stamp->code.source == verdict_.source;
        const bool is_notable =
            is_from_source ? add_source_frame(frame, *stamp, place)
                           : add_unmatched(stamp ? FaultKind::foreign : FaultKind::unreadable, place);
        verdict_.frame_sources.add(is_from_source ? std::optional(stamp->code.number) : std::nullopt);
        constexpr std::size_t most_pictures = 12;
        if (options_.keeps_pictures && frame.picture && (is_notable || place.position == 0) &&
            verdict_.pictures.size() < most_pictures) {
            verdict_.pictures[place.position] = frame.picture->to_image(960);
        }
    }

    Verdict finish(const std::vector<VideoReader::Damage>& damage) {
        add_damage(damage, latest_);
        add_manifest_faults();
        if (verdict_.source || !damage.empty()) {
            end_unmatched_run();
        }
        if (verdict_.source) {
            timestamps_->finish();
            fields_.finish(log_);
            order_->finish(latest_, unread_);
            verdict_.dropped_frames = order_->dropped();
            verdict_.spanned_frames = order_->spanned();
            verdict_.repeated_frames = order_->repeated();
            for (auto& [kind, span] : spans_) {
                span.end(verdict_.frames_read, log_);
            }
            finish_timing();
        } else {
            verdict_.skipped = frame_tests_skipped("no stamp could be read");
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
        verdict_.color_system = color_system_of(*frame.picture);
        intent_.rate =
            intended_rate(options_.rates,
                          options_.rates.size() > 1 ? frame_rate_of(rung_.video) : std::nullopt, source.rate);
        if (const auto fault = rung_.size_fault(frame)) {
            log_.add({FaultKind::manifest, {}, std::nullopt, *fault});
        }
        if (options_.keeps_thumbnails) {
            verdict_.thumbnails.emplace(source.size);
        }
        std::vector<bool> absent(input_ != nullptr ? static_cast<std::size_t>(source.frame_count) : 0, true);
        if (input_ != nullptr) {
            pictures_.emplace(
                PictureReference{*input_->thumbnails, input_->color_system, input_->is_interlaced},
                intent_.ignored);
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
        std::vector<PictureFault> faults =
            mixing_faults(frame, stamp, input_ != nullptr && input_->is_interlaced);
        const bool is_mixed =
            stamp.is_combed || std::ranges::count(faults, FaultKind::blended, &PictureFault::kind) > 0;
        std::ranges::copy(geometry_faults(frame, stamp), std::back_inserter(faults));
        const auto shift = colors_.fault_in(frame, stamp);
        if (shift) {
            faults.push_back(*shift);
        }
        if (verdict_.thumbnails) {
            verdict_.thumbnails->put(stamp.code.number, Thumbnail(*frame.picture, stamp));
        }
        // A frame that mixes two moments has no one picture to be compared with.
        if (const auto spoiled = pictures_ && !is_mixed
                                     ? pictures_->fault_in(*frame.picture, stamp, shift.has_value())
                                     : std::nullopt;
            spoiled && !intent_.allows(spoiled->kind)) {
            merge_picture_fault(*spoiled, faults);
        }
        return faults;
    }

    /// Adds the fault that the comparison with the source found. It replaces the faults that the stamp showed
    /// for the same damage, so that the damage is reported once.
    static void merge_picture_fault(const PictureFault& spoiled, std::vector<PictureFault>& faults) {
        // A blur or bands all over the picture also change the stamp's colours.
        if (spoiled.kind == FaultKind::picture && spoiled.area.empty()) {
            std::erase_if(faults, [](const PictureFault& fault) {
                return fault.kind == FaultKind::color && fault.variant.empty();
            });
        }
        // Hidden corner marks mean a crop if black bars hide them. Otherwise they are part of the damage.
        const auto covered = std::ranges::find(faults, covered_corners, &PictureFault::variant);
        if (covered == faults.end()) {
            faults.push_back(spoiled);
        } else if (spoiled.variant != black_bars) {
            *covered = spoiled;
        }
    }

    /// Checks a frame that has the source's stamp. Returns whether something begins to go wrong at this
    /// frame.
    bool add_source_frame(const VideoFrame& frame, const FoundStamp& stamp, Place place) {
        end_unmatched_run();
        verdict_.is_interlaced = verdict_.is_interlaced || frame.interlace != Interlace::progressive;
        const std::int64_t number = counted_on(stamp.code, place);
        const std::int64_t unread = std::exchange(unread_, 0);
        const bool is_next = order_->add(number, place, unread);
        fields_.add(frame, stamp, place, log_);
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
    bool add_unmatched(FaultKind kind, Place place) {
        if (unmatched_ && unmatched_->kind != kind) {
            end_unmatched_run();
        }
        unmatched_ = unmatched_.value_or(UnmatchedRun{kind, place});
        unread_ += kind == FaultKind::unreadable ? 1 : 0;
        return unmatched_->count++ == 0;
    }

    void end_unmatched_run() {
        if (const auto run = std::exchange(unmatched_, std::nullopt)) {
            log_.add({run->kind, run->place, std::nullopt,
                      fmt::format("{} {}", counted(run->count, "frame"),
                                  run->kind == FaultKind::foreign ? "with the stamp of another source"
                                                                  : "with an unreadable stamp")});
        }
    }

    void add_damage(const std::vector<VideoReader::Damage>& damage, Place place) {
        for (; damage_logged_ < damage.size(); ++damage_logged_) {
            const VideoReader::Damage& each = damage[damage_logged_];
            log_.add({each.is_cut ? FaultKind::cut : FaultKind::damaged,
                      each.position ? std::optional(place) : std::nullopt, std::nullopt, each.message});
        }
    }

    /// Logs a change of size within a rung. A plain file may change its size, as a recording of a call does.
    void check_size_is_kept(Size size, Place place) {
        if (const auto before = std::exchange(last_size_, size); before && *before != size) {
            log_.add(
                {FaultKind::manifest, place, std::nullopt,
                 fmt::format("the picture size changes from {} to {}; a segment may be from another rung",
                             size_text(*before), size_text(size))});
        }
    }

    void add_manifest_faults() {
        for (const std::string& message : rung_.manifest_faults) {
            log_.add({FaultKind::manifest, {}, std::nullopt, message});
        }
        if (!rung_.missing_end_message.empty() && !intent_.is_live()) {
            log_.add({FaultKind::manifest, {}, std::nullopt, rung_.missing_end_message});
        }
    }

    /// Logs the faults of one sound track. `name` is empty unless the track must be told from others.
    void judge_sound(TrackJudge& track, const std::string& name) {
        const bool knows_source = input_ != nullptr && input_->sound.channel_count() > 0;
        SoundVerdict found =
            track.finish({intent_, timestamps_->marks(), *start_, latest_,
                          intent_.rate.value_or(verdict_.source->rate).real(), verdict_.source->has_tones,
                          knows_source ? &input_->sound : nullptr, knows_source ? input_->sound_overrun : 0});
        for (Fault& fault : found.faults) {
            fault.message += name.empty() ? "" : fmt::format(" (rendition {})", in_quotes(name));
            log_.add(std::move(fault));
        }
        if (found.offset && std::abs(*found.offset) >= std::abs(verdict_.sound_offset.value_or(0))) {
            verdict_.sound_offset = found.offset;
        }
        verdict_.skipped["sound"] = found.why_no_offset;
        verdict_.sound = track.scan();
        verdict_.sound_overrun = found.overrun;
    }

    void finish_timing() {
        verdict_.skipped["sound"] = "there is no sound";
        if (!own_sound_.has_samples() && rung_.sounds.empty() && intent_.requires_sound) {
            log_.add({FaultKind::sound_missing, {}, std::nullopt, verdict_.skipped["sound"]});
        }
        if (!start_) {
            verdict_.skipped["timestamps"] = "there are no timestamps";
            verdict_.skipped["sound"] =
                own_sound_.has_samples() ? "there are no timestamps" : "there is no sound";
            return;
        }
        verdict_.drift = timestamps_->worst_drift();
        verdict_.longest_freeze = timestamps_->longest_freeze();
        if (own_sound_.has_samples()) {
            judge_sound(own_sound_, "");
        }
        for (const auto& [name, parts] : rung_.sounds) {
            TrackJudge track;
            const bool is_whole =
                decode_sound_parts(parts, std::bind_front(&TrackJudge::add_samples, &track));
            if ((!is_whole || !track.has_samples()) && rung_.video.missing.empty()) {
                log_.add({FaultKind::damaged,
                          {},
                          std::nullopt,
                          fmt::format("some or all of the sound rendition {} cannot be decoded",
                                      in_quotes(name))});
            }
            if (track.has_samples()) {
                judge_sound(track, rung_.sounds.size() > 1 || own_sound_.has_samples() ? name : "");
            }
        }
        if (verdict_.sound_offset) {
            verdict_.skipped.erase("sound");
        }
        if (!rung_.video.missing.empty() && (own_sound_.has_samples() || !rung_.sounds.empty())) {
            verdict_.skipped["sound"] = "part of the stream is missing";
        }
    }

    /// A run of consecutive frames whose stamps are unreadable or come from another source.
    struct UnmatchedRun {
        FaultKind kind;
        Place place;
        std::size_t count = 0;
    };

    const Rung& rung_;
    const VerifyOptions& options_;
    Intent intent_;
    const Verdict* input_;
    FaultLog log_;
    Verdict verdict_;
    StampReader reader_;
    ColorJudge colors_;
    std::optional<PictureJudge> pictures_;
    FieldOrder fields_;
    TrackJudge own_sound_;
    /// The number and place of the last frame that had the source's stamp. The number keeps counting up
    /// across repetitions of a loop.
    std::optional<std::pair<std::int64_t, Place>> last_source_frame_;
    std::optional<FrameOrder> order_;
    std::optional<Timestamps> timestamps_;
    std::map<FaultKind, FaultSpan> spans_;
    std::optional<UnmatchedRun> unmatched_;
    /// The timestamp of the first frame.
    std::optional<double> start_;
    Place latest_;
    std::optional<Size> last_size_;
    /// The number of frames with an unreadable stamp since the last frame that had the source's stamp.
    std::int64_t unread_ = 0;
    bool was_next_ = true;
    std::size_t damage_logged_ = 0;
};

} // namespace

Verdict verify_video(const Rung& rung, const VerifyOptions& options) {
    Verifier verifier(rung, options);
    VideoReaderOptions reading = options.reading;
    reading.listener = verifier.listener();
    const auto reader = open_video_reader(rung.video, reading);
    while (const auto frame = reader->next()) {
        verifier.add(*frame, reader->damage());
    }
    Verdict verdict = verifier.finish(reader->damage());
    verdict.video_tracks = reader->video_tracks();
    return verdict;
}

} // namespace seedreel
