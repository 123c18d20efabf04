#include "console.hpp"
#include "flags.hpp"
#include "test_reports.hpp"
#include "verify/verdict_report.hpp"

namespace seedreel::app {
namespace {

FrameRange read_trim(const Value& value) {
    const NumberList list = NumberList::read(value);
    if (list.last() - list[0] + 1 != list.size()) {
        throw InputError("a trim is one unbroken range of the source's frames, such as 30-149");
    }
    return {list[0], list.last() + 1};
}

Intent intent_from(const Arguments& arguments) {
    Intent intent;
    intent.rate = arguments.read("--fps", read_rate);
    intent.frames = arguments.read("--frames", read_trim);
    intent.requires_sound = arguments.has("--require-sound");
    if (const auto offset = arguments.read("--max-offset", read_time)) {
        intent.max_sound_offset = offset->real();
    }
    for (const std::string& list : arguments.all("--allow")) {
        for (const std::string_view word : split(list, ',')) {
            const std::string own =
                replaced(replaced(lowered(trimmed(word)), "colour", "color"), "rotate", "flip");
            if (own == "rate" || own == "fps") {
                throw InputError("--allow", "say which rate was meant, as in --fps 25");
            }
            intent.allowed.push_back(
                allowances()[located("--allow", [&] { return read_choice(own, allowances()); })]);
        }
    }
    return intent;
}

Status run_verify(const Arguments& arguments) {
    const Intent intent = intent_from(arguments);
    const Path path = arguments.text("FILE");
    const int threads = jobs_from(arguments);
    prepare_reports(arguments, {&path, 1});
    const Verdict verdict = verify_footage(path, intent, threads, arguments.has("--report"));
    const Report report = report_of(verdict, path.string(), pictures_from(arguments));
    print_failures(report, 10);
    const Status status = conclude(report, arguments);
    if (arguments.has("--json")) {
        print(to_json(json_report(verdict)));
    }
    return status;
}

} // namespace

Command verify_command() {
    const Options own{
        {"FILE", "FILE", "Any video, or a folder of frames, that was made from a render with --stamp"},
        {"--fps", "RATE", "The rate that it was meant to be converted to"},
        {"--frames", "FIRST-LAST", "The source's frames that it was meant to be trimmed to"},
        {"--allow", "LIST", "Other changes that were meant, of " + joined(allowances(), ", "), true},
        {"--max-offset", "TIME", "How far the sound may lead or lag; the default is 25ms"},
        {"--require-sound", "", "Makes it a fault to have no sound"}};
    return {"verify",
            "Finds what a video pipeline did to a stamped render",
            own + jobs_flag() + test_report_flags(),
            {"seedreel render worms --stamp --size 640x360 --duration 2s -o source.mp4",
             "seedreel verify source.mp4 --junit video.xml",
             "seedreel verify source.mp4 --allow trim,crop --report report"},
            run_verify,
            withdraw_test_reports};
}

} // namespace seedreel::app
