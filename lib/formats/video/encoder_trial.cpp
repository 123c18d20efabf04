// Finds out whether an encoder will work, before anything is drawn.
#include "base/error.hpp"
#include "formats/video/encoder_options.hpp"
#include "formats/video/video_encoder.hpp"
#include "system/machine.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>

namespace seedreel {
namespace {

/// Collects what is written to standard error while it lives. x265 and SVT-AV1 give their reasons only there.
class ErrorCapture {
public:
    ErrorCapture() {
        dup2(file_.number(), STDERR_FILENO);
        av::av_log_set_level(AV_LOG_ERROR);
    }
    ErrorCapture(const ErrorCapture&) = delete;
    ErrorCapture& operator=(const ErrorCapture&) = delete;
    ~ErrorCapture() {
        av::av_log_set_level(AV_LOG_QUIET);
        dup2(standard_error_.number(), STDERR_FILENO);
    }

    [[nodiscard]] std::string first_line() const {
        std::array<char, 512> bytes{};
        const ssize_t count = pread(file_.number(), bytes.data(), bytes.size() - 1, 0);
        return count > 0 ? printable(trimmed(split(bytes.data(), '\n').front())) : "";
    }

private:
    Descriptor standard_error_{dup(STDERR_FILENO)};
    Descriptor file_{memfd_create("encoder log", MFD_CLOEXEC)};
};

StreamHeader open_and_close(const Encoding& encoding, bool verbose) {
    const av::CodecPointer codec = open_codec(encoding, 1, verbose);
    prepare_to_close(*codec, encoding, true);
    return header_of(*codec);
}

} // namespace

StreamHeader expected_header(const Encoding& encoding) { return open_and_close(encoding, false); }

void try_encoder(const Encoding& encoding) {
    require_encoder(encoding);
    // The file is written last, and a missing library should not wait until then to show.
    av::library(av::Part::format);
    // Only these have limits of size and rate below seedreel's, and they differ by version.
    if (encoding.codec != Codec::h265 && encoding.codec != Codec::av1) {
        return;
    }
    const ErrorCapture log;
    try {
        open_and_close(encoding, true);
    } catch (const MachineError& error) {
        if (!address_limit_advice().empty()) {
            throw MachineError(fmt::format("{}; {}", error.what(), address_limit_advice()));
        }
        const std::string reason = log.first_line();
        const std::string mend =
            lowered(reason).find("preset") != std::string::npos
                ? fmt::format("use a --preset faster than {}", preset_names()[encoding.preset])
                : "use another size, rate or codec";
        throw InputError(reason.empty()
                             ? fmt::format("{}; {}", error.what(), mend)
                             : fmt::format("{}\n    it says: {}\n    {}", error.what(), reason, mend));
    }
}

std::string libav_version() {
    // The codecs come first, as in a render: libavformat may bring in a copy of them that seedreel cannot
    // find.
    for (const av::Part part :
         {av::Part::codec, av::Part::format, av::Part::filter, av::Part::resample, av::Part::scale}) {
        av::library(part);
    }
    return av::av_version_info();
}

} // namespace seedreel
