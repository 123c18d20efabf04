// The layout of a frame is that of SMPTE RDD 36. Its numbers are big-endian.
#include "formats/video/prores_alpha.hpp"

#include <bit>
#include <cstdint>
#include <stdexcept>

namespace seedreel {
namespace {

/// These throw std::out_of_range past the end.
std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t width) {
    std::size_t number = 0;
    for (std::size_t i = 0; i < width; ++i) {
        number = number << 8U | static_cast<unsigned char>(bytes.at(at + i));
    }
    return number;
}

void set_number(std::string& bytes, std::size_t at, std::size_t width, std::size_t number) {
    for (std::size_t i = width; i-- > 0; number >>= 8U) {
        bytes.at(at + i) = static_cast<char>(number);
    }
}

/// Alpha is a series of pairs: a difference from the last value, and a run, which is how often the value
/// comes. `first_bit` is where it starts in the slice. If the last run is missing, this adds it: a run of one
/// is the bit 1.
void end_alpha(std::string& slice, std::size_t first_bit, std::size_t pixels, std::size_t depth) {
    std::size_t at = first_bit;
    const auto take = [&](std::size_t count) {
        std::size_t bits = 0;
        for (; count > 0; --count, ++at) {
            bits = bits << 1U | (number_at(slice, at / 8, 1) >> (7 - at % 8) & 1U);
        }
        return bits;
    };
    for (std::size_t done = 0; done < pixels;) {
        const std::size_t short_difference = depth == 8 ? 4 : 7;
        take(take(1) == 1 ? depth : short_difference);
        if (done + 1 == pixels) {
            slice.resize(at / 8 + 1);
            slice.back() = static_cast<char>(static_cast<unsigned char>(slice.back()) | 0x80U >> at % 8);
            return;
        }
        std::size_t repeats = 0;
        if (take(1) == 0) {
            repeats = take(4);
            repeats = repeats > 0 ? repeats : take(11);
        }
        done += 1 + repeats;
    }
}

std::string with_whole_alpha(std::string_view frame, std::size_t depth) {
    constexpr std::size_t frame_header = 8;
    const std::size_t picture = frame_header + number_at(frame, frame_header, 2);
    const std::size_t slice_count = number_at(frame, picture + 5, 2);
    const std::size_t size_table = picture + number_at(frame, picture, 1) / 8;
    const std::size_t widest_slice = std::size_t{1} << (number_at(frame, picture + 7, 1) >> 4U);
    const std::size_t row_blocks = (number_at(frame, frame_header + 8, 2) + 15) / 16;

    std::size_t next = size_table + 2 * slice_count;
    std::string mended(frame.substr(0, next));
    for (std::size_t index = 0, column = 0; index < slice_count; ++index) {
        std::string slice(frame.substr(next, number_at(frame, size_table + 2 * index, 2)));
        next += slice.size();
        // At a row's end, slices halve in width until they fit.
        const std::size_t blocks = std::min(widest_slice, std::bit_floor(row_blocks - column));
        column = column + blocks < row_blocks ? column + blocks : 0;
        const std::size_t alpha = number_at(slice, 0, 1) / 8 + number_at(slice, 2, 2) +
                                  number_at(slice, 4, 2) + number_at(slice, 6, 2);
        end_alpha(slice, 8 * alpha, 256 * blocks, depth);
        set_number(mended, size_table + 2 * index, 2, slice.size());
        mended += slice;
    }
    set_number(mended, picture + 1, 4, number_at(frame, picture + 1, 4) + mended.size() - next);
    mended += frame.substr(next);
    set_number(mended, 0, 4, mended.size());
    return mended;
}

} // namespace

std::string mended_prores_frame(std::string_view frame) {
    constexpr std::size_t version_at = 10;
    constexpr std::size_t alpha_type_at = 25;
    try {
        const std::size_t depth = 8 * (number_at(frame, alpha_type_at, 1) & 0xfU);
        std::string mended = depth > 0 ? with_whole_alpha(frame, depth) : std::string(frame);
        set_number(mended, version_at, 2, 1);
        return mended;
    } catch (const std::out_of_range&) {
        return std::string(frame);
    }
}

} // namespace seedreel
