#include "run/batch/segment_layout.hpp"

#include <algorithm>

namespace seedreel {

SegmentLayout SegmentLayout::choose(std::int64_t frame_count, std::int64_t wanted,
                                    std::optional<std::int64_t> loop, std::int64_t shortest) {
    const auto layout = [frame_count](std::int64_t frames, std::int64_t restart = 0) {
        return SegmentLayout{frame_count, std::min(frames, frame_count), restart};
    };
    if (!loop) {
        return layout(wanted);
    }
    if (const std::int64_t most = std::min(wanted, shortest); *loop <= most) {
        return layout(most / *loop * *loop);
    }
    const auto misfit = [wanted](std::int64_t frames) {
        return Fraction(std::max(frames, wanted), std::min(frames, wanted));
    };
    std::int64_t divisor = *loop;
    for (std::int64_t part = 1; part * part <= *loop; ++part) {
        divisor = *loop % part == 0 ? std::ranges::min({divisor, part, *loop / part}, {}, misfit) : divisor;
    }
    if (*loop < wanted || misfit(divisor) <= 2) {
        return layout(divisor);
    }
    // No divisor comes near, as for a prime number of frames, so each repetition ends in a shorter segment.
    const std::int64_t parts = Fraction(*loop, wanted).round();
    return layout((*loop + parts - 1) / parts, *loop);
}

std::int64_t SegmentLayout::index_of(std::int64_t position) const {
    return position / frames_per_cycle() * segments_per_cycle() + position % frames_per_cycle() / length;
}

FrameRange SegmentLayout::frames_of(std::int64_t index) const {
    const auto first_of = [this](std::int64_t segment) {
        return std::min(segment / segments_per_cycle() * frames_per_cycle() +
                            segment % segments_per_cycle() * length,
                        frame_count);
    };
    return {first_of(index), first_of(index + 1)};
}

} // namespace seedreel
