#include "core/file.hpp"

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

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

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

Path resolved(const Path& path) {
    std::error_code error;
    const Path whole = std::filesystem::absolute(path, error);
    const Path real = std::filesystem::weakly_canonical(whole, error);
    return error ? whole.lexically_normal() : real;
}

} // namespace seedreel
