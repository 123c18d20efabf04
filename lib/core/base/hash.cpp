#include "core/base/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
// This header redirects the XXH3 calls below to versions that choose their SIMD code at run time.
#include <xxh_x86dispatch.h>
#endif

#include <bit>
#include <memory>

namespace seedreel {

static_assert(std::endian::native == std::endian::little, "hashes and pixel words assume little-endian");

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
    // xxHash chooses its SIMD code on the first long input, and stores the choice with no lock. This static
    // makes one thread do that before any other hashes.
    [[maybe_unused]] static const auto first = XXH3_64bits_withSeed(std::string(1024, ' ').data(), 1024, 0);
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string hash_hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string hash_stream(const std::function<std::string()>& read) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset(state.get());
    for (std::string bytes; !(bytes = read()).empty();) {
        XXH3_64bits_update(state.get(), bytes.data(), bytes.size());
    }
    return hash_hex(XXH3_64bits_digest(state.get()));
}

} // namespace seedreel
