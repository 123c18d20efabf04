#pragma once

#include "core/system/file.hpp"

#include <csignal>
#include <cstddef>
#include <functional>
#include <span>
#include <sys/types.h>
#include <type_traits>

namespace seedreel {

/// Zeroed memory that this process shares with the children that it forks later. A page costs nothing until
/// it is touched.
class SharedMemory {
public:
    /// Maps `size` bytes. Throws std::bad_alloc if that fails.
    explicit SharedMemory(std::size_t size);
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    [[nodiscard]] std::byte* data() const { return bytes_.data(); }
    /// Keeps the memory from being inherited by children that are forked from now on.
    void stop_sharing() const;

private:
    std::span<std::byte> bytes_;
};

/// One end of a connection between two processes. A message is a plain struct, and arrives whole.
class Channel {
public:
    explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

    /// `send` and `receive` block until one message has passed. They return false if the other process has
    /// ended.
    template <class Message> [[nodiscard]] bool send(const Message& message) const {
        static_assert(std::is_trivially_copyable_v<Message>);
        return send_bytes(&message, sizeof message);
    }
    template <class Message> [[nodiscard]] bool receive(Message& message) const {
        static_assert(std::is_trivially_copyable_v<Message>);
        return receive_bytes(&message, sizeof message);
    }

    /// `send_all` and `receive_all` pass several structs as one message, and the receiver must know how many.
    /// They block, and return false if the other process has ended.
    template <class Message> [[nodiscard]] bool send_all(std::span<const Message> messages) const {
        static_assert(std::is_trivially_copyable_v<Message>);
        return send_bytes(messages.data(), messages.size_bytes());
    }
    template <class Message> [[nodiscard]] bool receive_all(std::span<Message> messages) const {
        return receive_bytes(messages.data(), messages.size_bytes());
    }

    /// Returns the socket's file descriptor, for use with poll.
    [[nodiscard]] int descriptor() const { return socket_.number(); }

private:
    bool send_bytes(const void* bytes, std::size_t size) const;
    bool receive_bytes(void* bytes, std::size_t size) const;

    Descriptor socket_;
};

/// A forked copy of this process, which cannot outlive its parent. Create it on the main thread, while no
/// other thread runs.
class ChildProcess {
public:
    /// Whether the child leaves stop signals to its parent, or handles them as the parent does.
    enum class StopSignals : std::uint8_t { ignored, handled };

    /// Forks a child that runs `main` and exits. Throws MachineError if the fork fails.
    explicit ChildProcess(const std::function<void(const Channel&)>& main,
                          StopSignals signals = StopSignals::ignored);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    [[nodiscard]] const Channel& channel() const { return channel_; }
    /// Sends the child a signal, without waiting for it to end.
    void stop(int signal = SIGKILL) const;
    /// Waits for the child to end, and returns how it ended, such as "signal 9 (Killed)" or "status 1".
    std::string wait();

private:
    pid_t id_ = -1;
    Channel channel_;
};

} // namespace seedreel
