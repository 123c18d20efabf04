#include "fuzz/readers.hpp"

#include "batch/name_template.hpp"
#include "batch/parts.hpp"
#include "golden/suite.hpp"
#include "kinds/registry.hpp"
#include "scene/load.hpp"
#include "scene/source.hpp"

#include <sys/mman.h>

namespace seedreel {
namespace {

void require(bool holds, const std::string& claim) {
    if (!holds) {
        throw std::logic_error("broken: " + claim);
    }
}

/// Bytes that can be opened by name.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("input", 0)) {
        write_all(descriptor_.number(), bytes, "input");
    }

    [[nodiscard]] Path path() const { return "/proc/self/fd/" + std::to_string(descriptor_.number()); }

private:
    Descriptor descriptor_;
};

Scene scene_in(std::string_view text) {
    Diagnostics warnings;
    return load_scene(parse_document(text, "scene"), {}, all_kinds(), warnings);
}

void scene(std::string_view text) {
    const std::string recipe = to_toml_file(scene_in(text).recipe());
    Diagnostics errors;
    std::string again;
    attempt(errors, {}, [&] { again = to_toml_file(scene_in(recipe).recipe()); });
    require(again == recipe, "a recipe reads back as itself:\n" + recipe);
}

void suite(std::string_view text) {
    Diagnostics warnings;
    // A scene's path could name any file or device of this machine.
    if (text.find_first_of("/\\") == std::string_view::npos) {
        const Suite parsed = Suite::parse(text, "/nonexistent/suite.toml", all_kinds(), warnings);
        for (const Case& each : parsed.cases) {
            require(parsed.golden_path(each, 0).lexically_normal().parent_path().parent_path() ==
                        "/nonexistent/golden",
                    "goldens stay in their folder");
        }
    }
}

void times(std::string_view text) {
    Diagnostics refused;
    Fraction time;
    Fraction rate = 1;
    attempt(refused, {}, [&] { time = read_time(text); });
    attempt(refused, {}, [&] { rate = read_rate(text); });
    refused.clear();
    const bool same = attempt(refused, {}, [&] {
        require(read_time(time_text(time)) == time && read_rate(rate.text()) == rate,
                "a time reads back as itself");
    });
    require(same, "a time that was read can be read again");
}

void size(std::string_view text) {
    const Size read = read_size(text);
    require(read.area() > 0 && read.area() <= max_pixels, "a size is within the limits");
}

void frames(std::string_view text) {
    const NumberList list = NumberList::read(text);
    require(list[0] <= list.last() && NumberList::read(list.text()).size() == list.size(),
            "a list reads back as itself");
}

void name(std::string_view text) {
    const NameTemplate pattern(text, "scene", true);
    require(pattern.has_frame() == (pattern.path(1, 2).native() != pattern.path(1, 3).native()),
            "frames have their own names");
}

void recipe(std::string_view bytes) {
    const MemoryFile file(bytes);
    scene(Source::open(file.path()).text);
}

void segment(std::string_view bytes) {
    // The checksum would keep nearly every change from reaching the record, so that is also read alone.
    if (bytes.starts_with("seedreel")) {
        Segment::read(MemoryFile(bytes).path(), 0);
    } else {
        require(VideoRecord::read(bytes, "record").first.segment_count() > 0, "a video has segments");
    }
}

} // namespace

const std::map<std::string, Reader>& fuzzed_readers() {
    static const std::map<std::string, Reader> readers{
        {"scene", scene},   {"suite", suite}, {"time", times},    {"size", size},
        {"frames", frames}, {"name", name},   {"recipe", recipe}, {"segment", segment}};
    return readers;
}

} // namespace seedreel
