#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace seedreel {

/// One encoded frame. Its bytes belong to whoever hands it over, and last for that call.
struct Packet {
    /// In frames. Packets come in the order of decoding, which may differ.
    std::int64_t shown_at = 0;
    bool is_key = false;
    std::string_view data;
    /// VP9 keeps alpha in a second stream beside the first.
    std::string_view alpha;
};

using PacketTaker = std::function<void(const Packet&)>;

/// What a container must know about a stream besides its settings.
struct StreamHeader {
    std::int32_t profile = 0;
    std::int32_t level = 0;
    std::string parameter_sets;

    friend bool operator==(const StreamHeader&, const StreamHeader&) = default;
};

} // namespace seedreel
