#pragma once

#include "formats/decode/footage.hpp"
#include "golden/comparison.hpp"
#include "golden/report.hpp"

namespace seedreel {

struct FrameMeasure {
    std::int64_t position = 0;
    double time = 0;
    Similarity similarity;
    /// Samples that differ by more than the tolerance's levels.
    std::int64_t differing = 0;
    bool passed = true;

    [[nodiscard]] Value value() const;
};

/// Compares two series of frames in order, plane by plane as they are stored. Where their formats differ, RGB
/// is converted to the other's, or else the actual frame to the expected one's. Its memory is constant.
class VideoComparison {
public:
    VideoComparison(Tolerance tolerance, std::function<void(const FrameMeasure&)> report_frame);

    /// Either frame is null once its series has ended.
    void add(const FootageFrame* expected, const FootageFrame* actual);
    void add_damage(const Path& path, const Footage& footage);

    /// The worst frames' pictures are written to `folder`, unless that is empty.
    [[nodiscard]] Report report(const std::string& title, const Path& folder) const;
    /// All but the frames.
    [[nodiscard]] Value::Table fields() const;

private:
    struct Pair {
        FrameMeasure measure;
        DecodedFrame expected;
        DecodedFrame actual;
    };

    void measure(Pair pair);
    /// Lower is worse.
    [[nodiscard]] double score(const FrameMeasure& measure) const;
    [[nodiscard]] std::vector<TestResult> tests() const;
    [[nodiscard]] Finding finding_for(const Pair& pair, const Path& folder) const;

    Tolerance tolerance_;
    std::function<void(const FrameMeasure&)> report_frame_;
    std::int64_t expected_count_ = 0;
    std::int64_t actual_count_ = 0;
    std::optional<double> start_;
    /// The first mismatch of sizes, and the damage.
    TestResult size_{"size"};
    TestResult files_{"files"};

    std::string format_;
    std::array<Raster<std::uint16_t>, 8> planes_;
    Similarity overall_;
    std::int64_t failed_ = 0;
    std::int64_t first_failed_ = 0;
    /// The worst comes first.
    std::vector<Pair> worst_;
    Plot plot_;
};

} // namespace seedreel
