#pragma once

#include "core/frame.hpp"

namespace seedreel {

/// Takes one renderer's frames in rising order, on one thread at a time. Output exists only after
/// `finish`, which can fail; a sink that is destroyed before that removes what it had begun.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    /// Whether it wants only opaque 4:2:0 and keeps its last frame, so that patches will do.
    [[nodiscard]] virtual bool takes_patches() const { return false; }
    virtual void write(const Frame& frame) = 0;
    virtual void finish() {}
};

} // namespace seedreel
