#pragma once

#include "core/base/text.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace seedreel {

using Path = std::filesystem::path;

/// Owns a file descriptor and closes it. The number -1 means that there is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int number() const { return number_; }
    /// Gives up ownership and returns the descriptor, which the caller must close.
    int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

/// Reads a file or a pipe from front to back; "-" is standard input. Failures are InputErrors.
class InputFile {
public:
    explicit InputFile(Path path);

    /// Reads the next `count` bytes, or fewer at the end of the file.
    std::string read(std::size_t count);

private:
    Path path_;
    Descriptor descriptor_;
};

/// Throws a MachineError that says that `path` cannot be written, with the reason from `errno`.
[[noreturn]] void fail_to_write(const Path& path);

/// Writes all the bytes. `name` is for the error. A closed pipe interrupts the process as SIGPIPE would.
void write_all(int descriptor, std::string_view bytes, const Path& name);

/// Writes to standard output, and notices a signal even while a pipe's reader is asleep.
void write_standard_output(std::string_view bytes);

/// Returns the folder that holds `path`, which is "." for a bare name.
Path folder_of(const Path& path);

/// Returns up to `count` bytes from the start of a file. The result is empty unless the path leads to a
/// regular file that can be read.
std::string start_of_file(const Path& path, std::size_t count);
/// Removes an output file. If the path is a symbolic link, its target is removed and the link stays, to be
/// written through again.
void remove_output(const Path& path);

/// Returns a path's extension in lower case, without the dot.
std::string extension_of(const Path& path);
/// Returns a file's hash, as `xxhsum -H3` would print it. Throws InputError if the file cannot be read.
std::string file_hash(const Path& path);

/// A device and an inode number. They identify a file or a folder, whatever links or letter case lead to it.
using FileId = std::pair<std::uint64_t, std::uint64_t>;
/// Returns the identity of the file or folder at `path`, or nothing if there is none.
std::optional<FileId> file_id(const Path& path);

/// Returns a canonical absolute path, which is the same for every spelling of `path`. The file, or the target
/// of a link, need not exist.
Path resolved(const Path& path);

template <class T> std::string_view as_text(std::span<T> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// A range of a file's bytes, from `start` up to but not including `end`.
struct FileStretch {
    Path path;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

/// Reads a regular file at any offset, to inspect its headers. Bytes that are past the end, or that cannot be
/// read, come back as zeros.
class FileBytes {
public:
    explicit FileBytes(const Path& path) : file_(path, std::ios::binary) {
        std::error_code error;
        const std::uintmax_t length = std::filesystem::file_size(path, error);
        size_ = error ? 0 : length;
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    std::string text(std::uint64_t at, std::size_t count) {
        if (at < window_start_ || at - window_start_ + count > window_.size()) {
            constexpr std::size_t usual_window = 1U << 14U;
            window_start_ = at;
            window_.assign(std::max(count, usual_window), '\0');
            file_.clear();
            file_.seekg(static_cast<std::streamoff>(at)).read(window_.data(), std::ssize(window_));
        }
        return window_.substr(at - window_start_, count);
    }

    /// Reads a big-endian unsigned integer of `count` bytes, at most eight, at the offset `at`.
    std::uint64_t big_number(std::uint64_t at, std::size_t count) { return big_endian(text(at, count)); }
    std::uint64_t little_number(std::uint64_t at, std::size_t count) {
        const std::string bytes = text(at, count);
        return big_endian(std::string(bytes.rbegin(), bytes.rend()));
    }

private:
    std::ifstream file_;
    std::uint64_t size_ = 0;
    /// A cache of the bytes that were read last, which begin at the offset `window_start_`.
    std::string window_;
    std::uint64_t window_start_ = 0;
};

} // namespace seedreel
