#include "core/parallel.hpp"

#include "core/interrupt.hpp"

#include <atomic>
#include <thread>
#include <vector>

namespace seedreel {

void parallel_for(std::size_t count, int workers, const std::function<void(std::size_t)>& work) {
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
    {
        std::vector<std::jthread> threads;
        for (int worker = 1; worker < workers && static_cast<std::size_t>(worker) < count; ++worker) {
            threads.emplace_back(serve);
        }
        serve();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace seedreel
