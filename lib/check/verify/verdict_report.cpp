#include "check/verify/verdict_report.hpp"

#include "core/params/units.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

std::string summary_of(const Verdict& verdict) {
    Words facts{verdict.fault_count == 0 ? "no faults"
                                         : counted(static_cast<std::size_t>(verdict.fault_count), "fault")};
    if (const auto& source = verdict.source) {
        facts.push_back(fmt::format("{} at {} (the source has {} frames at {}, {:.5g} fps)",
                                    counted(static_cast<std::size_t>(verdict.frames), "frame"),
                                    size_text(verdict.size), source->frame_count, size_text(source->size),
                                    source->rate.real()));
    }
    if (verdict.source && verdict.frames_read < verdict.frames) {
        facts.push_back(fmt::format("the source's stamp was read in only {}",
                                    counted(static_cast<std::size_t>(verdict.frames_read), "frame")));
    }
    if (verdict.dropped_frames > 0) {
        facts.push_back(fmt::format("{} dropped ({:.1f}%)", verdict.dropped_frames,
                                    100.0 * static_cast<double>(verdict.dropped_frames) /
                                        static_cast<double>(verdict.spanned_frames)));
    }
    if (verdict.repeated_frames > 0 && verdict.longest_freeze) {
        facts.push_back(fmt::format("{} repeated (longest freeze {:.0f} ms)", verdict.repeated_frames,
                                    1000 * *verdict.longest_freeze));
    }
    if (verdict.drift) {
        facts.push_back(fmt::format("largest timestamp error {:.0f} ms", 1000 * std::abs(*verdict.drift)));
    }
    if (verdict.sound_offset) {
        facts.push_back(fmt::format("largest A/V offset {:.0f} ms", 1000 * std::abs(*verdict.sound_offset)));
    } else if (verdict.source) {
        facts.push_back("A/V offset not measured, since " + verdict.skipped.at("sound"));
    }
    return joined(facts, "; ");
}

} // namespace

Report report_of(const Verdict& verdict, const std::string& name, const ReportPictures& pictures,
                 std::size_t file_number) {
    Report report{name, summary_of(verdict)};
    for (const FaultTraits& each : fault_traits) {
        if (const std::string test(each.test); report.tests.empty() || report.tests.back().name != test) {
            report.tests.push_back(
                {test, {}, verdict.skipped.contains(test) ? verdict.skipped.at(test) : ""});
        }
    }
    // A wrong frame rate explains the dropped or repeated frames, so its test comes first.
    if (const auto rate = std::ranges::find(verdict.faults, FaultKind::rate, &Fault::kind);
        rate != verdict.faults.end()) {
        const auto test = std::ranges::find(report.tests, rate->traits().test, &TestResult::name);
        std::rotate(report.tests.begin(), test, test + 1);
    }
    Plot& plot = report.plots.emplace_back(verdict.lateness);
    for (const Fault& fault : verdict.faults) {
        Finding finding{std::string(fault.traits().name), fault.text()};
        if (fault.place) {
            // A picture fault's snapshot is taken only once the fault has lasted a few frames.
            constexpr std::int64_t delay = 5;
            const auto picture = verdict.pictures.lower_bound(fault.position());
            if (pictures.are_wanted() && picture != verdict.pictures.end() &&
                picture->first < fault.position() + delay) {
                finding.frame = picture->first;
                finding.pictures = pictures.add(file_number, picture->first, {picture->second});
            }
            const double source_rate = verdict.source ? verdict.source->rate.real() : 1;
            plot.mark(fault.time().value_or(static_cast<double>(fault.position()) / source_rate),
                      fault.text());
        }
        std::ranges::find(report.tests, fault.traits().test, &TestResult::name)
            ->findings.push_back(std::move(finding));
    }
    return report;
}

namespace {

Value json_fields(const Verdict& verdict) {
    Value result = Value::Table{{"passed", verdict.fault_count == 0},
                                {"frames", verdict.frames},
                                {"frames_read", verdict.frames_read}};
    if (const auto& source = verdict.source) {
        result["size"] = size_text(verdict.size);
        result["source"] = Value::Table{
            {"frames", source->frame_count}, {"fps", source->rate.real()}, {"size", size_text(source->size)}};
    }
    for (const auto& [key, seconds] : {std::pair{"drift_ms", verdict.drift},
                                       {"sound_offset_ms", verdict.sound_offset},
                                       {"longest_freeze_ms", verdict.longest_freeze}}) {
        if (seconds) {
            result[key] = 1000 * *seconds;
        }
    }
    result["dropped_frames"] = verdict.dropped_frames;
    result["repeated_frames"] = verdict.repeated_frames;
    Value::List faults;
    for (const Fault& fault : verdict.faults) {
        Value& item =
            faults.emplace_back(Value::Table{{"kind", fault.traits().name}, {"frame", fault.position()}});
        if (const auto time = fault.time()) {
            item["time"] = *time;
        }
        if (fault.frames) {
            item["source_frames"] = Value::List{fault.frames->first, fault.frames->end - 1};
        }
        if (fault.milliseconds) {
            item["milliseconds"] = *fault.milliseconds;
        }
        if (const Rect area = fault.area; !area.empty()) {
            item["area"] = Value::List{area.left, area.top, area.width(), area.height()};
        }
        item["message"] = fault.message;
    }
    result["fault_count"] = verdict.fault_count;
    result["faults"] = std::move(faults);
    Value& skipped = result["skipped"];
    for (const auto& [test, reason] : verdict.skipped) {
        skipped[test] = reason;
    }
    return result;
}

} // namespace

void write_json(const Verdict& verdict, const Value::Table& more,
                const std::function<void(std::string_view)>& write) {
    JsonStream stream("frame_sources");
    verdict.frame_sources.for_each([&](std::optional<std::int64_t> number) {
        write(stream.item(number ? std::optional<Value>(*number) : std::nullopt));
    });
    Value::Table fields = more;
    std::ranges::copy(*json_fields(verdict).as<Value::Table>(), std::back_inserter(fields));
    write(stream.end(fields));
}

} // namespace seedreel
