#include "core/params/document.hpp"
#include "core/params/fields.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

struct Stratum {
    double height = 0.5;
    Keys keys() { return {{"height", field::real(height, 0, 1), "How tall"}}; }
};

/// A plain key comes after its tables, and must be printed before them.
struct Nested {
    Stratum lens;
    std::vector<std::pair<std::string, Stratum>> layers;
    int count = 1;

    Keys keys() {
        return {{"lens", field::table("lens", [this] { return lens.keys(); }), ""},
                {"layers", field::named_tables("layers", layers), ""},
                {"count", field::integer(count, 0, 9), "How many"}};
    }

    Diagnostics read(std::string_view text) {
        Diagnostics errors;
        read_table(parse_document(text, "file"), keys(), "", errors);
        return errors;
    }
};

TEST(Keys, NestedAndNamedTablesArePrintedUnderTheirWholeNames) {
    Nested nested;
    ASSERT_TRUE(nested.read("count = 3\n[layers.title]\nheight = 0.25\n[layers.'a.b']\n").empty());
    const Value written = write_table(nested.keys());
    EXPECT_EQ(to_toml_file(written),
              "count = 3\n\n[lens]\nheight = 0.5\n\n[layers]\n\n[layers.title]\nheight = 0.25\n"
              "\n[layers.\"a.b\"]\nheight = 0.5\n");
    EXPECT_TRUE(differences(parse_document(annotated_table(nested.keys()), "init"), written).empty());
}

TEST(Keys, AMistakeInANamedTableHasItsWholeName) {
    const Diagnostics errors = Nested().read("[layers.title]\nhieght = 1\n");
    ASSERT_EQ(errors.size(), 1);
    EXPECT_EQ(errors[0].where, "file:2:1");
    EXPECT_EQ(errors[0].message, R"(unknown key "layers.title.hieght"; did you mean "height"?)");
}

TEST(Text, ControlCharactersAndStrayBytesAreEscaped) {
    EXPECT_EQ(printable("é\x1b[2J\n\xc2\x9b\xff\xe2\x82"), R"(é\x1b[2J\x0a\xc2\x9b\xff\xe2\x82)");
    EXPECT_EQ(valid_utf8("é\xff\xe2\x82"), "é\ufffd\ufffd");
    EXPECT_EQ(shell_word("it's\n"), R"($'it\'s\x0a')");
}

} // namespace
} // namespace seedreel
