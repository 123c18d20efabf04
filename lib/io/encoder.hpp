#pragma once

#include "core/image/frame.hpp"
#include "io/encoding.hpp"

#include <charconv>
#include <string>

namespace seedreel {

/// Reads the revision that an output stores as text. An output that stores none, or no number, has revision
/// 0.
inline int read_revision(std::string_view text) {
    int revision = 0;
    std::from_chars(text.data(), text.data() + text.size(), revision);
    return revision;
}

/// The text that an output stores for a revision. It is empty for revision 0, which is not stored.
inline std::string revision_text(int revision) { return revision > 0 ? std::to_string(revision) : ""; }

/// One encoded frame. The packet does not own its bytes, which are valid only during the call that is given
/// it.
struct Packet {
    /// The presentation time, in frames from the start of the stream. Packets come in decoding order, which
    /// may differ. For an output type with a file for each frame, this is the frame's position, and the
    /// packet is the whole file.
    std::int64_t shown_at = 0;
    /// Whether the packet is a key frame, which can be decoded without any other packet.
    bool is_key = true;
    std::string_view data;
    /// The frame's alpha for VP9, which codes alpha as a second stream. It is empty for other codecs.
    std::string_view alpha = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

using PacketCallback = std::function<void(const Packet&)>;

/// The codec's data that a file must store ahead of a stream's packets.
struct StreamHeader {
    std::int32_t profile = 0;
    std::int32_t level = 0;
    std::string parameter_sets;

    friend bool operator==(const StreamHeader&, const StreamHeader&) = default;
};

/// The metadata that seedreel stores in a still image file. A member is empty, or 0, if the file lacks it.
struct FrameMetadata {
    /// The text of the scene file that reproduces the frame.
    std::string recipe;
    /// The hash of the simulation's state at this frame.
    std::string state;
    /// The pass that the file holds, as one of `pass_names`. It is empty for the colour pass.
    std::string pass = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    /// The revision of seedreel that wrote the file, which tells which corrections the file has.
    int revision = 0;
};

struct EncoderSetup {
    Encoding encoding;
    PacketCallback deliver;
    Artwork artwork = Artwork::shaded;
    /// Returns the metadata to store with a frame. Only output types with a file for each frame call it.
    std::function<FrameMetadata(const Frame&)> metadata = nullptr;
    /// The number of cores that the encoder should plan for. It never changes the encoded bytes.
    int cores = 1;
    /// Returns whether to drop the frame at a position. It is null unless the video has variable timing.
    std::function<bool(std::int64_t)> leaves_out = nullptr;
};

/// Turns frames into packets, and knows nothing of where the packets go. An encoder may skip the pixels that
/// are unchanged since the last frame that it saw. Its methods throw a MachineError on failure.
class Encoder {
public:
    Encoder() = default;
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    virtual ~Encoder() = default;

    /// Shows the encoder a sample frame, as for fitting a GIF's palette. It is called for each of the output
    /// type's `preview_frames`, before the first `write`.
    virtual void preview(const Frame& /*frame*/) {}
    /// Encodes one frame. The first call, and the first after each `flush`, begins a new stream with a key
    /// frame at time 0.
    virtual void write(const Frame& frame) = 0;
    /// Ends the stream, and delivers the packets that the encoder still holds.
    virtual void flush() {}
    /// Returns the stream's header, which is valid once the stream's first packet has been delivered.
    [[nodiscard]] virtual StreamHeader header() const { return {}; }
};

} // namespace seedreel
