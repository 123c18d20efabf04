#include "post/stamp/code.hpp"

#include "core/base/hash.hpp"
#include "core/base/math.hpp"
#include "core/base/random.hpp"
#include "core/params/units.hpp"

#include <array>

namespace seedreel {
namespace {

/// The fields of a stamp's barcode, in the order in which they are stored. Each is stored from its lowest
/// bit.
enum CodeField : std::uint8_t {
    version,
    last_frame,
    rate_steps,
    width,
    height,
    tones,
    frame_number,
    checksum
};
constexpr std::array<std::size_t, 8> field_bits{11, 25, 28, 14, 14, 1, 25, 32};
using CodeFields = std::array<std::uint64_t, field_bits.size()>;

constexpr std::uint64_t code_version = 1;

std::uint64_t checksum_of(const CodeFields& fields) {
    return hash_items(std::span(fields).first(checksum)) & UINT32_MAX;
}

/// Returns a fixed random mask that is XORed with the barcode. It flips about half of the cells, so that
/// small numbers do not leave whole rows black.
const CodeCells& whitening() {
    static const CodeCells mask = [] {
        CodeCells cells;
        Random random(code_version);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            cells[i] = random.chance(0.5);
        }
        return cells;
    }();
    return mask;
}

} // namespace

CodeCells StampCode::cells() const {
    const auto bits = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
    CodeFields fields{code_version,
                      bits(source.frame_count - 1),
                      bits((source.rate / StampSource::rate_step()).round()),
                      bits(source.size.width - 1),
                      bits(source.size.height - 1),
                      source.has_tones ? 1U : 0U,
                      bits(number)};
    fields[checksum] = checksum_of(fields);
    CodeCells all;
    for (std::size_t field = fields.size(); field-- > 0;) {
        all = all << field_bits[field] | CodeCells(fields[field]);
    }
    return all ^ whitening();
}

std::optional<StampCode> StampCode::read(const CodeCells& cells) {
    CodeFields fields{};
    CodeCells rest = cells ^ whitening();
    for (std::size_t field = 0; field < fields.size(); rest >>= field_bits[field++]) {
        fields[field] = (rest & CodeCells((1ULL << field_bits[field]) - 1)).to_ullong();
    }
    if (fields[version] != code_version || fields[checksum] != checksum_of(fields)) {
        return std::nullopt;
    }
    const auto value = [&fields](CodeField field) { return static_cast<int>(fields[field]); };
    const StampCode code{value(frame_number),
                         {value(last_frame) + 1,
                          value(rate_steps) * StampSource::rate_step(),
                          {value(width) + 1, value(height) + 1},
                          value(tones) != 0}};
    // Anyone can compute the checksum, so the limits of a scene are checked too.
    const bool is_possible = code.number < code.source.frame_count && code.source.rate > 0 &&
                             code.source.frame_count - 1 <= code.source.rate * (max_seconds + 60);
    return is_possible ? std::optional(code) : std::nullopt;
}

namespace {

class Tones final : public Sound {
public:
    Tones(const Fraction& start, std::optional<int> channels)
        : channels_(channels), next_((start * rate).round()) {}

    [[nodiscard]] SoundFormat format() const override { return {rate, channels_.value_or(1)}; }

    std::span<const double> read() override {
        samples_.clear();
        for (const std::int64_t end = next_ + 1024; next_ < end; ++next_) {
            const double time = static_cast<double>(next_ % rate) / rate;
            const double common =
                tone(tone_pitches[static_cast<std::size_t>(next_ / rate) % tone_pitches.size()], time,
                     tone_milliseconds / 1000.0);
            for (int channel = 0; channel < format().channels; ++channel) {
                const int channel_pitch = channels_ == 1 ? channel_pitches.back()
                                                         : channel_pitches[static_cast<std::size_t>(channel)];
                samples_.push_back(common +
                                   (channels_ ? tone(channel_pitch, time - 0.15 - 0.13 * channel, 0.1) : 0));
            }
        }
        return samples_;
    }

private:
    static constexpr int rate = 48'000;

    /// Returns one sample of a sine tone of `pitch` hertz that lasts `length` seconds. `time` is in seconds
    /// from the tone's start, and the sample is 0 outside the tone.
    static double tone(int pitch, double time, double length) {
        // The tone fades in and out over this many seconds, because a sudden start or end would click.
        constexpr double fade = 0.0015;
        const double left = length - time;
        return time >= 0 && left > 0
                   ? tone_amplitude * smoothstep(std::min(time, left) / fade) * direction(pitch * time).y
                   : 0;
    }

    std::optional<int> channels_;
    std::int64_t next_;
    std::vector<double> samples_;
};

} // namespace

std::unique_ptr<Sound> stamp_tones(const Fraction& start, std::optional<int> channels) {
    return std::make_unique<Tones>(start, channels);
}

} // namespace seedreel
