#include "check/compare/video_comparison.hpp"

#include "check/compare/comparison.hpp"
#include "core/params/units.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// The highest PSNR that is plotted, in dB. Equal frames have an infinite PSNR, and are plotted at this
/// value.
constexpr double highest_plotted_psnr = 100;

bool goes_by_ssim(const Tolerance& tolerance) { return tolerance.min_ssim && !tolerance.min_psnr; }

/// Describes how two frames differ in size or tilt as a player shows them. The result is empty if they do not
/// differ.
std::string shape_difference(const VideoFrame& expected, const VideoFrame& actual) {
    const Size wanted = expected.display.of(expected.picture->size());
    const Size found = actual.display.of(actual.picture->size());
    if (wanted != found) {
        return fmt::format("the sizes differ: expected {}, got {}", size_text(wanted), size_text(found));
    }
    constexpr double unseen_tilt = 1e-3;
    return std::abs(expected.tilt - actual.tilt) > unseen_tilt
               ? "a player would show one of them at a slant to the other"
               : "";
}

Picture shown_picture(const VideoFrame& frame) {
    return frame.display == Orientation() ? frame.picture->to_picture()
                                          : Picture{turned(frame.picture->to_image(max_side), frame.display)};
}

} // namespace

Value FrameMeasure::value() const {
    Value::Table fields{{"frame", position}, {"passed", passed}, {"differing_samples", measures.differing}};
    std::ranges::move(similarity_fields(measures.similarity), std::back_inserter(fields));
    return fields;
}

VideoComparison::VideoComparison(const Tolerance& tolerance,
                                 std::function<void(const FrameMeasure&)> report_frame)
    : tolerance_(tolerance), report_frame_(std::move(report_frame)), comparer_(tolerance),
      plot_(goes_by_ssim(tolerance) ? "SSIM" : "PSNR, in dB") {
    if (tolerance.is_by_similarity()) {
        plot_.set_limit(goes_by_ssim(tolerance) ? *tolerance.min_ssim : *tolerance.min_psnr);
    }
}

double VideoComparison::score(const FrameMeasure& measure) const {
    return goes_by_ssim(tolerance_) ? measure.measures.similarity.ssim()
                                    : std::min(measure.measures.similarity.psnr(), highest_plotted_psnr);
}

void VideoComparison::add(const VideoFrame* expected, const VideoFrame* actual) {
    const std::int64_t position = expected_count_;
    expected_count_ += expected != nullptr ? 1 : 0;
    actual_count_ += actual != nullptr ? 1 : 0;
    if (expected == nullptr || actual == nullptr || !expected->picture || !actual->picture) {
        return;
    }
    if (const std::string difference = shape_difference(*expected, *actual); !difference.empty()) {
        if (size_.findings.empty()) {
            size_.findings.push_back({"different", difference, position});
        }
        return;
    }
    playing_[0].add(*expected);
    playing_[1].add(*actual);
    ++paired_;
    // Two streams with no timestamps are plotted at 30 frames a second.
    const double time = actual->time.value_or(expected->time.value_or(static_cast<double>(position) / 30));
    start_ = start_.value_or(time);
    measure({{position, time - *start_, {}}, *expected, *actual});
}

void VideoComparison::add_unpaired(Side side, std::int64_t number) {
    ++(side == Side::expected ? expected_count_ : actual_count_);
    const auto index = static_cast<std::size_t>(side);
    if (constexpr std::int64_t most_listed = 1000; unpaired_counts_[index]++ < most_listed) {
        unpaired_[index].push_back(number);
    }
}

void VideoComparison::Playing::add(const VideoFrame& frame) {
    if (color_tags.empty()) {
        color_tags = frame.picture->color_tags();
        pixel_aspect = frame.display.is_transposed ? 1 / frame.pixel_aspect : frame.pixel_aspect;
        first_time = frame.time;
    }
    last_time = frame.time;
    tick = frame.tick;
}

Words VideoComparison::warnings() const {
    const auto& [a, b] = playing_;
    Words found;
    // RGB has no matrix tag, so only the tags that both videos have are compared.
    if (const auto [expected_tag, actual_tag] = std::ranges::mismatch(a.color_tags, b.color_tags);
        expected_tag != a.color_tags.end() && actual_tag != b.color_tags.end()) {
        found.push_back(
            fmt::format("the colour tags differ, so a player shows equal samples differently: expected {}, "
                        "got {}",
                        joined(a.color_tags, "/"), joined(b.color_tags, "/")));
    }
    if (std::abs(a.pixel_aspect - b.pixel_aspect) > 0.005) {
        found.push_back(
            fmt::format("the pixels' shapes differ, so a player stretches one: expected {:.4g}, got {:.4g}",
                        a.pixel_aspect, b.pixel_aspect));
    }
    if (a.first_time && a.last_time && b.first_time && b.last_time) {
        const double wanted = *a.last_time - *a.first_time;
        const double taken = *b.last_time - *b.first_time;
        // Containers round their times, Matroska to milliseconds.
        if (std::abs(wanted - taken) > std::min(a.tick, 0.002) + std::min(b.tick, 0.002) + 1e-6) {
            const auto steps = static_cast<double>(paired_ - 1);
            found.push_back(fmt::format(
                "the rates differ, and frames are paired in order: expected {:.5g} fps, got {:.5g}",
                steps / wanted, steps / taken));
        }
    }
    return found;
}

