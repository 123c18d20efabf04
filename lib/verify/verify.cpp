#include "verify/verify.hpp"

#include "verify/frame_order.hpp"
#include "verify/picture_faults.hpp"
#include "verify/sound_sync.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Gathers the frames in a row that have one kind of PictureFault.
class FaultSpan {
public:
    /// Returns whether the span has just become long or plain enough to report.
    bool add(const PictureFault& fault, std::int64_t number, Place place) {
        const bool counted_before = counts();
        if (length_++ == 0) {
            place_ = place;
            frames_ = {number, number + 1};
        }
        // The first frames of a change may be coded worse than the rest.
        if (length_ <= least_length) {
            fault_ = fault;
        }
        is_certain_ = is_certain_ || fault.is_certain;
        frames_ = {std::min(frames_.first, number), std::max(frames_.end, number + 1)};
        return counts() && !counted_before;
    }

    /// `frames_read` is how many the file has shown.
    void end(std::int64_t frames_read, FaultLog& log) {
        if (counts() || (length_ > 0 && length_ == frames_read)) {
            log.add({fault_.kind, place_, frames_,
                     fmt::format("{} {}", source_frames_are(frames_), fault_.state)});
        }
        length_ = 0;
        is_certain_ = false;
    }

private:
    static constexpr std::int64_t least_length = 5;

    [[nodiscard]] bool counts() const { return is_certain_ || length_ >= least_length; }

    PictureFault fault_{};
    Place place_;
    FrameRange frames_;
    std::int64_t length_ = 0;
    bool is_certain_ = false;
};

class Verifier {
public:
    Verifier(const Intent& intent, bool keeps_pictures)
        : intent_(intent), keeps_pictures_(keeps_pictures), log_(intent.allowed) {}

    void add(const FootageFrame& frame, const std::vector<Footage::Damage>& damage) {
        start_ = start_ ? start_ : frame.time;
        const Place place{verdict_.frames++,
                          frame.time ? std::optional(*frame.time - *start_) : std::nullopt};
        // A decoder may lose the timestamps of the last frames.
        latest_ = {place.position, place.time ? place.time : latest_.time};
        add_damage(damage, place);
        const auto stamp = frame.picture ? reader_.read(*frame.picture) : std::nullopt;
        if (stamp && !verdict_.source) {
            verdict_.source = stamp->code.source;
            verdict_.size = frame.picture->size();
            order_.emplace(stamp->code.source, intent_, log_);
            timestamps_.emplace(stamp->code.source, intent_);
        }
        const bool is_own = stamp && stamp->code.source == verdict_.source;
        const bool is_notable = is_own
                                    ? add_own(frame, *stamp, place)
                                    : add_stranger(stamp ? FaultKind::foreign : FaultKind::unreadable, place);
        constexpr std::size_t most_pictures = 12;
        if (keeps_pictures_ && frame.picture && (is_notable || place.position == 0) &&
            verdict_.pictures.size() < most_pictures) {
            verdict_.pictures[place.position] = frame.picture->to_image(960);
        }
    }

    Verdict finish(const Path& path, const std::vector<Footage::Damage>& damage, ToneFinder& tones) {
        add_damage(damage, latest_);
        if (!verdict_.source && damage.empty()) {
            throw InputError(path.string(), "no frame has a stamp that can be read; make the pipeline's "
                                            "input with `seedreel render --stamp`");
        }
        end_strangers();
        if (verdict_.source) {
            order_->finish(latest_, unread_);
            timestamps_->finish(log_);
            for (auto& [kind, span] : spans_) {
                span.end(verdict_.frames_read, log_);
            }
            finish_timing(tones);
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
    /// These two return whether something begins to go wrong at this frame.
    bool add_own(const FootageFrame& frame, const FoundStamp& stamp, Place place) {
        end_strangers();
        const std::int64_t number = stamp.code.number;
        const std::int64_t unread = std::exchange(unread_, 0);
        const bool is_next = order_->add(number, place, unread);
        const Fraction& rate = stamp.code.source.rate;
        const double due = place.time.value_or((place.position / intent_.rate.value_or(rate)).real());
        const double lateness =
            place.time ? timestamps_->add(number, place, frame.tick, is_next) : due - (number / rate).real();
        verdict_.lateness.add(due, 1000 * lateness);

        bool is_notable = std::exchange(was_next_, is_next) && !is_next && !intent_.rate;
        std::vector<PictureFault> faults = geometry_faults(frame, stamp);
        if (const auto shift = color_fault(*frame.picture, stamp)) {
            faults.push_back(*shift);
        }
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

    void add_damage(const std::vector<Footage::Damage>& damage, Place place) {
        for (; damage_logged_ < damage.size(); ++damage_logged_) {
            log_.add({damage[damage_logged_].is_cut ? FaultKind::cut : FaultKind::damaged, place,
                      std::nullopt, damage[damage_logged_].message});
        }
    }

    void finish_timing(ToneFinder& finder) {
        std::string& no_sound = verdict_.skipped["sound"];
        if (!start_) {
            no_sound = verdict_.skipped["timestamps"] = "there are no timestamps";
        } else {
            verdict_.drift = timestamps_->worst_drift();
        }
        if (!finder.has_heard() || !verdict_.source->has_tones) {
            no_sound =
                finder.has_heard() ? "the source had a sound of its own, and no tones" : "there is no sound";
        }
        if (!finder.has_heard() && intent_.requires_sound) {
            log_.add({FaultKind::sound_missing, {}, std::nullopt, no_sound});
        }
        if (no_sound.empty()) {
            std::vector<HeardTone> tones = finder.finish();
            std::ranges::for_each(tones, [this](HeardTone& tone) { tone.time -= *start_; });
            verdict_.sound_offset =
                check_sound(timestamps_->marks(), std::move(tones), latest_.time.value_or(0), intent_, log_);
            no_sound = "no whole tone was heard";
        }
        if (verdict_.sound_offset) {
            verdict_.skipped.erase("sound");
        }
    }

    /// Frames in a row that are not the source's, or cannot be told to be.
    struct Strangers {
        FaultKind kind;
        Place place;
        std::size_t count = 0;
    };

    const Intent& intent_;
    bool keeps_pictures_;
    FaultLog log_;
    Verdict verdict_;
    StampReader reader_;
    std::optional<FrameOrder> order_;
    std::optional<Timestamps> timestamps_;
    std::map<FaultKind, FaultSpan> spans_;
    std::optional<Strangers> strangers_;
    /// The timestamp of the first frame.
    std::optional<double> start_;
    Place latest_;
    /// Since the last frame that was read.
    std::int64_t unread_ = 0;
    bool was_next_ = true;
    std::size_t damage_logged_ = 0;
};

} // namespace

Verdict verify_footage(const Path& path, const Intent& intent, int threads, bool keeps_pictures) {
    ToneFinder tones;
    const auto footage = open_footage(path, threads, std::bind_front(&ToneFinder::hear, &tones));
    Verifier verifier(intent, keeps_pictures);
    while (const auto frame = footage->next()) {
        verifier.add(*frame, footage->damage());
    }
    return verifier.finish(path, footage->damage(), tones);
}

} // namespace seedreel
