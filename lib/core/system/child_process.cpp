#include "core/system/child_process.hpp"

#include "core/base/error.hpp"
#include "core/system/interrupt.hpp"

#include <cstring>
#include <fmt/format.h>
#include <new>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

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

namespace {

/// Makes a system call, and repeats it for as long as it fails with EINTR.
template <class Call> auto uninterrupted(Call call) {
    auto result = call();
    while (result < 0 && errno == EINTR) {
        result = call();
    }
    return result;
}

[[noreturn]] void fail_to_fork() {
    throw MachineError("cannot start a worker process: " + std::generic_category().message(errno));
}

[[noreturn]] void run_as_child(pid_t parent, const std::function<void(const Channel&)>& main,
                               const Channel& channel) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The parent may have died before PR_SET_PDEATHSIG took effect.
    if (getppid() == parent) {
        main(channel);
    }
    // Returning would run the parent's destructors.
    _exit(0);
}

} // namespace

bool Channel::send_bytes(const void* bytes, std::size_t size) const {
    return uninterrupted([&] { return ::send(socket_.number(), bytes, size, MSG_NOSIGNAL); }) > 0;
}

bool Channel::receive_bytes(void* bytes, std::size_t size) const {
    return uninterrupted([&] { return recv(socket_.number(), bytes, size, 0); }) > 0;
}

ChildProcess::ChildProcess(const std::function<void(const Channel&)>& main, StopSignals signals) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail_to_fork();
    }
    channel_ = Channel(Descriptor(ends[0]));
    const Channel childs_end{Descriptor(ends[1])};
    const pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0) {
        fail_to_fork();
    }
    if (id_ == 0) {
        channel_ = Channel();
        for (const int signal : signals == StopSignals::ignored ? stop_signals : std::span<const int>()) {
            static_cast<void>(std::signal(signal, SIG_IGN));
        }
        run_as_child(parent, main, childs_end);
    }
}

ChildProcess::~ChildProcess() {
    if (id_ > 0) {
        stop();
        wait();
    }
}

void ChildProcess::stop(int signal) const {
    if (id_ > 0) {
        kill(id_, signal);
    }
}

std::string ChildProcess::wait() {
    int status = 0;
    if (const pid_t id = std::exchange(id_, -1); id > 0) {
        uninterrupted([&] { return waitpid(id, &status, 0); });
    }
    return WIFSIGNALED(status) ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                               : fmt::format("status {}", WEXITSTATUS(status));
}

} // namespace seedreel
