#pragma once

#include <cstdint>
#include <filesystem>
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

/// The folder that holds `path`: "." for a bare name.
Path folder_of(const Path& path);

/// The same text for every spelling of a path, whether or not it exists.
Path resolved(const Path& path);

template <class T> std::string_view as_text(std::span<T> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

} // namespace seedreel
