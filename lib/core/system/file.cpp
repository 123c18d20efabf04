#include "core/system/file.hpp"

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "core/system/interrupt.hpp"

#include <climits>
#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace seedreel {
namespace {

std::string reason() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_read(const Path& path) {
    throw InputError(path.string(),
                     errno == EISDIR ? "this is a folder; name a file" : "cannot read: " + reason());
}

} // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

InputFile::InputFile(Path path)
    : path_(std::move(path)),
      descriptor_(path_ == "-" ? ::dup(STDIN_FILENO) : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!descriptor_) {
        throw_if_interrupted();
        fail_to_read(path_);
    }
}

std::string InputFile::read(std::size_t count) {
    constexpr std::size_t first_step = 1U << 16U;
    std::string bytes;
    std::size_t filled = 0;
    while (filled < count) {
        throw_if_interrupted();
        if (filled == bytes.size()) {
            bytes.resize(std::min(count, std::max(first_step, filled * 2)));
        }
        const ssize_t got = ::read(descriptor_.number(), bytes.data() + filled, bytes.size() - filled);
        if (got == 0) {
            break;
        }
        if (got > 0) {
            filled += static_cast<std::size_t>(got);
        } else if (errno != EINTR) {
            fail_to_read(path_);
        }
    }
    bytes.resize(filled);
    return bytes;
}

void fail_to_write(const Path& path) {
    const std::string cause = reason();
    throw MachineError(fmt::format("cannot write {}: {}", in_quotes(path.string()), cause));
}

void write_all(int descriptor, std::string_view bytes, const Path& name) {
    while (!bytes.empty()) {
        throw_if_interrupted();
        const ssize_t put = ::write(descriptor, bytes.data(), bytes.size());
        if (put >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(put));
        } else if (errno == EPIPE) {
            stop_signal = SIGPIPE;
        } else if (errno != EINTR) {
            fail_to_write(name);
        }
    }
}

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

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

std::string start_of_file(const Path& path, std::size_t count) {
    try {
        std::error_code error;
        return path != "-" && std::filesystem::is_regular_file(path, error) ? InputFile(path).read(count)
                                                                            : "";
    } catch (const InputError&) {
        return {};
    }
}

void remove_output(const Path& path) {
    if (unlink(resolved(path).c_str()) != 0 && errno != ENOENT) {
        fail_to_write(path);
    }
}

std::string extension_of(const Path& path) {
    const std::string name = path.filename();
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : lowered(name.substr(dot + 1));
}

std::string file_hash(const Path& path) {
    InputFile file(path);
    return hash_stream([&file] { return file.read(std::size_t{1} << 16U); });
}

std::optional<FileId> file_id(const Path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 ? std::optional(FileId{status.st_dev, status.st_ino})
                                            : std::nullopt;
}

Path resolved(const Path& path) {
    constexpr int most_links = 40;
    std::error_code error;
    Path whole = std::filesystem::absolute(path, error);
    // weakly_canonical stops at a link whose target is missing.
    for (int links = 0; links < most_links && std::filesystem::is_symlink(whole, error); ++links) {
        whole = whole.parent_path() / std::filesystem::read_symlink(whole, error);
    }
    const Path real = std::filesystem::weakly_canonical(whole, error);
    return error ? whole.lexically_normal() : real;
}

} // namespace seedreel
