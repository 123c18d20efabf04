#include "check/verify/frame_faults.hpp"
#include "post/stamp/code.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {
namespace {

/// Describes what went wrong with an interlaced source's fields, judged by the stamp's field mark. The result
/// is empty if nothing did.
std::string state_of_fields(const VideoFrame& frame, const FoundStamp& stamp, bool was_interlaced) {
    const double full = field_mark_color.g / 255.0;
    const auto [even, odd] = stamp.field_mark;
    const bool has_both_fields = std::abs(even - odd) > 0.6 * full;
    if (frame.interlace == Interlace::progressive) {
        if (has_both_fields) {
            return "interlaced but flagged as progressive, which shows as combing";
        }
        return was_interlaced && std::abs((even + odd) / 2 / full - 0.5) < 0.2
                   ? "ghosted: the two fields were blended, probably by scaling without deinterlacing"
                   : "";
    }
    const bool is_top_first = (even > odd) == (stamp.code.number % 2 == 0);
    if (has_both_fields) {
        return is_top_first == (frame.interlace == Interlace::top_first)
                   ? ""
                   : "flagged with the wrong field order";
    }
    return was_interlaced && std::abs((even + odd) / 2 / full - 0.5) < 0.1 &&
                   std::abs(even - odd) < 0.2 * full
               ? "ghosted: the two fields were blended, probably by scaling that is not field-aware"
               : "";
}

} // namespace

std::vector<PictureFault> mixing_faults(const VideoFrame& frame, const FoundStamp& stamp,
                                        bool was_interlaced) {
    std::vector<PictureFault> faults;
    if (stamp.is_combed && frame.interlace == Interlace::progressive) {
        faults.push_back({FaultKind::combed, "combed: the even and odd lines come from different frames"});
    } else if (const std::string state = state_of_fields(frame, stamp, was_interlaced); !state.empty()) {
        faults.push_back({FaultKind::combed, state, false});
    }
    // An encoder at a very low bitrate also leaves some of the previous frame in this one, but unevenly. So a
    // blend must have a small spread.
    if (const Blend blend = stamp.blend; blend.share > 0.15 && blend.spread < 0.06) {
        faults.push_back(
            {FaultKind::blended,
             fmt::format("blended with a neighbouring frame, by about {:.0f}%", 100 * blend.share),
             blend.share > 0.25 && blend.spread < 0.03});
    }
    return faults;
}

void FieldOrder::add(const VideoFrame& frame, const FoundStamp& stamp, Place place, FaultLog& log) {
    const std::int64_t number = stamp.code.number;
    const double mark = (stamp.field_mark[0] + stamp.field_mark[1]) / 2 / (field_mark_color.g / 255.0);
    const auto last = std::exchange(last_, std::pair{number, mark});
    if (!last || last->first != number || frame.interlace != Interlace::progressive) {
        return;
    }
    // The mark is in the first field of an even frame, and in the second field of an odd one. A deinterlacer
    // mixes some of the other field in, so half of the mark's level is enough to tell them apart.
    constexpr double least_change = 0.5;
    const double change_if_right = (number % 2 == 0 ? -1 : 1) * (mark - last->second);
    if (change_if_right > least_change) {
        finish(log);
    } else if (change_if_right < -least_change) {
        run_ = run_.value_or(Fault{FaultKind::out_of_order, place, FrameRange{number, number}, ""});
        run_->frames->end = std::max(run_->frames->end, number + 1);
    }
}

void FieldOrder::finish(FaultLog& log) {
    if (auto run = std::exchange(run_, std::nullopt)) {
        run->message =
            source_frames_are(*run->frames) +
            " shown with the second field before the first; deinterlace with the other field order";
        log.add(*run);
    }
}

} // namespace seedreel
