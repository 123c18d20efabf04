#include "output/stream_sink.hpp"

#include "core/file.hpp"
#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <climits>

namespace seedreel {

void write_standard_output(std::string_view bytes) {
    const int capacity = fcntl(STDOUT_FILENO, F_GETPIPE_SZ);
    while (!bytes.empty()) {
        throw_if_interrupted();
        std::size_t room = bytes.size();
        if (capacity > 0) {
            pollfd pipe{STDOUT_FILENO, POLLOUT, 0};
            int waiting = 0;
            if (poll(&pipe, 1, 100) <= 0) {
                continue;
            }
            ioctl(STDOUT_FILENO, FIONREAD, &waiting);
            // A pipe holds whole pages, which may be only half full.
            room = std::min(
                room, static_cast<std::size_t>(std::max(capacity - 2 * (waiting + PIPE_BUF), PIPE_BUF)));
        }
        write_all(STDOUT_FILENO, bytes.substr(0, room), "standard output");
        bytes.remove_prefix(room);
    }
}

StreamSink::StreamSink(Size size, const Fraction& rate, bool raw)
    : raw_(raw), header_(fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                                     size.width, size.height, rate.numerator(), rate.denominator())),
      size_(size), yuv_(raw ? 0 : yuv420_bytes(size)) {
    // Fewer, larger writes. It fails harmlessly on anything but a pipe.
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
}

void StreamSink::write(const Frame& frame) {
    if (raw_) {
        write_standard_output(as_text(frame.image.pixels()));
        return;
    }
    {
        const Stopwatch stopwatch(Stage::convert);
        frame.update(packed_planes(yuv_.data(), size_), std::exchange(serial_, frame.serial));
    }
    write_standard_output(std::exchange(header_, {}) + "FRAME\n");
    write_standard_output(as_text(std::span(yuv_)));
}

} // namespace seedreel
