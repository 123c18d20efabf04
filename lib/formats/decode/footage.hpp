#pragma once

#include "formats/decode/decoded_frame.hpp"
#include "image/orientation.hpp"
#include "system/file.hpp"

#include <functional>

namespace seedreel {

struct FootageFrame {
    /// Nothing for a file of a folder that cannot be decoded.
    std::optional<DecodedFrame> picture;
    /// In seconds, where the file says; and the smallest step that its times can take.
    std::optional<double> time;
    double tick = 0;
    /// What the file asks a player to do: a pixel's width over its height, and a turn.
    double pixel_aspect = 1;
    Orientation display;
    /// The sine of any angle by which that turn misses a quarter.
    double tilt = 0;
};

/// Is given a sound's samples, mixed to one channel, with the time of the first and their rate.
using SoundListener = std::function<void(std::span<const double> samples, double time, int rate)>;

/// Anyone's video or folder of frames, read once in the order of showing. It reads on past damage.
class Footage {
public:
    struct Damage {
        /// How many frames came before it.
        std::int64_t position = 0;
        bool is_cut = false;
        std::string message;
    };

    Footage() = default;
    Footage(const Footage&) = delete;
    Footage& operator=(const Footage&) = delete;
    virtual ~Footage() = default;

    /// Nothing at the end. Throws an InputError for a frame that is past the size limit.
    virtual std::optional<FootageFrame> next() = 0;
    /// The first few places, of those that have been read.
    [[nodiscard]] const std::vector<Damage>& damage() const { return damage_; }

protected:
    void note(Damage found) {
        if (constexpr std::size_t most = 100; damage_.size() < most) {
            damage_.push_back(std::move(found));
        }
    }

private:
    std::vector<Damage> damage_;
};

/// Any local file that libav decodes. It cannot lead to another file or to the network. The sound is decoded
/// only for a listener. Throws an InputError if it is no video, unless that is because it was cut short.
std::unique_ptr<Footage> open_video_file(const Path& path, int threads, SoundListener listener = {});
/// The same, or a folder's pictures in the order of the numbers in their names.
std::unique_ptr<Footage> open_footage(const Path& path, int threads, SoundListener listener = {});

/// A still picture in any format that libav or seedreel reads, at its own depth. Throws an InputError if it
/// is not whole.
Picture read_any_picture(const Path& path);

/// Whether the name is that of a still picture, and not hidden.
bool is_picture_name(const Path& path);

} // namespace seedreel
