#pragma once

#include "batch/batch.hpp"

namespace seedreel {

/// The fewest runs of at most `most` items, of nearly one length.
template <class Item> std::vector<std::span<Item>> even_parts(std::span<Item> items, std::size_t most) {
    const std::size_t count = (items.size() + most - 1) / most;
    std::vector<std::span<Item>> parts;
    parts.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        parts.push_back(items.first(items.size() * (i + 1) / count).subspan(items.size() * i / count));
    }
    return parts;
}

/// How a run's jobs are divided, by what they share and by the machine's memory. No byte depends on it.
struct JobGroups {
    explicit JobGroups(const Batch& batch);

    /// The indices of jobs that have the same pictures, and are made together.
    std::vector<std::vector<std::size_t>> groups;
    /// How many sets of encoders one task may have.
    std::size_t capacity = 1;
    /// How many threads work at once, each with at least one worker: on groups; or, if there is only one,
    /// perhaps on its segments.
    int lanes = 1;
    bool divides_segments = false;
    /// The bytes that all of that takes besides the workers.
    double memory = 0;
};

} // namespace seedreel
