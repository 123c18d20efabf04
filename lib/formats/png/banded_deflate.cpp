#include "formats/png/banded_deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <cassert>
#include <memory>

namespace seedreel {

void BandedDeflate::reset(std::size_t band_bytes, std::size_t bands, std::uint16_t window_bits) {
    window_bits_ = window_bits;
    band_bytes_ = band_bytes;
    bands_.assign(bands, {});
    tables_.resize(ISAL_DEF_LVL1_LARGE);
    output_.resize(band_bytes + band_bytes / 8 + 1024);
}

void BandedDeflate::compress_band(std::span<std::uint8_t> data, bool is_last, Band& band) {
    const auto stream = std::make_unique_for_overwrite<isal_zstream>();
    isal_deflate_init(stream.get());
    stream->level = 1;
    stream->hist_bits = window_bits_;
    stream->level_buf = tables_.data();
    stream->level_buf_size = static_cast<std::uint32_t>(tables_.size());
    stream->next_in = data.data();
    stream->next_out = output_.data();
    stream->avail_out = static_cast<std::uint32_t>(output_.size());
    const auto feed = [&](std::size_t count, bool ends) {
        stream->avail_in = static_cast<std::uint32_t>(count);
        stream->flush = ends ? NO_FLUSH : SYNC_FLUSH;
        stream->end_of_stream = ends ? 1 : 0;
        [[maybe_unused]] const int status = isal_deflate(stream.get());
        assert(status == COMP_OK && stream->avail_in == 0);
    };
    // When ISA-L 2.30's fast loop begins a stream, it hashes an address in place of the data, and its output
    // varies from run to run. A first part of 4 to 16 bytes has its other loop begin the stream.
    const std::size_t first = std::min<std::size_t>(8, data.size() - 1);
    feed(first, false);
    feed(data.size() - first, is_last);
    band.bytes.assign(output_.data(), stream->next_out);
    band.checksum = isal_adler32(1, data.data(), data.size());
}

std::vector<std::uint8_t> BandedDeflate::compress(std::span<std::uint8_t> data) {
    std::vector<std::uint8_t> stream{0x78, 0x01};
    uLong checksum = 1;
    for (Band& band : bands_) {
        const std::span<std::uint8_t> part = data.first(std::min(band_bytes_, data.size()));
        data = data.subspan(part.size());
        if (band.bytes.empty()) {
            compress_band(part, data.empty(), band);
        }
        stream.insert(stream.end(), band.bytes.begin(), band.bytes.end());
        checksum = adler32_combine(checksum, band.checksum, static_cast<z_off_t>(part.size()));
    }
    for (const unsigned shift : {24U, 16U, 8U, 0U}) {
        stream.push_back(static_cast<std::uint8_t>(checksum >> shift));
    }
    return stream;
}

} // namespace seedreel
