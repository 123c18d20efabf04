#include "check/verify/faults.hpp"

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

std::map<std::string, std::string> frame_tests_skipped(const std::string& reason) {
    std::map<std::string, std::string> skipped;
    for (const FaultTraits& each : fault_traits) {
        if (each.test != "file") {
            skipped[std::string(each.test)] = reason;
        }
    }
    return skipped;
}

bool Intent::allows(FaultKind kind) const {
    const FaultTraits& traits = fault_traits[static_cast<std::size_t>(kind)];
    return std::ranges::any_of(
        allowed, [&](const std::string& word) { return word == traits.allowance || word == traits.group; });
}

std::string Fault::text() const {
    if (!place) {
        return message;
    }
    return fmt::format("at frame {}{}: {}", place->position,
                       place->time ? fmt::format(" ({:.3f} s)", *place->time) : "", message);
}

namespace {

bool was_there_before(const Fault& fault, const Fault& earlier) {
    if (fault.kind != earlier.kind || fault.traits().test == "file" || fault.kind == FaultKind::foreign) {
        return false;
    }
    const bool is_within =
        !fault.frames || !earlier.frames ||
        (fault.frames->first >= earlier.frames->first && fault.frames->end <= earlier.frames->end);
    constexpr double same_milliseconds = 25;
    return is_within && fault.variant == earlier.variant &&
           std::abs(fault.milliseconds.value_or(0) - earlier.milliseconds.value_or(0)) < same_milliseconds;
}

} // namespace

void FaultLog::tolerate(FaultKind kind) {
    std::erase_if(faults_, [kind](const Fault& fault) { return fault.kind == kind; });
    counts_[static_cast<std::size_t>(kind)] = 0;
}

void FaultLog::add(Fault fault) {
    const bool is_new = std::ranges::none_of(
        inherited_, [&](const Fault& earlier) { return was_there_before(fault, earlier); });
    if (!intent_.allows(fault.kind) && is_new &&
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
                             [](const Fault& each) { return std::pair{each.position(), each.kind}; });
    return all;
}

std::string source_frames_are(FrameRange frames) {
    return frames.count() == 1 ? fmt::format("source frame {} is", frames.first)
                               : fmt::format("source frames {} to {} are", frames.first, frames.end - 1);
}

} // namespace seedreel
