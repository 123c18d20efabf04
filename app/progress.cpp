#include "progress.hpp"

#include "console.hpp"
#include "params/value.hpp"

#include <array>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace seedreel::app {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

bool can_draw_bar() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

Progress::Progress(ProgressStyle style, const ProgressCounts& counts)
    : style_(style == ProgressStyle::automatic && !can_draw_bar() ? ProgressStyle::plain : style),
      counts_(counts) {
    if (style_ == ProgressStyle::none) {
        return;
    }
    constexpr std::array milliseconds_by_style{100, 3000, 1000};
    const std::chrono::milliseconds interval(milliseconds_by_style[static_cast<std::size_t>(style_)]);
    thread_ = std::thread([this, interval] {
        std::unique_lock lock(mutex_);
        while (!ending_.wait_for(lock, interval, [this] { return has_ended_; })) {
            show();
        }
    });
}

Progress::~Progress() {
    {
        const std::scoped_lock lock(mutex_);
        has_ended_ = true;
    }
    ending_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
    if (style_ == ProgressStyle::automatic) {
        print_terminal_codes(clear_line);
    } else if (style_ == ProgressStyle::json) {
        show();
    }
}

void Progress::show() const {
    const std::int64_t drawn = counts_.drawn;
    const std::int64_t total = counts_.total;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const double rate = static_cast<double>(drawn) / seconds;
    const double drawing_left = drawn > 0 ? static_cast<double>(total - drawn) / rate : 0;
    const double left = std::max(drawing_left + counts_.join.seconds_left(), counts_.sound.seconds_left());
    if (style_ == ProgressStyle::json) {
        print_message(
            to_json(Value::Table{{"done", drawn}, {"total", total}, {"fps", rate}, {"seconds_left", left}}));
        return;
    }
    std::string line = drawn > 0 ? fmt::format("{}/{} frames, {:.1f} fps, ", drawn, total, rate) : "";
    line += counts_.sound.is_under_way() ? fmt::format("sound {}%, ", counts_.sound.percent()) : "";
    line += counts_.join.is_under_way() ? fmt::format("joining {}%, ", counts_.join.percent()) : "";
    if (line.empty()) {
        return;
    }
    line += seconds_text(left) + " left";
    if (style_ == ProgressStyle::plain) {
        print_message(line + '\n');
        return;
    }
    constexpr std::int64_t cells = 28;
    line = fmt::format("[{:<{}}] {}",
                       std::string(static_cast<std::size_t>(total > 0 ? cells * drawn / total : cells), '#'),
                       cells, line);
    print_terminal_codes(fmt::format("{}{}", clear_line, line.substr(0, terminal_width() - 1)));
}

} // namespace seedreel::app
