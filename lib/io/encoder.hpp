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

/// One encoded frame. Its bytes belong to whoever hands it over, and last for that call.
struct Packet {
    /// In frames from the start of its stream. Packets come in the order of decoding, which may differ. For a
    /// type whose frames are files, it is the frame's position, and the packet is the whole file.
    std::int64_t shown_at = 0;
    /// Whether it can be decoded alone.
    bool is_key = true;
    std::string_view data;
    /// VP9 keeps alpha in a second stream beside the first.
    std::string_view alpha = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

using PacketCallback = std::function<void(const Packet&)>;

/// What must be stored ahead of a stream's packets.
struct StreamHeader {
    std::int32_t profile = 0;
    std::int32_t level = 0;
    std::string parameter_sets;

    friend bool operator==(const StreamHeader&, const StreamHeader&) = default;
};

/// What a picture file says about itself. Empty where it says nothing.
struct FrameMetadata {
    /// A scene file.
    std::string recipe;
    /// The simulation's hash.
    std::string state;
    /// One of `pass_names`, or empty for the colours.
    std::string pass = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    /// The revision of the program that made it, which tells which corrections it has.
    int revision = 0;
};

struct EncoderSetup {
    Encoding encoding;
    PacketCallback deliver;
    Artwork artwork = Artwork::shaded;
    /// For a type whose frames are files.
    std::function<FrameMetadata(const Frame&)> metadata = nullptr;
    /// How many cores it should size itself for. This never changes its bytes.
    int cores = 1;
    /// For variable timing: whether the frame at a position is to be left out.
    std::function<bool(std::int64_t)> leaves_out = nullptr;
};

/// Turns frames into packets, and knows nothing of where they go. It works only on what changed since the
/// last frame that it saw. Failures are MachineErrors.
class Encoder {
public:
    Encoder() = default;
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    virtual ~Encoder() = default;

    /// Is given each of its type's `preview_frames`, before anything else.
    virtual void preview(const Frame& /*frame*/) {}
    /// The first call, and the first after each `flush`, begins a stream with a key frame at time 0.
    virtual void write(const Frame& frame) = 0;
    /// Ends the stream, and delivers the packets that it held back.
    virtual void flush() {}
    /// Known from the time that the stream's first packet is delivered.
    [[nodiscard]] virtual StreamHeader header() const { return {}; }
};

} // namespace seedreel
