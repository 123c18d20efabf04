#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace seedreel {

/// The source's number for each frame of a file, or nothing where it could not be read. It is kept as runs,
/// so a faithful file of any length takes one.
class FrameSources {
public:
    void add(std::optional<std::int64_t> number) {
        if (!runs_.empty() && runs_.back().at(runs_.back().length) == number) {
            ++runs_.back().length;
        } else {
            runs_.push_back({number, 1});
        }
    }

    template <class Use> void for_each(const Use& use) const {
        for (const Run& run : runs_) {
            for (std::int64_t i = 0; i < run.length; ++i) {
                use(run.at(i));
            }
        }
    }

private:
    struct Run {
        std::optional<std::int64_t> first;
        std::int64_t length;

        [[nodiscard]] std::optional<std::int64_t> at(std::int64_t index) const {
            return first ? std::optional(*first + index) : std::nullopt;
        }
    };

    std::vector<Run> runs_;
};

} // namespace seedreel
