#pragma once

#include "base/text.hpp"
#include "system/file.hpp"

#include <fstream>

namespace seedreel {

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
