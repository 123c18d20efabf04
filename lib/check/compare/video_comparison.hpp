#pragma once

#include "check/compare/frame_comparer.hpp"
#include "check/report/report.hpp"

namespace seedreel {

struct FrameMeasure {
    std::int64_t position = 0;
    double time = 0;
    Measures measures;
    bool passed = true;

    [[nodiscard]] Value value() const;
};

/// Compares two videos frame by frame, in order. Its memory use does not grow with their length.
class VideoComparison {
public:
    VideoComparison(const Tolerance& tolerance, std::function<void(const FrameMeasure&)> report_frame);

    /// Compares the next pair of frames. Either pointer is null once its video has ended.
    void add(const VideoFrame* expected, const VideoFrame* actual);
    enum class Side : std::uint8_t { expected, actual };
    /// Records a frame that has no partner, when frames are paired by their stamps. `number` is the frame
    /// number in its stamp.
    void add_unpaired(Side side, std::int64_t number);
    void add_damage(const Path& path, const VideoReader& reader);

    /// Returns the comparison's report, and writes pictures of the worst frames for it. `file_number` keeps
    /// their names apart from those of other videos in one report.
    [[nodiscard]] Report report(const std::string& title, const ReportPictures& pictures,
                                std::size_t file_number) const;
    /// Returns warnings about what makes the two videos play differently even if their frames are equal:
    /// colour tags, pixel aspect ratio and frame rate.
    [[nodiscard]] Words warnings() const;
    /// Returns the fields of the JSON result, except for the list of frames.
    [[nodiscard]] Value::Table fields() const;

private:
    struct Pair {
        FrameMeasure measure;
        VideoFrame expected;
        VideoFrame actual;
    };

    /// One video's metadata for playback, gathered from the frames that have been paired.
    struct Playing {
        Words color_tags;
        double pixel_aspect = 1;
        std::optional<double> first_time;
        std::optional<double> last_time;
        double tick = 0;

        void add(const VideoFrame& frame);
    };

    void measure(Pair pair);
    /// Returns the number that a frame is plotted and ranked by: its SSIM, or its capped PSNR. Lower is
    /// worse.
    [[nodiscard]] double score(const FrameMeasure& measure) const;
    [[nodiscard]] std::vector<TestResult> tests() const;
    [[nodiscard]] Finding finding_for(const Pair& pair, const ReportPictures& pictures,
                                      std::size_t file_number) const;

    Tolerance tolerance_;
    std::function<void(const FrameMeasure&)> report_frame_;
    std::int64_t expected_count_ = 0;
    std::int64_t actual_count_ = 0;
    /// For each side, how many frames had no partner, and the numbers of the first thousand.
    std::array<std::int64_t, 2> unpaired_counts_{};
    std::array<std::vector<std::int64_t>, 2> unpaired_;
    std::optional<double> start_;
    /// The test that holds the first mismatch of frame sizes.
    TestResult size_{"size"};
    /// The test that holds the damage found in either file.
    TestResult files_{"files"};

    std::string format_;
    FrameComparer comparer_;
    std::array<Playing, 2> playing_;
    std::int64_t paired_ = 0;
    /// The first message about lost colour or alpha, or an empty string.
    std::string loss_;
    Similarity overall_;
    std::int64_t failed_ = 0;
    std::int64_t first_failed_ = 0;
    /// The few pairs of frames with the worst scores, with the worst first.
    std::vector<Pair> worst_;
    Plot plot_;
};

} // namespace seedreel
