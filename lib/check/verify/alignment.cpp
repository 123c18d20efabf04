#include "check/verify/alignment.hpp"
#include <utility>

namespace seedreel {

std::int64_t StampAlignment::Numbering::of(const VideoFrame& frame) {
    const auto stamp = frame.picture ? reader.read(*frame.picture) : std::nullopt;
    has_stamp = has_stamp || stamp;
    return last = stamp ? stamp->code.number : last + 1;
}

void StampAlignment::read_actual() {
    waiting_ = actual_.next();
    if (waiting_) {
        numberings_[1].of(*waiting_);
    }
}

void StampAlignment::add(const VideoFrame* expected) {
    if (!std::exchange(has_begun_, true)) {
        read_actual();
    }
    const std::int64_t number = expected != nullptr ? numberings_[0].of(*expected) : INT64_MAX;
    // A long video with no stamps is refused after this many frames, without reading the rest.
    constexpr std::int64_t patience = 60;
    for (std::size_t side = 0; side < 2; ++side) {
        if (!numberings_[side].has_stamp && (expected == nullptr || numberings_[side].last > patience)) {
            throw InputError(names_[side].string(), "--align pairs frames by their stamps, and this input "
                                                    "has none; render the source with --stamp");
        }
    }
    for (; waiting_ && numberings_[1].last < number; read_actual()) {
        comparison_.add_unpaired(VideoComparison::Side::actual, numberings_[1].last);
    }
    if (expected == nullptr) {
        return;
    }
    if (!waiting_ || numberings_[1].last > number) {
        comparison_.add_unpaired(VideoComparison::Side::expected, number);
        return;
    }
    if (expected->picture && waiting_->picture) {
        waiting_->picture = waiting_->picture->scaled_to(
            waiting_->display.of(expected->display.of(expected->picture->size())));
        waiting_->pixel_aspect = waiting_->display.is_transposed == expected->display.is_transposed
                                     ? expected->pixel_aspect
                                     : 1 / expected->pixel_aspect;
    }
    comparison_.add(expected, &*waiting_);
    read_actual();
}

} // namespace seedreel
