#include "core/system/parallel.hpp"

#include "core/system/interrupt.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

namespace seedreel {

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    const auto serve = [&] {
        try {
            for (std::size_t item = next++; item < count && !failed; item = next++) {
                throw_if_interrupted();
                work(item);
            }
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    };
    std::vector<std::thread> helpers;
    try {
        while (helpers.size() + 1 < std::min(count, static_cast<std::size_t>(threads))) {
            helpers.emplace_back(serve);
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads do the same work
    }
    serve();
    for (std::thread& helper : helpers) {
        helper.join();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace seedreel
