// Reads MPEG-DASH manifests that have one period, as ISO 23009-1 describes them. Segments may be given by a
// template, by a list, or as one file for each representation.

#include "check/verify/playlist/listing.hpp"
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

    /// Returns whether the representation is only for fast forward and rewind, and so lacks most frames.
    [[nodiscard]] bool is_trick_mode() const {
        return !node_.select_node("(. | ..)/EssentialProperty[contains(@schemeIdUri, 'trickmode')]")
                    .node()
                    .empty();
    }

    /// Returns the length of the period in seconds, if the manifest gives one.
    [[nodiscard]] std::optional<double> duration() const {
        const pugi::xml_node period = node_.parent().parent();
        if (const pugi::xml_attribute given = period.attribute("duration")) {
            return seconds_in(given.value());
        }
        const pugi::xml_attribute whole = inherited(nullptr, "mediaPresentationDuration");
        return whole.empty()
                   ? std::nullopt
                   : std::optional(seconds_in(whole.value()) - seconds_in(period.attribute("start").value()));
    }

    [[nodiscard]] std::optional<Size> size() const {
        const Size given{inherited(nullptr, "width").as_int(), inherited(nullptr, "height").as_int()};
        return given.width > 0 && given.height > 0 ? std::optional(given) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> frame_rate() const {
        const auto terms = split(inherited(nullptr, "frameRate").value(), '/');
        const auto frames = leading_number(terms.front());
        const double seconds = terms.size() > 1 ? leading_number(terms[1]).value_or(1) : 1;
        return frames && seconds > 0 ? std::optional(*frames / seconds) : std::nullopt;
    }

    [[nodiscard]] ListedMedia media() const {
        ListedMedia media{folder_.playlist().string() + '#' + id(), {ListedPart()}};
        media.codecs = inherited(nullptr, "codecs").value();
        media.time_offset = seconds_of(setting("presentationTimeOffset", 0));
        if (!inherited("SegmentTemplate", "media").empty()) {
            add_by_template(media);
        } else if (!inherited_child("SegmentList", "SegmentURL").empty()) {
            add_by_list(media);
        } else if (const auto whole = bytes_of("", "", media)) {
            media.parts.front().segments.push_back({*whole, std::nullopt, 0, std::nullopt});
        }
        if (media.parts.front().segments.empty()) {
            media.parts.clear();
        }
        return media;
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

    /// Returns the element `name` inside the element `child` of the representation, or of its nearest
    /// ancestor that has one.
    [[nodiscard]] pugi::xml_node inherited_child(const char* child, const char* name) const {
        for (pugi::xml_node node = node_; !node.empty(); node = node.parent()) {
            if (const pugi::xml_node found = node.child(child).child(name)) {
                return found;
            }
        }
        return {};
    }

    /// Returns a numeric attribute of the SegmentTemplate, SegmentList or SegmentBase, or `fallback` if none
    /// has it.
    [[nodiscard]] std::int64_t setting(const char* name, std::int64_t fallback) const {
        for (const char* child : {"SegmentTemplate", "SegmentList", "SegmentBase"}) {
            if (const pugi::xml_attribute found = inherited(child, name)) {
                return std::clamp<std::int64_t>(found.as_llong(), 0, INT64_MAX / 4);
            }
        }
        return fallback;
    }

    [[nodiscard]] double seconds_of(std::int64_t ticks) const {
        return static_cast<double>(ticks) /
               static_cast<double>(std::max<std::int64_t>(setting("timescale", 1), 1));
    }

    [[nodiscard]] Path file_at(const std::string& uri) const {
        return folder_.find(folder_.playlist(), joined_uri(base(node_), uri));
    }

    /// A range is "FIRST-LAST", or is empty for the whole file.
    std::optional<FileStretch> bytes_of(const std::string& uri, std::string_view range,
                                        ListedMedia& media) const {
        const auto ends = split(range, '-');
        const auto number = [&](std::size_t index) {
            return static_cast<std::uint64_t>(read_integer(ends[index], 0, INT64_MAX / 4));
        };
        const bool has_range = ends.size() == 2;
        return folder_.bytes_of(file_at(uri), has_range ? number(0) : 0,
                                has_range ? std::optional(number(1) - number(0) + 1) : std::nullopt, media);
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

    /// Returns a segment whose length is only nominal. Section 7.2.1 lets its start be off by half of that.
    [[nodiscard]] ListedSegment nominal_segment(const FileStretch& bytes, std::int64_t time,
                                                std::int64_t duration) const {
        return {bytes, std::nullopt, seconds_of(duration) / 2,
                duration > 0 ? std::optional(seconds_of(time)) : std::nullopt};
    }

    void add_by_list(ListedMedia& media) const {
        ListedPart& part = media.parts.front();
        if (const pugi::xml_node first = inherited_child("SegmentList", "Initialization")) {
            part.header =
                bytes_of(first.attribute("sourceURL").value(), first.attribute("range").value(), media);
        }
        const std::int64_t duration = std::min(setting("duration", 0), longest_segment);
        std::int64_t time = setting("presentationTimeOffset", 0);
        for (pugi::xml_node url = inherited_child("SegmentList", "SegmentURL"); !url.empty();
             url = url.next_sibling("SegmentURL"), time += duration) {
            if (const auto bytes =
                    bytes_of(url.attribute("media").value(), url.attribute("mediaRange").value(), media)) {
                part.segments.push_back(nominal_segment(*bytes, time, duration));
            }
        }
    }

    void add_by_template(ListedMedia& media) const {
        ListedPart& part = media.parts.front();
        if (const std::string first = filled("initialization", 0, 0); !first.empty()) {
            part.header = bytes_of(first, "", media);
        }
        const pugi::xml_node timeline = inherited_child("SegmentTemplate", "SegmentTimeline");
        std::int64_t number = setting("startNumber", 1);
        std::int64_t time = setting("presentationTimeOffset", 0);
        // Packagers round the duration, so a segment that would hold only a sliver of time need not exist.
        const auto is_before = [&](double end) {
            std::error_code error;
            return seconds_of(time) + sliver < end ||
                   (seconds_of(time) < end + sliver &&
                    std::filesystem::exists(file_at(filled("media", number, time)), error));
        };
        // A count below 0 means "up to `end`".
        const auto add_run = [&](std::int64_t length, std::int64_t count, double end) {
            for (; count < 0 ? length > 0 && is_before(end) : count-- > 0; time += length) {
                if (const auto bytes = bytes_of(filled("media", number++, time), "", media)) {
                    part.segments.push_back(
                        timeline.empty() ? nominal_segment(*bytes, time, length)
                                         : ListedSegment{*bytes, seconds_of(length), 0, seconds_of(time)});
                }
            }
        };
        const double end = seconds_of(time) + duration().value_or(0);
        for (const pugi::xml_node run : timeline.children("S")) {
            time = std::clamp<std::int64_t>(run.attribute("t").as_llong(time), 0, INT64_MAX / 4);
            const int repeats = run.attribute("r").as_int(0);
            const pugi::xml_attribute next = run.next_sibling("S").attribute("t");
            add_run(std::clamp<std::int64_t>(run.attribute("d").as_llong(), 0, longest_segment),
                    repeats < 0 ? -1 : repeats + std::int64_t{1},
                    next.empty() ? end : seconds_of(next.as_llong()) - sliver);
        }
        if (timeline.empty()) {
            add_run(std::min(setting("duration", 0), longest_segment), -1, end);
        }
    }

    /// The seconds by which a packager may round the length of the presentation.
    static constexpr double sliver = 0.15;
    /// The most ticks that a segment may last, which keeps sums of them from overflowing.
    static constexpr std::int64_t longest_segment = std::int64_t{1} << 40U;

    pugi::xml_node node_;
    PlaylistFolder& folder_;
};

} // namespace

std::vector<ListedRung> dash_rungs(PlaylistFolder& folder) {
    pugi::xml_document document;
    const std::string text = read_playlist(folder.playlist());
    if (!document.load_buffer(text.data(), text.size()) || document.child("MPD").empty()) {
        folder.refuse("this is not a DASH manifest, or it is damaged");
    }
    if (document.select_nodes("/MPD/Period").size() > 1) {
        folder.refuse("this manifest has several periods; package the test as one");
    }
    if (!document.select_node("/MPD/Period/AdaptationSet/ContentProtection").node().empty()) {
        folder.refuse("this stream's segments are encrypted; package the test without a key");
    }
    std::vector<Representation> all;
    for (const pugi::xpath_node found : document.select_nodes("/MPD/Period/AdaptationSet/Representation")) {
        all.emplace_back(found.node(), folder);
    }
    const bool is_live = std::string_view(document.child("MPD").attribute("type").value()) == "dynamic";
    std::vector<ListedRung> rungs;
    located(folder.playlist().string(), [&] {
        std::vector<ListedMedia> sounds;
        for (const Representation& each : all) {
            if (each.is("audio")) {
                sounds.push_back(each.media());
            }
        }
        for (const Representation& each : all) {
            if (each.is("video") && !each.is_trick_mode()) {
                rungs.push_back(
                    {each.media(), sounds, each.size(), each.frame_rate(), each.duration(),
                     is_live ? "the manifest's type is dynamic, so a player takes it for a live stream"
                             : ""});
            }
        }
    });
    return rungs;
}

} // namespace seedreel
