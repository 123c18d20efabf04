// The predicates that say whether version 1.1.0 drew an SVG, captions or a text differently.

#include "io/image/svg.hpp"
#include "post/layers/text_fit.hpp"
#include "post/text/font.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

std::string svg_file(const std::string& body, const std::string& size = "") {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8" )" + size + '>' + body + "</svg>";
}

TEST(ChangedSinceRelease3, AnSvgWhoseLookOrSizeWasWrong) {
    const std::string disc = R"(<circle class="a" r="5"/>)";
    EXPECT_FALSE(svg_changed_since_1_1(svg_file("<style>.a{fill:rgba(9,99,9,.5);--b:red}</style>" + disc)));
    EXPECT_TRUE(svg_changed_since_1_1(svg_file("<style>.a{fill:var(--b,red)}</style>" + disc)));
    EXPECT_TRUE(svg_changed_since_1_1(svg_file(disc, R"(width="32")"), true));
    EXPECT_FALSE(svg_changed_since_1_1(svg_file(disc, R"(width="32")"), false));
}

TEST(ChangedSinceRelease3, CaptionsThatWereMisread) {
    const std::string webvtt = "WEBVTT\n\n00:01.000 --> 00:02.000\n";
    const std::string srt = "1\n00:00:01,000 --> 00:00:02,000\n";
    for (const std::string& clean :
         {webvtt + "<v Ann>A &amp; <ruby>B<rt>b</rt></ruby> &#233;\n\nNOTE a\n\nb\n",
          srt + "{\\an8}<i>Q&A</i>\\N<3 <sigh>\n\nmore\n",
          std::string("[ar:A]\n[00:01.00]A <00:01.50>[x2]")}) {
        EXPECT_FALSE(captions_changed_since_1_1(clean)) << clean;
    }
    for (const std::string& misread :
         {webvtt + "&eacute;", webvtt + "<foo>A", webvtt + "C:\\New", webvtt + "A\n\nStray\n", srt + "&#150;",
          srt + "<ruby>A<rt>b</ruby>", std::string("1\n00:00:01,1000 --> 00:00:04,000\nA"),
          std::string("[00:01.00]A [00:01.50]b")}) {
        EXPECT_TRUE(captions_changed_since_1_1(misread)) << misread;
    }
}

TEST(ChangedSinceRelease3, ATextThatLeftTheFrame) {
    constexpr Size upright{360, 640};
    Layer layer;
    layer.letters.text = "Annual intercontinental meeting";
    layer.letters.loaded_fonts = {default_font(Weight::semibold)};
    EXPECT_FALSE(text_changed_since_1_1(layer, upright));
    layer.position.x = 0.8;
    EXPECT_TRUE(text_changed_since_1_1(layer, upright));
    EXPECT_FALSE(text_changed_since_1_1(layer, {2560, 360}));
    layer.letters.text.reset();
    layer.captions.cues = std::make_shared<const Captions>("[00:01]Hi\n[00:02]Intercontinental", "");
    EXPECT_TRUE(text_changed_since_1_1(layer, upright));
}

} // namespace
} // namespace seedreel
