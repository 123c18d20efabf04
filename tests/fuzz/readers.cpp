#include "fuzz/readers.hpp"

#include "check/golden/suite.hpp"
#include "check/verify/playlist/listing.hpp"
#include "check/verify/verify.hpp"
#include "io/image/panorama_file.hpp"
#include "io/image/picture.hpp"
#include "kinds/registry.hpp"
#include "post/layers/shapes.hpp"
#include "run/batch/name_template.hpp"
#include "run/batch/parts.hpp"
#include "run/batch/variants.hpp"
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

void picture(std::string_view bytes) {
    require(decode_image(std::string(bytes)).image.size().area() > 0, "a picture has pixels");
}

void artwork(std::string_view bytes) {
    const ImageFile file{std::string(bytes)};
    require(file.is_svg || to_vector(file.decode(ProfileUse::convert).size()) == file.size,
            "an image keeps its size");
}

void panorama(std::string_view bytes) {
    const Float3 mean = read_panorama(MemoryFile(bytes).path()).mean;
    require(std::isfinite(mean.x + mean.y + mean.z), "a panorama's light is finite");
}

void font(std::string_view bytes) {
    const Font file{std::string(bytes)};
    const TextBlock block("Ab c", {std::make_shared<const Font>(file, file.face_names().size() - 1, 700)});
    paint_inks(block.lay_out({.size = 20, .box = {60, 60}}).inks, {}, {}, {2, {}}, {0, 0, 64, 64});
}

void title(std::string_view text) {
    const TextLayout layout = TextBlock(text.substr(0, 400), {default_font(Weight::regular)})
                                  .lay_out({.size = 20, .box = {60, 60}});
    require(layout.size.x <= 60.001 && layout.size.y <= 60.001, "a text fits its box");
}

void captions(std::string_view bytes) {
    const Captions read(bytes, "captions");
    for (const Cue& cue : read.cues()) {
        require(read.at(cue.start) == &cue && !cue.text.empty() && valid_utf8(cue.text) == cue.text,
                "cues are in order, and each has words");
    }
}

void sound(std::string_view bytes) {
    const MemoryFile file(bytes);
    for (const std::vector<float>& band : measure_loudness(*open_sound(file.path()))) {
        require(std::ranges::all_of(band, [](float level) { return level >= 0 && level <= 1; }),
                "loudness is from 0 to 1");
    }
}

void video(std::string_view bytes) {
    const MemoryFile file(bytes);
    const Verdict verdict = verify_video({{file.path()}}, {});
    require(verdict.frames_read <= verdict.frames && (verdict.source || verdict.frames_read == 0),
            "only stamped frames are read");
}

void playlist(std::string_view bytes) {
    const MemoryFile file(bytes);
    PlaylistFolder folder(file.path());
    for (const ListedRung& rung : bytes.starts_with('#') ? hls_rungs(folder) : dash_rungs(folder)) {
        for (const ListedPart& part : rung.video.parts) {
            for (const ListedSegment& segment : part.segments) {
                require(segment.bytes.start <= segment.bytes.end, "a segment has no negative length");
            }
        }
    }
}

void table(std::string_view bytes) {
    const MemoryFile file(bytes);
    Scene blank = scene_in("kind = 'pipes'");
    Diagnostics warnings;
    for (const Variant& row :
         read_table_variants(file.path(), "", flattened(blank.keys(blank.settings)), {"{name}"}, warnings)
             .rows) {
        require(NameTemplate("out/{name}/x", "", false, row.placeholders)
                        .path(0, 0)
                        .lexically_normal()
                        .parent_path()
                        .parent_path() == "out",
                "a cell stays in its folder");
    }
}

void recipe(std::string_view bytes) {
    const MemoryFile file(bytes);
    scene(Source::open(file.path()).text);
}

void segment(std::string_view bytes) {
    // The checksum would keep nearly every change from reaching the record, so that is also read alone.
    if (bytes.starts_with("seedreel")) {
        SegmentReader().read(MemoryFile(bytes).path(), 0);
    } else {
        require(VideoRecord::read(bytes, "record").layout.count() > 0, "a video has segments");
    }
}

} // namespace

const std::map<std::string, Reader>& fuzzed_readers() {
    static const std::map<std::string, Reader> readers{
        {"scene", scene},     {"suite", suite},      {"time", times},        {"size", size},
        {"frames", frames},   {"name", name},        {"recipe", recipe},     {"segment", segment},
        {"picture", picture}, {"font", font},        {"title", title},       {"sound", sound},
        {"table", table},     {"video", video},      {"playlist", playlist}, {"captions", captions},
        {"artwork", artwork}, {"panorama", panorama}};
    return readers;
}

} // namespace seedreel
