#include "draw/gl/tessellate/shader.hpp"

#include "core/base/embedded.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace seedreel::gl {
namespace {

/// Returns the type of each member of a struct, by parsing the text of inputs.glsl. Every line inside the
/// struct must declare one member.
Words member_types(std::string_view type) {
    std::string_view text = embedded("lib/draw/gl/shaders/inputs.glsl");
    text.remove_prefix(text.find('\n', text.find(fmt::format("struct {} {{", type))) + 1);
    Words types;
    for (const std::string_view line : split(text.substr(0, text.find("\n};")), '\n')) {
        types.emplace_back(split(trimmed(line), ' ').front());
    }
    return types;
}

/// Returns a GLSL expression that builds a value of `type` from the attribute words that start at index
/// `word`. Advances `word` past them.
std::string unpacked(const std::string& type, int& word) {
    if (type == "int") {
        const int index = word++;
        return fmt::format("data[{}][{}]", index / 4, index % 4);
    }
    Words members;
    for (const std::string& member : member_types(type)) {
        members.push_back(unpacked(member, word));
    }
    return fmt::format("{}({})", type, joined(members, ", "));
}

Shader::Layout layout_of(const char* name, const std::string& inputs, int steps, int edges) {
    int word = 0;
    std::string unpacking =
        fmt::format("#define PIECE {}\n#define INPUTS {}\n", inputs, unpacked(inputs, word));
    const int words = word;
    for (int edge = 0; edge < edges; ++edge) {
        unpacking += fmt::format("#define EDGE_{} {}\n", edge, unpacked("Plane", word));
    }
    const auto planes = static_cast<int>(std::ranges::count(member_types(inputs), "Plane"));
    return {name, steps, edges, words, planes, unpacking};
}

} // namespace

const Shader::Layout& Shader::layout() const {
    static const std::array layouts{
        layout_of("outline", "OutlineInputs", 1, 4), layout_of("ribbon", "RibbonInputs", 1, 4),
        layout_of("silk", "SilkInputs", 1, 4), layout_of("face", "FaceInputs", 8, 0),
        layout_of("ball", "BallInputs", 8, 3)};
    return layouts[file];
}

} // namespace seedreel::gl
