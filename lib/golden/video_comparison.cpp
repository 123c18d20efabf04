#include "golden/video_comparison.hpp"

#include "params/units.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Equal frames have an infinite PSNR, and are plotted at this.
constexpr double highest_plotted_psnr = 100;

bool goes_by_ssim(const Tolerance& tolerance) { return tolerance.min_ssim && !tolerance.min_psnr; }

std::int64_t count_differing(std::span<const std::uint16_t> a, std::span<const std::uint16_t> b,
                             int allowed) {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        count += std::abs(a[i] - b[i]) > allowed ? 1 : 0;
    }
    return count;
}

} // namespace

Value FrameMeasure::value() const {
    Value::Table fields{{"frame", position}, {"passed", passed}, {"differing_samples", differing}};
    std::ranges::move(similarity_fields(similarity), std::back_inserter(fields));
    return fields;
}

VideoComparison::VideoComparison(Tolerance tolerance, std::function<void(const FrameMeasure&)> report_frame)
    : tolerance_(tolerance), report_frame_(std::move(report_frame)),
      plot_(goes_by_ssim(tolerance) ? "SSIM" : "PSNR, in dB") {
    if (tolerance.is_by_similarity()) {
        plot_.set_limit(goes_by_ssim(tolerance) ? *tolerance.min_ssim : *tolerance.min_psnr);
    }
}

double VideoComparison::score(const FrameMeasure& measure) const {
    return goes_by_ssim(tolerance_) ? measure.similarity.ssim()
                                    : std::min(measure.similarity.psnr(), highest_plotted_psnr);
}

void VideoComparison::add(const FootageFrame* expected, const FootageFrame* actual) {
    const std::int64_t position = expected_count_;
    expected_count_ += expected != nullptr ? 1 : 0;
    actual_count_ += actual != nullptr ? 1 : 0;
    if (expected == nullptr || actual == nullptr || !expected->picture || !actual->picture) {
        return;
    }
    if (const Size wanted = expected->picture->size(); wanted != actual->picture->size()) {
        if (size_.findings.empty()) {
            size_.findings.push_back({"different",
                                      fmt::format("the sizes differ: expected {}, got {}", size_text(wanted),
                                                  size_text(actual->picture->size())),
                                      position});
        }
        return;
    }
    // Two streams with no timestamps are plotted at 30 frames a second.
    const double time = actual->time.value_or(expected->time.value_or(static_cast<double>(position) / 30));
    start_ = start_.value_or(time);
    measure({{position, time - *start_, {}}, *expected->picture, *actual->picture});
}

void VideoComparison::measure(Pair pair) {
    const DecodedFrame& model = pair.expected.is_rgb() && !pair.actual.is_rgb() ? pair.actual : pair.expected;
    const DecodedFrame a = pair.expected.converted_like(model);
    const DecodedFrame b = pair.actual.converted_like(model);
    format_ = model.format();
    FrameMeasure& result = pair.measure;
    for (std::size_t index = 0; index < model.plane_count(true); ++index) {
        auto& expected = planes_[2 * index];
        auto& actual = planes_[2 * index + 1];
        a.read_plane(index, expected);
        b.read_plane(index, actual);
        // Alpha that is opaque in both would only flatter the measures.
        const auto is_opaque = [&](std::uint16_t alpha) { return alpha == model.highest_level(); };
        if (index < model.plane_count(false) || !std::ranges::all_of(expected.values(), is_opaque) ||
            !std::ranges::all_of(actual.values(), is_opaque)) {
            result.similarity += Similarity(expected, actual, model.highest_level());
            result.differing += count_differing(expected.values(), actual.values(),
                                                tolerance_.levels * model.highest_level() / 255);
        }
    }
    result.passed = tolerance_.accepts(result.differing, result.similarity);
    overall_ += result.similarity;
    plot_.add(result.time, score(result));
    if (!result.passed) {
        first_failed_ = failed_++ == 0 ? result.position : first_failed_;
        plot_.mark(result.time,
                   fmt::format("frame {}: {}", result.position, tolerance_.text_of(result.similarity)));
    }
    report_frame_(result);

    constexpr std::size_t most_kept = 3;
    worst_.push_back(std::move(pair));
    std::ranges::stable_sort(
        worst_, {}, [this](const Pair& each) { return std::pair{each.measure.passed, score(each.measure)}; });
    if (worst_.size() > most_kept) {
        worst_.pop_back();
    }
}

