#pragma once

// A segment is a closed run of encoded frames, waiting to be joined. Its file is the line
// "seedreel segment 1" and then chunks, each a letter, a 32-bit length and that many bytes:
//
//     R  the record: text that says whose segment this is
//     H  profile and level as 32 bits each, then the codec's parameter sets
//     P  for each packet: showing time, key flag and the length of its alpha, as 32 bits each; alpha; data
//     C  in place of any packets: the number of an earlier segment that has the same, as 64 bits
//     E  64 bits: XXH3 of no bytes and then of each earlier chunk's, each seeded with the hash before
//
// Numbers are little-endian. A container would not do: none can tell a whole file from a damaged one.

#include "core/system/pending_file.hpp"
#include "io/encoder.hpp"

namespace seedreel {

class SegmentWriter {
public:
    SegmentWriter(const Path& path, std::string_view record, const StreamHeader& header);

    void write(const Packet& packet);
    void write_copy_of(std::int64_t index);
    void finish();

private:
    void write_chunk(char letter, const std::string& bytes);

    PendingFile file_;
    std::uint64_t hash_ = 0;
};

struct SegmentSummary {
    std::string record;
    StreamHeader header;
    std::int64_t frames = 0;
    /// The segment's reordering delay: the most frames by which a packet comes later in decoding order than
    /// in presentation order.
    int delay = 0;
    /// The number of the earlier segment that this one repeats, if it does. Such a segment stores no packets,
    /// and its header is empty.
    std::optional<std::int64_t> copy_of;
};

/// Reads a segment file to its end, and passes each packet to `take` if that is set. Throws an InputError
/// that gives the reason if the file is damaged or cut short.
SegmentSummary read_segment(const Path& path, const PacketCallback& take = {});

} // namespace seedreel
