#pragma once

#include "render/frame_renderer.hpp"
#include "render/selection.hpp"

namespace seedreel {

class Destination;

/// An output that is composed from a task's rendered images.
struct TaskOutput {
    /// The index, among the pool's scenes, of the scene whose front layers and stamp this output has.
    std::size_t scene = 0;
    /// The positions of the frames that this output needs, as ascending ranges.
    std::vector<FrameRange> frames;
    /// The output's frame position minus the rendered image's position. It is a whole number of repetitions
    /// of a loop, in frames, and is 0 unless the repetitions share their images.
    std::int64_t shift = 0;
    /// The files that get the frames. Commands that write no files, such as `hash`, have none.
    // NOLINTNEXTLINE(readability-redundant-member-init): may be left out of literals
    std::span<const Destination* const> destinations = {};

    /// Returns the position of the first rendered image from `position` on that this output needs, or
    /// INT64_MAX if there is none.
    [[nodiscard]] std::int64_t next_image(std::int64_t position) const {
        const auto range = std::ranges::upper_bound(frames, position + shift, {}, &FrameRange::end);
        return range != frames.end() ? std::max(range->first - shift, position) : INT64_MAX;
    }
};

/// The unit of planned work: images of one scene and seed, each rendered once, and the outputs that are made
/// from them. A run, its dry run and its progress all read the same list of tasks.
struct RenderTask {
    /// The index, among the pool's scenes, of the scene whose images are rendered.
    std::size_t scene = 0;
    std::int64_t seed = 0;
    /// The selection turns a frame's position into its time. It must outlive the task.
    const Selection* frames = nullptr;
    /// The outputs that are made from the task's images. There are at most `most_outputs_per_image`.
    std::vector<TaskOutput> outputs;
    FrameType type = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    /// Returns a task with one output, which takes every frame of a selection.
    static RenderTask for_all(std::size_t scene, std::int64_t seed, const Selection& selection) {
        return {scene, seed, &selection, {{scene, {{0, selection.count()}}}}};
    }

    /// Returns the position of the first image from `position` on that any output needs, or INT64_MAX if
    /// there is none.
    [[nodiscard]] std::int64_t next_image(std::int64_t position) const {
        std::int64_t next = INT64_MAX;
        for (const TaskOutput& output : outputs) {
            next = std::min(next, output.next_image(position));
        }
        return next;
    }

    /// Returns how many images the task renders.
    [[nodiscard]] std::int64_t image_count() const {
        std::int64_t count = 0;
        for (std::int64_t position = next_image(0); position != INT64_MAX;
             position = next_image(position + 1)) {
            ++count;
        }
        return count;
    }

    /// Returns how many frames the task makes, summed over its outputs.
    [[nodiscard]] std::int64_t frame_count() const {
        std::int64_t count = 0;
        for (const TaskOutput& output : outputs) {
            for (const FrameRange range : output.frames) {
                count += range.count();
            }
        }
        return count;
    }
};

} // namespace seedreel
