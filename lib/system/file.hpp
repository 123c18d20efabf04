#pragma once

#include <cstdint>
#include <filesystem>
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

} // namespace seedreel
