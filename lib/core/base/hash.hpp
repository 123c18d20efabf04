#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace seedreel {

/// XXH3-64. Bytes with a `seed` from earlier bytes make a running hash.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

inline std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) {
    return hash_bytes(std::as_bytes(std::span(text)), seed);
}

/// The items must have no padding.
template <class Items> std::uint64_t hash_items(const Items& items, std::uint64_t seed = 0) {
    return hash_bytes(std::as_bytes(std::span(items)), seed);
}

/// Sixteen digits.
std::string hash_hex(std::uint64_t hash);

/// What `xxhsum -H3` prints for the bytes that `read` returns, call after call until it returns none.
std::string hash_stream(const std::function<std::string()>& read);

} // namespace seedreel
