#pragma once

// Checks what a playlist says against the packets of its media.

#include "check/verify/playlist/listing.hpp"
#include "io/decode/packet_scan.hpp"

namespace seedreel {

/// A part of a playlist, with what its packets say. The scan has one span for each listed segment.
struct ScannedPart {
    ListedPart listed;
    PacketScan scan;

    /// Returns the timestamps at which one segment starts and ends.
    [[nodiscard]] TimeSpan span_of(std::size_t segment) const;
    /// Returns the timestamps at which the whole part starts and ends.
    [[nodiscard]] TimeSpan span() const;
};

/// Adds a message to `faults` for each way in which a rendition's codecs or segments are not as listed.
void add_media_faults(const ListedMedia& media, std::span<const ScannedPart> parts, Words& faults);

/// Adds a message to `faults` if a rung's frame rate, start or total duration is not as listed.
void add_video_faults(const ListedRung& rung, std::span<const ScannedPart> video, Words& faults);

} // namespace seedreel
