#pragma once

#include "image/frame.hpp"

namespace seedreel {

/// The end of the frame path. It is given frames in rising order, on one thread at a time. A sink that is
/// destroyed before `finish`, which can fail, removes what it had begun.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    virtual void write(const Frame& frame) = 0;
    virtual void finish() {}
};

} // namespace seedreel
