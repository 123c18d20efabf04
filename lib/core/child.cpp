#include "core/child.hpp"

#include "core/interrupt.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace seedreel {

void* shared_page() {
    void* page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
        throw std::bad_alloc();
    }
    return page;
}

Child::Child(const std::function<void(const Send&)>& work) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) {
        return;
    }
    pipe_ = Descriptor(ends[0]);
    const Descriptor sending(ends[1]);
    id_ = fork();
    if (id_ != 0) {
        return;
    }
    // If the parent is killed, the next write fails and ends this too.
    pipe_ = Descriptor();
    try {
        work([&sending](std::string_view bytes) { write_all(sending.number(), bytes, "a pipe"); });
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

Child::~Child() {
    if (id_ > 0) {
        kill(id_, SIGKILL);
        while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
}

bool Child::receive(std::span<std::byte> bytes) {
    while (pipe_ && !bytes.empty()) {
        throw_if_interrupted();
        if (const ssize_t count = read(pipe_.number(), bytes.data(), bytes.size()); count > 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        } else if (count == 0 || errno != EINTR) {
            pipe_ = Descriptor();
        }
    }
    return bytes.empty();
}

} // namespace seedreel
