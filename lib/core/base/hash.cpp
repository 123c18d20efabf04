#include "core/base/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
// Renames the calls below to ones that choose vector code at run time.
#include <xxh_x86dispatch.h>
#endif

#include <bit>
#include <memory>

namespace seedreel {

static_assert(std::endian::native == std::endian::little, "hashes and pixel words assume little-endian");

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
    // The first long input makes that choice and stores it unguarded, so one thread goes first.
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
