#include "verify/verdict_report.hpp"

#include "params/units.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

std::string summary_of(const Verdict& verdict) {
    Words facts{verdict.fault_count == 0 ? "faithful"
                                         : counted(static_cast<std::size_t>(verdict.fault_count), "fault")};
    if (const auto& source = verdict.source) {
        facts.push_back(fmt::format("{} at {}, from {} at {} and {:.5g} fps",
                                    counted(static_cast<std::size_t>(verdict.frames), "frame"),
                                    size_text(verdict.size), source->frame_count, size_text(source->size),
                                    source->rate.real()));
    }
    if (verdict.drift) {
        facts.push_back(fmt::format("frames up to {:.0f} ms off", 1000 * std::abs(*verdict.drift)));
    }
    if (verdict.sound_offset) {
        facts.push_back(fmt::format("sound up to {:.0f} ms off", 1000 * std::abs(*verdict.sound_offset)));
    } else if (verdict.source) {
        facts.push_back("sound not timed, since " + verdict.skipped.at("sound"));
    }
    return joined(facts, "; ");
}

} // namespace

Report report_of(const Verdict& verdict, const std::string& name, const ReportPictures& pictures) {
    Report report{name, summary_of(verdict)};
    for (const FaultTraits& each : fault_traits) {
        if (const std::string test(each.test); report.tests.empty() || report.tests.back().name != test) {
            report.tests.push_back(
                {test, {}, verdict.skipped.contains(test) ? verdict.skipped.at(test) : ""});
        }
    }
    report.plot = verdict.lateness;
    for (const Fault& fault : verdict.faults) {
        Finding finding{std::string(fault.traits().name), fault.text()};
        // A fault of the picture is photographed once it has lasted a few frames.
        constexpr std::int64_t delay = 5;
        const auto picture = verdict.pictures.lower_bound(fault.place.position);
        if (pictures.are_wanted() && picture != verdict.pictures.end() &&
            picture->first < fault.place.position + delay) {
            finding.frame = picture->first;
            finding.pictures = pictures.add(0, picture->first, {picture->second});
        }
        const double rate = verdict.source ? verdict.source->rate.real() : 1;
        report.plot->mark(fault.place.time.value_or(static_cast<double>(fault.place.position) / rate),
                          fault.text());
        std::ranges::find(report.tests, fault.traits().test, &TestResult::name)
            ->findings.push_back(std::move(finding));
    }
    return report;
}

Value json_report(const Verdict& verdict) {
    Value result = Value::Table{{"passed", verdict.fault_count == 0},
                                {"frames", verdict.frames},
                                {"frames_read", verdict.frames_read}};
    if (const auto& source = verdict.source) {
        result["size"] = size_text(verdict.size);
        result["source"] = Value::Table{
            {"frames", source->frame_count}, {"fps", source->rate.real()}, {"size", size_text(source->size)}};
    }
    for (const auto& [key, seconds] :
         {std::pair{"drift_ms", verdict.drift}, {"sound_offset_ms", verdict.sound_offset}}) {
        if (seconds) {
            result[key] = 1000 * *seconds;
        }
    }
    Value::List faults;
    for (const Fault& fault : verdict.faults) {
        Value& item =
            faults.emplace_back(Value::Table{{"kind", fault.traits().name}, {"frame", fault.place.position}});
        if (fault.place.time) {
            item["time"] = *fault.place.time;
        }
        if (fault.frames) {
            item["source_frames"] = Value::List{fault.frames->first, fault.frames->end - 1};
        }
        if (fault.milliseconds) {
            item["milliseconds"] = *fault.milliseconds;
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

} // namespace seedreel
