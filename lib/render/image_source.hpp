#pragma once

#include "render/stages/background.hpp"

namespace seedreel {

namespace gl {
struct Device;
}

/// Draws what a scene shows before its lens and its layers: either a simulation or a sequence of shots.
class ImageSource {
public:
    ImageSource() = default;
    ImageSource(const ImageSource&) = delete;
    ImageSource& operator=(const ImageSource&) = delete;
    virtual ~ImageSource() = default;

    /// Draws one moment. The drawing is valid until the next call. A simulation may use up to `threads`
    /// threads to seek to a distant time.
    virtual Drawing draw(std::int64_t seed, const FrameTime& time, int threads) = 0;
    /// Returns the hash of the simulation state that the last drawing showed.
    [[nodiscard]] virtual std::uint64_t state() const = 0;
};

/// Creates the source that draws a scene's simulation. The scene and the device must outlive the source.
std::unique_ptr<ImageSource> make_simulation_source(gl::Device& device, const Scene& scene, Size size);
/// Creates the source that draws a sequence of shots. The scene and the device must outlive the source.
std::unique_ptr<ImageSource> make_sequence_source(gl::Device& device, const Scene& scene, Size size);

} // namespace seedreel
