#include "check/verify/playlist/listing.hpp"

#include "core/system/file_guards.hpp"
#include "core/system/interrupt.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace seedreel {
namespace {

/// Returns the path part of a URI, with its escapes decoded. %00 is left as it is, since it would end the
/// path.
std::string path_in(std::string_view uri) {
    return percent_decoded(replaced(uri.substr(0, uri.find_first_of("?#")), "%00", "%2500"));
}

} // namespace

Path PlaylistFolder::find(const Path& from, std::string_view uri) const {
    // Some packagers write names with no escapes, so the literal name is tried first.
    std::error_code error;
    // As in any URI, ".." cancels the name before it, even if that is a link. The path is normalised before
    // the check, so that the path which is checked is the one that is opened.
    const Path plain = (folder_of(from) / uri).lexically_normal();
    const Path path =
        std::filesystem::exists(plain, error) ? plain : (folder_of(from) / path_in(uri)).lexically_normal();
    if (uri.find("://") != std::string_view::npos || !lies_in(path, top_)) {
        refuse(fmt::format("it names {}, which is not in or under its own folder; copy the whole stream "
                           "there, with relative names",
                           in_quotes(uri)));
    }
    if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
        refuse(fmt::format("it names {}, which is not a plain file", in_quotes(uri)));
    }
    return path;
}

std::optional<FileStretch> PlaylistFolder::bytes_of(const Path& file, std::uint64_t start,
                                                    std::optional<std::uint64_t> length, ListedMedia& media) {
    throw_if_interrupted();
    if (constexpr std::size_t most = 200'000; ++segments_ > most) {
        refuse(fmt::format("its segments are past the limit of {}", most));
    }
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(file, error);
    if (error || start >= size || length.value_or(0) > size - start) {
        const char* state =
            size == 0 ? "is empty" : "is too short for the byte range that the playlist gives";
        media.missing.push_back(
            fmt::format("the segment {} {}", in_quotes(file.string()), error ? "is missing" : state));
        return std::nullopt;
    }
    return FileStretch{file, start, length ? start + *length : size};
}

std::string read_playlist(const Path& path) {
    constexpr std::size_t most_bytes = std::size_t{16} << 20U;
    const std::string bytes = InputFile(path).read(most_bytes + 1);
    if (bytes.size() > most_bytes) {
        throw InputError(path.string(), "this playlist is past the limit of 16 MiB");
    }
    return bytes.starts_with("\xef\xbb\xbf") ? bytes.substr(3) : bytes;
}

std::optional<double> leading_number(std::string_view text) {
    const std::string copy(text);
    char* end = nullptr;
    const double number = std::strtod(copy.c_str(), &end);
    constexpr double largest = 1e9;
    return end != copy.c_str() && number >= 0 && number < largest ? std::optional(number) : std::nullopt;
}

} // namespace seedreel
