#include "formats/video/libav_imports.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <optional>

namespace seedreel::av {
namespace {

Library open_part(Part part) {
    // Each name is one literal, which is how scripts/bundle finds it in the program.
    constexpr std::array sonames{"libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR),
                                 "libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR),
                                 "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR),
                                 "libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR),
                                 "libswresample.so." AV_STRINGIFY(LIBSWRESAMPLE_VERSION_MAJOR),
                                 "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR)};
    const char* soname = sonames[static_cast<std::size_t>(part)];
    try {
        return Library(soname);
    } catch (const MachineError& error) {
        const auto words = split(soname, '.');
        const std::string package = fmt::format("{}{}", words.front(), words.back());
        throw MachineError(fmt::format("cannot load FFmpeg's {}, which video needs: {}\n    {}",
                                       words.front(), error.what(), library_advice(error.what(), package)));
    }
}

} // namespace

const Library& library(Part part) {
    static std::mutex mutex;
    static std::array<std::optional<Library>, 6> libraries;
    const std::scoped_lock lock(mutex);
    for (const Part needed : {Part::util, part}) {
        std::optional<Library>& slot = libraries[static_cast<std::size_t>(needed)];
        if (!slot) {
            slot = open_part(needed);
            if (needed == Part::util) {
                // Failures come back as statuses.
                slot->get<decltype(::av_log_set_level)>("av_log_set_level")(AV_LOG_QUIET);
            }
        }
    }
    return *libraries[static_cast<std::size_t>(part)];
}

} // namespace seedreel::av
