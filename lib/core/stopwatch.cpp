#include "core/stopwatch.hpp"

#include <sys/mman.h>

#include <new>

namespace seedreel {

Stopwatch::Totals& Stopwatch::totals() {
    static Totals unshared{};
    static void* const page =
        mmap(nullptr, sizeof(Totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    static Totals* const shared = page == MAP_FAILED ? &unshared : new (page) Totals{};
    return *shared;
}

} // namespace seedreel
