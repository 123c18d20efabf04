#pragma once

#include "core/file.hpp"

#include <sys/types.h>

#include <functional>

namespace seedreel {

/// A page of zeros that copies made from now on share with this process. It lasts until the process ends.
void* shared_page();

/// A forked copy of this process, which sends bytes back. Make it before the process starts any thread.
class Child {
public:
    using Send = std::function<void(std::string_view)>;

    /// The copy runs `work` and ends, in silence if that throws. If there can be no copy, nothing comes back.
    explicit Child(const std::function<void(const Send&)>& work);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    /// Ends the copy if it is still at work.
    ~Child();

    /// Waits to fill `bytes`. Returns false if the copy has ended without sending enough.
    bool receive(std::span<std::byte> bytes);

private:
    pid_t id_ = -1;
    Descriptor pipe_;
};

} // namespace seedreel
