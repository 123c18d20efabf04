#pragma once

#include "core/base/frame_time.hpp"
#include "core/params/asset.hpp"
#include "core/params/fields.hpp"
#include "core/params/keys.hpp"
#include "io/audio/analysis.hpp"
#include "io/image/image_file.hpp"
#include "post/layers/entrance.hpp"
#include "post/text/captions.hpp"
#include "post/text/font.hpp"
#include "post/text/text_block.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace seedreel {

/// The value of a layer's key `weight`: "auto", a name such as "bold", or a number on CSS's scale, where 400
/// is regular.
///
/// Version 1.0 wrote a name in every recipe, and applied it to the default font alone. So a name in a recipe
/// or a built-in scene still leaves font files alone. Where a named weight is meant for a variable font, the
/// recipe stores it as a number.
class FontWeight {
public:
    /// Returns the field that reads and writes this weight. `is_varied` tells whether the layer has loaded a
    /// variable font.
    Field field(std::function<bool()> is_varied);

    [[nodiscard]] bool is_number() const { return number_ && !is_name_; }
    [[nodiscard]] Weight of_default_font() const;
    /// Returns the weight to set on a variable font, or no value if the font should keep its default weight.
    [[nodiscard]] std::optional<int> of_variable_font() const {
        return spares_files_ ? std::nullopt : number_;
    }

private:
    std::optional<int> number_;
    bool is_name_ = false;
    /// Whether the weight applies to the default font only, and not to font files.
    bool spares_files_ = false;
};

enum class Align : std::uint8_t { automatic, left, centre, right };
enum class Fit : std::uint8_t { contain, cover };
enum class BarShape : std::uint8_t { bars, mirror, ring };
enum class RevealUnit : std::uint8_t { letter, word };
enum class Gradient : std::uint8_t { linear, radial };

/// The members of a layer that draws letters: a text, a countdown or captions.
struct LayerLetters {
    std::optional<std::string> text;
    /// The seconds that a countdown shows at the output's frame 0. A countdown needs no `text`.
    std::optional<Fraction> countdown;
    std::vector<Asset> fonts{{"default", "", ""}};
    std::string face;
    FontWeight weight;
    Align align = Align::automatic;
    bool wrap = true;
    double line_height = 1.2;
    double tracking = 0;
    RevealUnit reveal_by = RevealUnit::letter;
    std::optional<Color> backing;
    double backing_opacity = 1;
    double padding = 0.02;
    /// The opened font files. The list is empty until the scene's assets are loaded.
    Fonts loaded_fonts;
};

/// The members of a layer that takes its words from cues: those of a caption file, or the titles of the
/// sound's tracks.
struct LayerCaptions {
    std::optional<Asset> file;
    bool shows_track = false;
    /// The colour of the words that have been sung.
    std::optional<Color> highlight;
    /// The seconds that are added to the times in the caption file.
    Fraction offset = 0;
    /// The caption file's encoding, by iconv's name for it. If none is given, the file is UTF-8.
    std::optional<std::string> encoding;
    /// The cues. The pointer is null until the scene's assets are loaded.
    std::shared_ptr<const Captions> cues;

    [[nodiscard]] bool has_source() const { return file || shows_track; }
};

/// The members of a layer that shows an image file.
struct LayerImage {
    std::optional<Asset> file;
    Fit fit = Fit::contain;
    std::optional<Vec2> focus;
    ProfileUse profile = ProfileUse::convert;
    /// The image file's contents. The pointer is null until the scene's assets are loaded.
    std::shared_ptr<const ImageFile> loaded;
};

/// The members of a layer that is a rectangle of one colour or of a gradient.
struct LayerPanel {
    Between<std::vector<Color>> colors;
    Gradient gradient = Gradient::linear;
    double angle = 180;
    double blur = 0;
};

/// The members of a layer that shows the sound's spectrum as bars.
struct LayerSpectrum {
    std::optional<int> bars;
    BarShape shape = BarShape::bars;
    Fraction attack{1, 100};
    Fraction release{3, 20};
    /// The bars' heights over time. The pointer is null until the scene's assets are loaded, and stays null
    /// if the scene has no sound.
    std::shared_ptr<const Spectrum> heights;
};

/// The drop shadow that any kind of layer can cast.
struct LayerShadow {
    double opacity = 0;
    Color color = rgb(0);
    double blur = 0.012;
    Vec2 offset{0, 0.008};
};

/// The other layers that a layer is placed against. A name is empty if there is none.
struct LayerNeighbours {
    std::string below;
    std::string above;
    std::string left_of;
    std::string right_of;
    double gap = 0.02;
    /// Whether the layer lines up with its neighbour along that one's edge. It does unless `position` is
    /// animated or differs from its default.
    bool lines_up = true;

    /// Returns the names that are given, each with its key.
    [[nodiscard]] std::vector<std::pair<const char*, std::string>> named() const;
    [[nodiscard]] bool any() const {
        return !below.empty() || !above.empty() || !left_of.empty() || !right_of.empty();
    }
};

/// A layer, as one table [layers.NAME] describes it: a text, captions, an image, a panel or a spectrum.
/// Lengths are fractions of the frame's short side, except `position` and `box`, which are fractions of its
/// width and height.
struct Layer {
    static constexpr std::size_t most_characters = 4096;
    static constexpr double usual_text_height = 0.08;
    static constexpr Vec2 usual_text_box{0.9, 0.9};
    static constexpr double widest_stroke = 0.1;

