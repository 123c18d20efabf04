#include "heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace seedreel::app {

void prepare_heap() {
#ifdef __GLIBC__
    // Frame-sized blocks are freed and taken again many times a second; keep their pages.
    constexpr int reserve = 256 << 20;
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 2 * reserve);

    // Faulting canvases in a small page at a time is a quarter of the start-up. So grow the heap once,
    // which takes only addresses, and ask for huge pages there.
    auto* start = static_cast<char*>(sbrk(0));
    start -= reinterpret_cast<std::uintptr_t>(start) % static_cast<std::uintptr_t>(getpagesize());
    mallopt(M_TOP_PAD, reserve);
    void* volatile block = std::malloc(16 << 20);
    std::free(block);
    mallopt(M_TOP_PAD, 128 << 10);
    madvise(start, static_cast<std::size_t>(static_cast<char*>(sbrk(0)) - start), MADV_HUGEPAGE);
#endif
}

} // namespace seedreel::app
