#pragma once

#include "core/system/file.hpp"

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

/// One end of a connection between two processes. A message is a plain struct, and arrives whole.
class Channel {
public:
    explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

    /// These wait, and return false if the other process has ended.
    template <class Message> [[nodiscard]] bool send(const Message& message) const {
        static_assert(std::is_trivially_copyable_v<Message>);
        return send_bytes(&message, sizeof message);
    }
    template <class Message> [[nodiscard]] bool receive(Message& message) const {
        static_assert(std::is_trivially_copyable_v<Message>);
        return receive_bytes(&message, sizeof message);
    }

    /// These two do the same for several structs in one message. The receiver must know how many there are.
    template <class Message> [[nodiscard]] bool send_all(std::span<const Message> messages) const {
        static_assert(std::is_trivially_copyable_v<Message>);
        return send_bytes(messages.data(), messages.size_bytes());
    }
    template <class Message> [[nodiscard]] bool receive_all(std::span<Message> messages) const {
        return receive_bytes(messages.data(), messages.size_bytes());
    }

    /// For poll.
    [[nodiscard]] int descriptor() const { return socket_.number(); }

private:
    bool send_bytes(const void* bytes, std::size_t size) const;
    bool receive_bytes(void* bytes, std::size_t size) const;

    Descriptor socket_;
};

/// A forked copy of this process. It leaves stop signals to its parent, and cannot outlive it.
/// Make it on the main thread, while no other thread runs.
class ChildProcess {
public:
    /// The copy runs `main` and exits. Throws MachineError if there can be no copy.
    explicit ChildProcess(const std::function<void(const Channel&)>& main);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    [[nodiscard]] const Channel& channel() const { return channel_; }
    /// Kills it, without waiting.
    void stop() const;
    /// Waits for its end, and says what that was: "signal 9 (Killed)" or "status 1".
    std::string wait();

private:
    pid_t id_ = -1;
    Channel channel_;
};

} // namespace seedreel
