// Reads MPEG-DASH manifests that have one period. Segments may be given by a template, by a list, or as one
// file for each representation.

#include "check/verify/playlist.hpp"
#include "core/params/units.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <charconv>
#include <map>
#include <utility>

namespace seedreel {
namespace {

/// Returns the seconds in an ISO 8601 duration such as "PT1M4.5S", or 0 for any other text.
double seconds_in(std::string_view text) {
    const std::map<char, double> units{{'D', 86'400}, {'H', 3600}, {'M', 60}, {'S', 1}};
    double seconds = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t end = std::min(text.find_first_not_of("0123456789.", at), text.size() - 1);
        if (end > at && units.contains(text[end])) {
            seconds += read_real(text.substr(at, end - at), 0, 1e7) * units.at(text[end]);
        }
        at = end;
    }
    return seconds;
}

/// One Representation element of a DASH manifest. It inherits any attribute that it lacks from the elements
/// around it.
class Representation {
public:
    Representation(pugi::xml_node node, PlaylistFolder& folder) : node_(node), folder_(folder) {}

    [[nodiscard]] std::string id() const { return node_.attribute("id").value(); }
    /// Returns whether the representation has a content type, such as "video" or "audio".
    [[nodiscard]] bool is(std::string_view type) const {
        return std::ranges::any_of(std::array{"contentType", "mimeType"}, [&](const char* name) {
            return std::string_view(inherited(nullptr, name).value()).starts_with(type);
        });
    }

    void add_segments(std::vector<FileStretch>& segments, VideoSource& rung) const {
        const auto add = [&](const std::string& uri, std::string_view range) {
            const auto ends = split(range, '-');
            const auto number = [&](std::size_t index) {
                return static_cast<std::uint64_t>(read_integer(ends[index], 0, INT64_MAX / 4));
            };
            const bool has_range = ends.size() == 2;
            folder_.add(folder_.find(folder_.playlist(), joined_uri(base(node_), uri)),
                        has_range ? number(0) : 0,
                        has_range ? std::optional(number(1) - number(0) + 1) : std::nullopt, segments, rung);
        };
        if (!inherited("SegmentTemplate", "media").empty()) {
            add_by_template([&](const std::string& uri) { add(uri, ""); });
        } else if (const pugi::xml_node list = node_.child("SegmentList")) {
            if (const pugi::xml_node first = list.child("Initialization")) {
                add(first.attribute("sourceURL").value(), first.attribute("range").value());
            }
            for (const pugi::xml_node segment : list.children("SegmentURL")) {
                add(segment.attribute("media").value(), segment.attribute("mediaRange").value());
            }
        } else {
            add("", "");
        }
    }

private:
    /// Returns the attribute `name` from the representation or its nearest ancestor that has it. If `child`
    /// is not null, it looks in each element's child of that name instead.
    [[nodiscard]] pugi::xml_attribute inherited(const char* child, const char* name) const {
        for (pugi::xml_node node = node_; !node.empty(); node = node.parent()) {
            if (const pugi::xml_attribute found =
                    (child != nullptr ? node.child(child) : node).attribute(name)) {
                return found;
            }
        }
        return {};
    }

    static std::string joined_uri(const std::string& base, const std::string& uri) {
        if (uri.empty() || uri.starts_with('/') || uri.find("://") != std::string::npos) {
            return uri.empty() ? base : uri;
        }
        return base.substr(0, base.rfind('/') + 1) + uri;
    }

    static std::string base(pugi::xml_node node) {
        return node.empty()
                   ? ""
                   : joined_uri(base(node.parent()), std::string(trimmed(node.child_value("BaseURL"))));
    }

    /// Returns the URI template in an attribute of the SegmentTemplate, with each $Name$ or $Name%05d$
    /// replaced by its value.
    [[nodiscard]] std::string filled(const char* attribute, std::int64_t number, std::int64_t time) const {
        const std::map<std::string_view, std::string> values{
            {"", "$"},
            {"RepresentationID", id()},
            {"Bandwidth", node_.attribute("bandwidth").value()},
            {"Number", std::to_string(number)},
            {"Time", std::to_string(time)}};
        std::string uri;
        bool is_name = false;
        for (const std::string_view part : split(inherited("SegmentTemplate", attribute).value(), '$')) {
            const auto value = values.find(part.substr(0, part.find('%')));
            const std::string_view digits = part.substr(std::min(part.find('%'), part.size() - 1) + 1);
            std::uint8_t width = 0;
            std::from_chars(digits.begin(), digits.end(), width);
            uri += std::exchange(is_name, !is_name) && value != values.end()
                       ? fmt::format("{:0>{}}", value->second, width)
                       : std::string(part);
        }
        return uri;
    }

    void add_by_template(const std::function<void(const std::string&)>& add) const {
        const auto setting = [this](const char* name, std::int64_t usual) {
            return std::clamp<std::int64_t>(inherited("SegmentTemplate", name).as_llong(usual), 0,
                                            INT64_MAX / 4);
        };
        if (const std::string first = filled("initialization", 0, 0); !first.empty()) {
            add(first);
        }
        const pugi::xml_attribute period = node_.parent().parent().attribute("duration");
        const double seconds =
            seconds_in((period.empty() ? inherited(nullptr, "mediaPresentationDuration") : period).value());
        std::int64_t number = setting("startNumber", 1);
        std::int64_t time = setting("presentationTimeOffset", 0);
        const double end = static_cast<double>(time) + seconds * static_cast<double>(setting("timescale", 1));
        // A count below 0 means "up to the end". A manifest's duration is rounded, so a sliver of time at the
        // end does not count as a segment.
        const auto add_run = [&](std::int64_t duration, std::int64_t count) {
            const auto is_before_end = [&] {
                return duration > 0 && static_cast<double>(time) + 0.02 * static_cast<double>(duration) < end;
            };
            for (; count < 0 ? is_before_end() : count-- > 0; time += duration) {
                add(filled("media", number++, time));
            }
        };
        const pugi::xml_node timeline = node_.select_node("(. | ..)/SegmentTemplate/SegmentTimeline").node();
        constexpr std::int64_t longest = std::int64_t{1} << 40U;
        for (const pugi::xml_node run : timeline.children("S")) {
            time = std::clamp<std::int64_t>(run.attribute("t").as_llong(time), 0, INT64_MAX / 4);
            const int repeats = run.attribute("r").as_int(0);
            add_run(std::clamp<std::int64_t>(run.attribute("d").as_llong(), 0, longest),
                    repeats < 0 ? -1 : repeats + std::int64_t{1});
        }
        if (timeline.empty()) {
            add_run(std::min(setting("duration", 0), longest), -1);
        }
    }

    pugi::xml_node node_;
    PlaylistFolder& folder_;
};

} // namespace

std::vector<VideoSource> dash_rungs(PlaylistFolder& folder) {
    pugi::xml_document document;
    const std::string text = read_playlist(folder.playlist());
    if (!document.load_buffer(text.data(), text.size()) || document.child("MPD").empty()) {
        folder.refuse("this is no DASH manifest, or it is damaged");
    }
    if (document.select_nodes("/MPD/Period").size() > 1) {
        folder.refuse("it has several periods; package the test as one");
    }
    if (!document.select_node("/MPD/Period/AdaptationSet/ContentProtection").node().empty()) {
        folder.refuse("its segments are encrypted; package the test without a key");
    }
    std::vector<Representation> all;
    for (const pugi::xpath_node found : document.select_nodes("/MPD/Period/AdaptationSet/Representation")) {
        all.emplace_back(found.node(), folder);
    }
    const auto sound = std::ranges::find_if(all, [](const Representation& each) { return each.is("audio"); });
    std::vector<VideoSource> rungs;
    located(folder.playlist().string(), [&] {
        for (const Representation& each : all) {
            if (each.is("video")) {
                VideoSource& rung =
                    rungs.emplace_back(VideoSource{folder.playlist().string() + '#' + each.id()});
                each.add_segments(rung.segments, rung);
                if (sound != all.end()) {
                    sound->add_segments(rung.sound_segments, rung);
                }
            }
        }
    });
    return rungs;
}

} // namespace seedreel