    // Keys are read before a layer's kind is known, so each layer has the members of all five kinds. A valid
    // layer sets exactly one of these: `letters.text` (or `letters.countdown` or `captions.shows_track`, with
    // or without it), `captions.file`, `image.file`, `panel.colors` and `spectrum.bars`.
    LayerLetters letters;
    LayerCaptions captions;
    LayerImage image;
    LayerPanel panel;
    LayerSpectrum spectrum;

    /// The times at which the layer appears and disappears, in seconds from the output's frame 0.
    std::optional<std::pair<Fraction, Fraction>> show;
    Fraction fade = 0;
    TimedMove enter{Move::none, {3, 5}};
    TimedMove exit{Move::none, {2, 5}};
    LayerNeighbours neighbours;

    Vec2 position{0.5, 0.5};
    Vec2 offset;
    /// The index of the layer's anchor point in a 3 by 3 grid, counted row by row from the top left. So 4 is
    /// the centre.
    std::size_t anchor = 4;
    /// Read `height`, `width` and `box` through `size_in` or `text_style`, since their defaults depend on the
    /// kind of layer.
    std::optional<double> height;
    std::optional<double> width;
    std::optional<Vec2> box;
    double scale = 1;
    /// The layer's rotation about its anchor, in degrees clockwise.
    double rotation = 0;
    double opacity = 1;
    double z = 0;
    double stroke = 0;
    Color stroke_color = rgb(0);
    double reveal = 1;
    /// The colour of the letters or the bars. Only a spectrum may have several colours.
    Between<std::vector<Color>> color{{rgb(0xffffff)}};
    double corner = 0;
    LayerShadow shadow;

    /// Whether keyframes or reactions move, turn or scale the layer, or change its box.
    bool is_place_animated = false;

    Keys keys();

    static bool is_default_font(const Asset& font) { return font.path == "default" && font.hash.empty(); }
    [[nodiscard]] bool is_panel() const { return !panel.colors.from.empty(); }
    [[nodiscard]] bool is_translucent_panel() const {
        const auto is_translucent = [](Color stop) { return stop.a < 255; };
        return std::ranges::any_of(panel.colors.from, is_translucent) ||
               std::ranges::any_of(panel.colors.to, is_translucent);
    }
    [[nodiscard]] bool has_letters() const {
        return letters.text || captions.has_source() || letters.countdown;
    }
    [[nodiscard]] bool is_loaded() const {
        return is_panel() || spectrum.bars || !letters.loaded_fonts.empty() || image.loaded;
    }
    /// Returns the anchor's place within the layer, as fractions of the layer's width and height.
    [[nodiscard]] Vec2 pivot() const;
    /// Returns the anchor's position in a frame, in pixels.
    [[nodiscard]] Vec2 anchor_point(Size frame) const;
    /// Returns the size in pixels of an image, panel or spectrum layer, before `scale` is applied. `pixel` is
    /// the frame's size divided by the scene's size, which is 1 unless the frame is a thumbnail.
    [[nodiscard]] Vec2 size_in(Size frame, double pixel) const;
    /// Returns the size in pixels of the rectangle that a panel or a spectrum fills, or that a cropped image
    /// covers, before `scale` is applied.
    [[nodiscard]] Vec2 room_in(Size frame) const;
    /// Returns how far a text's backing, or another layer's stroke, reaches beyond the layer's own bounds, as
    /// a share of the short side.
    [[nodiscard]] double margin() const {
        return scale * (has_letters() ? (letters.backing ? letters.padding : 0) : stroke);
    }
    [[nodiscard]] Color plain_color() const;
    [[nodiscard]] TextStyle text_style(Size frame) const;
};

/// A scene's layers with their names, in the order of the scene file.
using Layers = std::vector<std::pair<std::string, Layer>>;

/// Returns the index of the layer with this name, which must exist.
std::size_t index_named(const Layers& layers, const std::string& name);

/// Returns the prefix of the dotted names of a layer's keys, such as "layers.title.".
inline std::string layer_prefix(const std::string& name) { return "layers." + name + '.'; }

Field layers_field(Layers& layers);

// The functions below compute what a layer shows from the output time and the audio time. Keyframes play no
// part in them. If the sound loops, the caller must wrap the audio time.

inline constexpr std::string_view countdown_placeholder = "{countdown}";
inline constexpr std::string_view track_placeholder = "{track}";

/// What a layer shows at one moment: the words of a text, or the bar heights of a spectrum.
struct LayerContent {
    std::string words;
    std::vector<float> heights;
    /// For each character of the words, whether it is highlighted. It is empty if the layer has no
    /// `highlight`.
    std::vector<bool> sung = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    friend bool operator==(const LayerContent&, const LayerContent&) = default;
};

inline bool is_timed(const Layer& layer) {
    return layer.show || layer.letters.countdown || layer.captions.has_source() || layer.spectrum.bars;
}

/// Returns whether a layer's content and visibility stay the same from `from` up to, but not including, `to`.
/// Keyframes are not considered.
bool is_steady(const Layer& layer, const FrameTime& from, const FrameTime& to);

LayerContent content_at(const Layer& layer, const FrameTime& clock);

/// Returns the factor, from 0 to 1, by which `show`, `fade` and the caption cues multiply a layer's opacity
/// at a given time.
double visibility_at(const Layer& layer, const FrameTime& clock);

/// Returns how far a layer has entered or left at a time when it is visible.
LayerPose pose_at(const Layer& layer, const FrameTime& clock);

} // namespace seedreel
