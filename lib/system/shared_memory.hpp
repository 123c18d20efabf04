#pragma once

#include <cstddef>
#include <span>

namespace seedreel {

/// Zeroed memory that this process shares with the children that it forks later. A page costs nothing until
/// it is touched.
class SharedMemory {
public:
    /// Throws std::bad_alloc.
    explicit SharedMemory(std::size_t size);
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    [[nodiscard]] std::byte* data() const { return bytes_.data(); }
    /// Children that are forked from now on will not have it.
    void stop_sharing() const;

private:
    std::span<std::byte> bytes_;
};

} // namespace seedreel
