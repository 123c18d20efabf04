#include "core/base/text.hpp"
#include "post/text/line_breaks.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

/// The answers are those of Unicode's annex 14, with a bar wherever a line may begin.
TEST(LineStarts, FollowUnicode) {
    for (const char* marked :
         {"Bonjour ! |Ça |va ?", "« Oui », |dit-|il", "他|说|「你|好|世|界。」|然|后", "你|好，|世|界",
          "ちょっ|と|待っ|て", "well\u2010|known |e\u2011mail", "Do\u00ad|nau", "( a ) |b(c)d",
          "-5 |to |3-4, |$1,000.50 |or |50%", "a|—|b |a…|b", "and/|or |1/2", "10\u00a0km |a\u200b|b\u2060c",
          "안녕 |세상", "e\u0301 |x", "他|说|“你|好”|然|后", "🇫🇷|🇩🇪|👍🏽|👩\u200d🚀!"}) {
        const std::u32string text = to_utf32(replaced(marked, "|", ""));
        const std::vector<bool> starts = line_starts(text);
        std::u32string found;
        for (std::size_t i = 0; i < text.size(); ++i) {
            found.append(starts[i] ? U"|" : U"").push_back(text[i]);
        }
        EXPECT_EQ(to_utf8(found), marked);
    }
}

TEST(Utf8Pieces, EndBetweenCharacters) {
    EXPECT_EQ(utf8_pieces("a€b€", 3), (std::vector<std::string_view>{"a", "€", "b", "€"}));
}

} // namespace
} // namespace seedreel
