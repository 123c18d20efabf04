#include "verify/faults.hpp"

#include <fmt/format.h>
#include <numeric>

namespace seedreel {

Words allowances() {
    Words words;
    for (const FaultTraits& each : fault_traits) {
        if (!each.allowance.empty() && std::ranges::count(words, each.allowance) == 0) {
            words.emplace_back(each.allowance);
        }
    }
    return words;
}

std::string Fault::text() const {
    return fmt::format("at frame {}{}: {}", place.position,
                       place.time ? fmt::format(" ({:.3f} s)", *place.time) : "", message);
}

void FaultLog::add(Fault fault) {
    if (std::ranges::count(allowed_, fault.traits().allowance) == 0 &&
        counts_[static_cast<std::size_t>(fault.kind)]++ < most_of_a_kind) {
        faults_.push_back(std::move(fault));
    }
}

std::int64_t FaultLog::count() const {
    return std::accumulate(counts_.begin(), counts_.end(), std::int64_t{0});
}

std::vector<Fault> FaultLog::sorted() const {
    std::vector<Fault> all = faults_;
    std::ranges::stable_sort(all, {},
                             [](const Fault& each) { return std::pair{each.place.position, each.kind}; });
    return all;
}

std::string source_frames_are(FrameRange frames) {
    return frames.count() == 1 ? fmt::format("source frame {} is", frames.first)
                               : fmt::format("source frames {} to {} are", frames.first, frames.end - 1);
}

} // namespace seedreel
