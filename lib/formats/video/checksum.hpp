// No container can tell a whole file from a damaged one, so a video's tag `seedreel_checksum` does. It is
// "xxh3:" and the hash of the whole file, taken with the tag's own sixteen digits set to 0.
#pragma once

#include "system/pending_file.hpp"

namespace seedreel {

inline constexpr const char* checksum_key = "seedreel_checksum";
inline constexpr const char* blank_checksum = "xxh3:0000000000000000";

/// Fills in the blank checksum of a finished file.
void fill_checksum(PendingFile& file);
/// Whether a file is as it was when it got this tag. Throws InputError.
bool matches_checksum(const Path& path, const std::string& tag);

} // namespace seedreel
