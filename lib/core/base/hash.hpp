#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace seedreel {

/// Returns the XXH3-64 hash of the bytes. To make a running hash, pass the hash of the earlier bytes as
/// `seed`.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

inline std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) {
    return hash_bytes(std::as_bytes(std::span(text)), seed);
}

/// Hashes the bytes of a contiguous range. The items' type must have no padding.
template <class Items> std::uint64_t hash_items(const Items& items, std::uint64_t seed = 0) {
    return hash_bytes(std::as_bytes(std::span(items)), seed);
}

/// Formats a hash as sixteen hexadecimal digits.
std::string hash_hex(std::uint64_t hash);

/// Hashes a stream, and returns the digits that `xxhsum -H3` would print. It calls `read` for more bytes
/// until that returns an empty string.
std::string hash_stream(const std::function<std::string()>& read);

} // namespace seedreel