void VideoComparison::measure(Pair pair) {
    const auto richness = [](const VideoFrame* frame) {
        const SampleFormat samples = frame->picture->sample_format();
        return std::pair{samples.model, samples.bits};
    };
    format_ = std::ranges::max({&pair.expected, &pair.actual}, {}, richness)->picture->format();
    FrameMeasure& result = pair.measure;
    result.measures = comparer_.measure(pair.expected, pair.actual);
    result.passed = tolerance_.accepts(result.measures);
    overall_ += result.measures.similarity;
    loss_ = loss_.empty() ? result.measures.loss : loss_;
    plot_.add(result.time, score(result));
    if (!result.passed) {
        first_failed_ = failed_++ == 0 ? result.position : first_failed_;
        plot_.mark(result.time,
                   fmt::format("frame {}: {}", result.position, tolerance_.text_of(result.measures)));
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

void VideoComparison::add_damage(const Path& path, const VideoReader& reader) {
    for (const VideoReader::Damage& each : reader.damage()) {
        const std::string place = each.position ? fmt::format("at frame {}: ", *each.position) : "";
        files_.findings.push_back(
            {each.is_cut ? "cut" : "damaged", place + each.message, std::nullopt, path});
    }
}

std::vector<TestResult> VideoComparison::tests() const {
    TestResult count{"count"};
    for (std::size_t side = 0; side < unpaired_.size(); ++side) {
        if (const std::int64_t frames = unpaired_counts_[side]; frames > 0) {
            count.findings.push_back({side == 0 ? "dropped" : "extra",
                                      fmt::format("{} {}, the first with the stamp of frame {}",
                                                  counted(static_cast<std::size_t>(frames), "frame"),
                                                  side == 0 ? "dropped" : "repeated, out of order or extra",
                                                  unpaired_[side].front())});
        }
    }
    if (count.findings.empty() && expected_count_ != actual_count_) {
        count.findings.push_back({"different", fmt::format("the counts of frames differ: expected {}, got {}",
                                                           expected_count_, actual_count_)});
    }
    TestResult pictures{"pictures", {}, overall_.is_measured() ? "" : "no two frames could be compared"};
    if (failed_ > 0) {
        pictures.findings.push_back(
            {"different", fmt::format("{} {}, the first at frame {}{}",
                                      counted(static_cast<std::size_t>(failed_), "frame"),
                                      failed_ == 1 ? "fails" : "fail", first_failed_,
                                      tolerance_.is_by_similarity()
                                          ? (loss_.empty() ? "" : "; " + loss_)
                                          : "; for a lossy copy, give --min-psnr or --min-ssim")});
    }
    return {files_, count, size_, pictures};
}

Finding VideoComparison::finding_for(const Pair& pair, const ReportPictures& pictures,
                                     std::size_t file_number) const {
    const FrameMeasure& measured = pair.measure;
    Finding finding{measured.passed ? "passed" : "different",
                    fmt::format("at frame {} ({:.3f} s): {}", measured.position, measured.time,
                                tolerance_.text_of(measured.measures)),
                    measured.position};
    finding.is_failure = !measured.passed;
    if (pictures.are_wanted()) {
        const Picture expected = shown_picture(pair.expected);
        finding.pictures = illustrate(pictures, file_number, measured.position, shown_picture(pair.actual),
                                      &expected, tolerance_);
    }
    return finding;
}

Report VideoComparison::report(const std::string& title, const ReportPictures& pictures,
                               std::size_t file_number) const {
    Report result{title, "", tests(), {plot_}};
    for (const Pair& pair : worst_) {
        if (!pair.measure.passed || std::isfinite(pair.measure.measures.similarity.psnr())) {
            result.tests.back().findings.push_back(finding_for(pair, pictures, file_number));
        }
    }
    result.summary = fmt::format("{}: {}", result.failures() > 0 ? "failed" : "passed",
                                 counted(static_cast<std::size_t>(actual_count_), "frame"));
    if (overall_.is_measured()) {
        const FrameMeasure& worst = worst_.front().measure;
        result.summary +=
            fmt::format(" as {}; overall {}; the worst is frame {}, with {}", format_,
                        similarity_text(overall_), worst.position, tolerance_.text_of(worst.measures));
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
    for (std::size_t side = 0; side < unpaired_.size(); ++side) {
        if (!unpaired_[side].empty()) {
            all.push_back({side == 0 ? "dropped" : "extra", list_of(unpaired_[side])});
        }
    }
    if (overall_.is_measured()) {
        std::ranges::move(similarity_fields(overall_), std::back_inserter(all));
        all.push_back({"format", format_});
        all.push_back({"worst", worst_.front().measure.value()});
    }
    return all;
}

} // namespace seedreel
