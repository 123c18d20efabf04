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

/// Compares two series of frames in order. Its memory is constant.
class VideoComparison {
public:
    VideoComparison(const Tolerance& tolerance, std::function<void(const FrameMeasure&)> report_frame);

    /// Either frame is null once its series has ended.
    void add(const VideoFrame* expected, const VideoFrame* actual);
    enum class Side : std::uint8_t { expected, actual };
    /// For frames that are paired by their stamps: counts one that has no partner, by its stamp's number.
    void add_unpaired(Side side, std::int64_t number);
    void add_damage(const Path& path, const VideoReader& reader);

    /// With pictures of the worst frames.
    [[nodiscard]] Report report(const std::string& title, const ReportPictures& pictures) const;
    /// What makes the two play differently, although their frames may be equal.
    [[nodiscard]] Words warnings() const;
    /// All but the frames.
    [[nodiscard]] Value::Table fields() const;

private:
    struct Pair {
        FrameMeasure measure;
        VideoFrame expected;
        VideoFrame actual;
    };

    /// What one series says of itself, over the frames that have been paired.
    struct Playing {
        Words color_tags;
        double pixel_aspect = 1;
        std::optional<double> first_time;
        std::optional<double> last_time;
        double tick = 0;

        void add(const VideoFrame& frame);
    };

    void measure(Pair pair);
    /// Lower is worse.
    [[nodiscard]] double score(const FrameMeasure& measure) const;
    [[nodiscard]] std::vector<TestResult> tests() const;
    [[nodiscard]] Finding finding_for(const Pair& pair, const ReportPictures& pictures) const;

    Tolerance tolerance_;
    std::function<void(const FrameMeasure&)> report_frame_;
    std::int64_t expected_count_ = 0;
    std::int64_t actual_count_ = 0;
    /// For each side, how many frames had no partner, and the numbers of the first thousand.
    std::array<std::int64_t, 2> unpaired_counts_{};
    std::array<std::vector<std::int64_t>, 2> unpaired_;
    std::optional<double> start_;
    /// The first mismatch of sizes, and the damage.
    TestResult size_{"size"};
    TestResult files_{"files"};

    std::string format_;
    FrameComparer comparer_;
    std::array<Playing, 2> playing_;
    std::int64_t paired_ = 0;
    /// The first that was found.
    std::string loss_;
    Similarity overall_;
    std::int64_t failed_ = 0;
    std::int64_t first_failed_ = 0;
    /// The worst comes first.
    std::vector<Pair> worst_;
    Plot plot_;
};

} // namespace seedreel
