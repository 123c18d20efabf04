#include "system/shared_memory.hpp"

#include <sys/mman.h>

#include <new>

namespace seedreel {

SharedMemory::SharedMemory(std::size_t size) {
    void* start =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        throw std::bad_alloc();
    }
    bytes_ = {static_cast<std::byte*>(start), size};
}

SharedMemory::~SharedMemory() { munmap(bytes_.data(), bytes_.size()); }

void SharedMemory::stop_sharing() const { madvise(bytes_.data(), bytes_.size(), MADV_DONTFORK); }

} // namespace seedreel
