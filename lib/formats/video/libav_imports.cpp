#include "formats/video/libav_imports.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <optional>

namespace seedreel::av {
namespace {

Library open_part(Part part) {
    constexpr std::array<std::pair<const char*, int>, 6> versions{
        {{"libavutil", LIBAVUTIL_VERSION_MAJOR},
         {"libavcodec", LIBAVCODEC_VERSION_MAJOR},
         {"libavformat", LIBAVFORMAT_VERSION_MAJOR},
         {"libavfilter", LIBAVFILTER_VERSION_MAJOR},
         {"libswresample", LIBSWRESAMPLE_VERSION_MAJOR},
         {"libswscale", LIBSWSCALE_VERSION_MAJOR}}};
    const auto [name, major] = versions[static_cast<std::size_t>(part)];
    try {
        return Library(fmt::format("{}.so.{}", name, major).c_str());
    } catch (const MachineError& error) {
        throw MachineError(fmt::format("cannot load FFmpeg's {}, which video needs: {}\n    {}", name,
                                       error.what(),
                                       library_advice(error.what(), fmt::format("{}{}", name, major))));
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
