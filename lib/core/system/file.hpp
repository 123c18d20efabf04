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

/// Owns a file descriptor; -1 is none.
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
    /// Leaves the closing to the caller.
    int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

/// Reads a file or a pipe from front to back; "-" is standard input. Failures are InputErrors.
class InputFile {
public:
    explicit InputFile(Path path);

    /// `count` bytes, or fewer at the end.
    std::string read(std::size_t count);

private:
    Path path_;
    Descriptor descriptor_;
};

/// Throws a MachineError that gives the reason for `errno`.
[[noreturn]] void fail_to_write(const Path& path);

/// Writes all the bytes. `name` is for the error. A closed pipe interrupts the process as SIGPIPE would.
void write_all(int descriptor, std::string_view bytes, const Path& name);

/// Writes to standard output, and notices a signal even while a pipe's reader is asleep.
void write_standard_output(std::string_view bytes);

/// The folder that holds `path`: "." for a bare name.
Path folder_of(const Path& path);

/// Up to `count` bytes. Empty unless the path leads to a plain file that can be read.
std::string start_of_file(const Path& path, std::size_t count);
/// Removes a file. If the path is a symbolic link, the link stays, to be written through again.
void remove_output(const Path& path);

/// In lower case, without the dot.
std::string extension_of(const Path& path);
/// What `xxhsum -H3` prints for a file. Throws InputError.
std::string file_hash(const Path& path);

/// Tells files and folders apart, whatever links or letter case lead to them.
using FileId = std::pair<std::uint64_t, std::uint64_t>;
/// Nothing if the path leads nowhere.
std::optional<FileId> file_id(const Path& path);

/// The same text for every spelling of a path, whether or not it exists, or the file that it links to does.
Path resolved(const Path& path);

template <class T> std::string_view as_text(std::span<T> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// Some of a file's bytes, up to but without `end`.
struct FileStretch {
    Path path;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
};

/// Reads a plain file at any place, to look at its headers. Past its end, or if it cannot be read, there are
/// zeros.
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

    /// Of up to eight bytes.
    std::uint64_t big_number(std::uint64_t at, std::size_t count) { return big_endian(text(at, count)); }
    std::uint64_t little_number(std::uint64_t at, std::size_t count) {
        const std::string bytes = text(at, count);
        return big_endian(std::string(bytes.rbegin(), bytes.rend()));
    }

private:
    std::ifstream file_;
    std::uint64_t size_ = 0;
    /// The bytes that were read last.
    std::string window_;
    std::uint64_t window_start_ = 0;
};

} // namespace seedreel
