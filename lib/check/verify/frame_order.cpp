#include "check/verify/frame_order.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns the words that complete "the frames are ..." for a gap of this kind.
const char* gap_text(FaultKind kind) {
    if (kind == FaultKind::dropped) {
        return "dropped just before this frame";
    }
    return kind == FaultKind::missing_at_start ? "missing at the start" : "missing at the end";
}

} // namespace

FrameOrder::FrameOrder(const StampSource& source, const Intent& intent, std::vector<bool> absent,
                       FaultLog& log)
    : intent_(intent), log_(log), absent_(std::move(absent)),
      wanted_(intent.frames.value_or(FrameRange{0, source.frame_count})), seen_(absent_) {
    seen_.resize(static_cast<std::size_t>(source.frame_count));
    if (wanted_.end > source.frame_count) {
        throw InputError("--frames",
                         fmt::format("the source has only frames 0 to {}", source.frame_count - 1));
    }
    if (intent.rate) {
        constexpr double rounding = 1e-6;
        longest_step_ =
            std::max(ceil_to_int(std::min((source.rate / *intent.rate).real(), 1e9) - rounding), 1);
        most_showings_ = std::max(ceil_to_int((*intent.rate / source.rate).real() - rounding), 1);
    }
}

bool FrameOrder::add(std::int64_t number, Place place, std::int64_t unread) {
    if (highest_ < 0) {
        first_ = number;
        wanted_ = intent_.loops ? FrameRange{number, INT64_MAX} : wanted_;
    }
    while (std::ssize(seen_) <= number) {
        seen_.push_back(!absent_.empty() && absent_[seen_.size() % absent_.size()]);
    }
    showings_ = number == last_ ? showings_ + 1 : 1;
    // A pipeline with a constant frame rate fills gaps in its input by repeating the frames beside them.
    const bool is_held_too_long =
        showings_ > most_showings_ * (1 + absent_beside(number, -1) + absent_beside(number, 1));
    const bool is_next =
        number > highest_ &&
        (highest_ < 0 ||
         (last_ == highest_ && number <= highest_ + longest_step_ + absent_beside(highest_, 1) +
                                             absent_beside(number, -1) * (longest_step_ > 1 ? 1 : 0)));
    const bool was_seen = seen_[static_cast<std::size_t>(number)];
    repeated_ += is_held_too_long ? 1 : 0;
    if (!wanted_.holds(number)) {
        extend_run(FaultKind::extra, number, place);
    } else if (number == last_ ? is_held_too_long && !intent_.max_freeze : was_seen) {
        extend_run(FaultKind::repeated, number, place);
    } else if (number < highest_ && number != last_) {
        extend_run(FaultKind::out_of_order, number, place);
    } else if (number > highest_) {
        end_run();
    }
    const FrameRange skipped{std::max(highest_ + 1, wanted_.first), std::min(number, wanted_.end)};
    // To keep memory use constant, very many gaps are reported at once, without waiting for their frames to
    // turn up.
    if (std::ssize(gaps_) == FaultLog::most_of_a_kind) {
        report_gaps();
    }
    if (skipped.count() >= longest_step_) {
        gaps_.push_back({highest_ < wanted_.first ? FaultKind::missing_at_start : FaultKind::dropped, place,
                         skipped, unread});
    }
    seen_[static_cast<std::size_t>(number)] = true;
    highest_ = std::max(highest_, number);
    last_ = number;
    return is_next;
}

std::int64_t FrameOrder::absent_beside(std::int64_t number, int step) const {
    const std::int64_t size = std::ssize(absent_);
    const auto is_absent = [&](std::int64_t frame) {
        return frame >= 0 && (intent_.loops || frame < size) &&
               absent_[static_cast<std::size_t>(frame % size)];
    };
    std::int64_t count = 0;
    while (count < size && is_absent(number + step * (count + 1))) {
        ++count;
    }
    return count;
}

void FrameOrder::extend_run(FaultKind kind, std::int64_t number, Place place) {
    if (run_ && run_->kind == kind && number >= last_ && number <= last_ + longest_step_) {
        run_->frames.end = number + 1;
        ++run_->length;
        return;
    }
    end_run();
    run_ = {kind, place, {number, number + 1}, 1, highest_};
}

void FrameOrder::end_run() {
    if (!run_) {
        return;
    }
    std::string what = fmt::format("shown out of order, after source frame {}", run_->after);
    if (run_->kind == FaultKind::repeated) {
        what =
            fmt::format("repeated, for {}", counted(static_cast<std::size_t>(run_->length), "extra frame"));
    } else if (run_->kind == FaultKind::extra) {
        what = "outside the range of --frames";
    }
    log_.add(
        {run_->kind, run_->place, run_->frames, fmt::format("{} {}", source_frames_are(run_->frames), what)});
    run_.reset();
}

void FrameOrder::report(const Gap& gap) {
    const auto end = seen_.begin() + gap.frames.end;
    std::int64_t unexplained = gap.unread;
    for (auto first = seen_.begin() + gap.frames.first; (first = std::find(first, end, false)) != end;) {
        const auto stop = std::find(first, end, true);
        const FrameRange lost{first - seen_.begin(), stop - seen_.begin()};
        const std::int64_t unread = std::min(unexplained, lost.count() / longest_step_);
        unexplained -= unread;
        if (lost.count() >= (unread + 1) * longest_step_) {
            dropped_ += gap.kind == FaultKind::dropped ? lost.count() - unread : 0;
            log_.add(
                {gap.kind, gap.place, lost,
                 fmt::format("{} {}{}", source_frames_are(lost), gap_text(gap.kind),
                             unread > 0 ? fmt::format(", apart from {} whose stamp is unreadable", unread)
                                        : "")});
        }
        first = stop;
    }
}

void FrameOrder::report_gaps() {
    for (const Gap& gap : std::exchange(gaps_, {})) {
        report(gap);
    }
}

void FrameOrder::finish(Place last, std::int64_t unread) {
    end_run();
    if (const FrameRange rest{std::max(highest_ + 1, wanted_.first), wanted_.end};
        rest.count() > 0 && !intent_.loops) {
        gaps_.push_back({FaultKind::missing_at_end, last, rest, unread});
    }
    report_gaps();
    if (intent_.max_dropped &&
        static_cast<double>(dropped_) <= *intent_.max_dropped * static_cast<double>(spanned()) + 1e-9) {
        log_.tolerate(FaultKind::dropped);
    }
}

} // namespace seedreel