void VideoComparison::add_damage(const Path& path, const Footage& footage) {
    for (const Footage::Damage& each : footage.damage()) {
        files_.findings.push_back({each.is_cut ? "cut" : "damaged",
                                   fmt::format("at frame {}: {}", each.position, each.message), std::nullopt,
                                   path});
    }
}

std::vector<TestResult> VideoComparison::tests() const {
    TestResult count{"count"};
    if (expected_count_ != actual_count_) {
        count.findings.push_back({"different", fmt::format("the counts of frames differ: expected {}, got {}",
                                                           expected_count_, actual_count_)});
    }
    TestResult pictures{"pictures", {}, overall_.is_measured() ? "" : "no two frames could be compared"};
    if (failed_ > 0) {
        pictures.findings.push_back(
            {"different",
             fmt::format(
                 "{} {}, the first at frame {}{}", counted(static_cast<std::size_t>(failed_), "frame"),
                 failed_ == 1 ? "fails" : "fail", first_failed_,
                 tolerance_.is_by_similarity() ? "" : "; for a lossy copy, give --min-psnr or --min-ssim")});
    }
    return {files_, count, size_, pictures};
}

Finding VideoComparison::finding_for(const Pair& pair, const Path& folder) const {
    const FrameMeasure& own = pair.measure;
    Finding finding{
        own.passed ? "passed" : "different",
        fmt::format("at frame {} ({:.3f} s): {}", own.position, own.time, tolerance_.text_of(own.similarity)),
        own.position};
    finding.is_failure = !own.passed;
    if (!folder.empty()) {
        finding.pictures = fmt::format("case0-frame{}", own.position);
        finding.has_expected = true;
        const Picture expected{pair.expected.to_image(max_side), {}, {}};
        write_report_pictures(folder / finding.pictures, {pair.actual.to_image(max_side), {}, {}}, &expected,
                              tolerance_);
    }
    return finding;
}

Report VideoComparison::report(const std::string& title, const Path& folder) const {
    Report result{title, "", tests(), plot_};
    for (const Pair& pair : worst_) {
        if (!pair.measure.passed || std::isfinite(pair.measure.similarity.psnr())) {
            result.tests.back().findings.push_back(finding_for(pair, folder));
        }
    }
    result.summary = fmt::format("{}: {}", result.failures() > 0 ? "failed" : "passed",
                                 counted(static_cast<std::size_t>(actual_count_), "frame"));
    if (overall_.is_measured()) {
        const FrameMeasure& worst = worst_.front().measure;
        result.summary +=
            fmt::format(" as {}; overall {}; the worst is frame {}, with {}", format_,
                        Tolerance().text_of(overall_), worst.position, tolerance_.text_of(worst.similarity));
    }
    return result;
}

Value::Table VideoComparison::fields() const {
    Value::List failures;
    for (const TestResult& test : tests()) {
        for (const Finding& each : test.findings) {
            failures.emplace_back(Value::Table{
                {"test", test.name},
                {"message", each.file.empty() ? each.message : each.file + ": " + each.message}});
        }
    }
    Value::Table all{{"passed", failures.empty()},
                     {"expected_frames", expected_count_},
                     {"actual_frames", actual_count_},
                     {"failed_frames", failed_},
                     {"failures", failures}};
    if (overall_.is_measured()) {
        std::ranges::move(similarity_fields(overall_), std::back_inserter(all));
        all.push_back({"format", format_});
        all.push_back({"worst", worst_.front().measure.value()});
    }
    return all;
}

} // namespace seedreel
