#include "gl/program.hpp"

#include "core/embedded.hpp"
#include "core/error.hpp"

#include <fmt/core.h>

namespace seedreel::gl {
namespace {

struct Source {
    const char* name;
    /// These three are described in vertex.glsl.
    int groups;
    int planes;
    int steps;
};

constexpr std::array<Source, 4> sources{
    {{"slab", 2, 1, 1}, {"outline", 5, 4, 1}, {"ribbon", 6, 3, 1}, {"solid", 3, 3, 8}}};

std::string_view shader_file(const char* name) {
    return embedded(fmt::format("lib/gl/shaders/{}.glsl", name));
}

/// Returns the compiler's log.
std::string attach(GLuint program, GLenum stage, const std::string& body) {
    const std::string source = "#version 330 core\n" + body;
    const char* text = source.c_str();
    const GLuint shader = CreateShader(stage);
    ShaderSource(shader, 1, &text, nullptr);
    CompileShader(shader);
    std::array<char, 2048> log{};
    GetShaderInfoLog(shader, log.size(), nullptr, log.data());
    AttachShader(program, shader);
    DeleteShader(shader);
    return log.data();
}

} // namespace

Program::Program(Shader shader)
    : program_([](GLsizei, GLuint* name) { *name = CreateProgram(); },
               [](GLsizei, const GLuint* name) { DeleteProgram(*name); }),
      layout_(GenVertexArrays, DeleteVertexArrays), buffer_(GenBuffers, DeleteBuffers) {
    const Source& source = sources[shader.file];
    const GLuint program = program_.name();
    const std::string defines = fmt::format(
        "#define GROUPS {}\n#define PLANES {}\n#define STEPS {}\n#define STYLE {}\n#define HARD_EDGES {:d}\n",
        source.groups, source.planes, source.steps, shader.style, shader.hard_edges);
    std::string log = attach(program, GL_VERTEX_SHADER, fmt::format("{}{}", defines, shader_file("vertex")));
    log += attach(program, GL_FRAGMENT_SHADER,
                  fmt::format("#extension GL_EXT_shader_framebuffer_fetch : require\n{}{}{}", defines,
                              shader_file("common"), shader_file(source.name)));
    LinkProgram(program);
    GLint linked = GL_FALSE;
    GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 2048> link_log{};
        GetProgramInfoLog(program, link_log.size(), nullptr, link_log.data());
        throw MachineError(
            fmt::format("Mesa refused the {} shader: {}{}", source.name, log, link_log.data()));
    }
    place_ = GetUniformLocation(program, "place");

    words_ = 2 + 4 * source.groups;
    BindVertexArray(layout_.name());
    BindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    for (GLuint slot = 0; slot <= static_cast<GLuint>(source.groups); ++slot) {
        const std::uintptr_t offset = slot == 0 ? 0 : slot * 16 - 8;
        EnableVertexAttribArray(slot);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer
        const auto* start = reinterpret_cast<const void*>(offset);
        VertexAttribIPointer(slot, slot == 0 ? 2 : 4, GL_INT, words_ * 4, start);
    }
}

void Program::load(std::span<const std::int32_t> triangles) {
    UseProgram(program_.name());
    BindVertexArray(layout_.name());
    BindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(triangles.size_bytes()), triangles.data(),
               GL_STREAM_DRAW);

    vertices_ = static_cast<GLsizei>(triangles.size()) / words_;
}

void Program::draw(const std::array<GLint, 4>& place) const {
    Uniform4iv(place_, 1, place.data());
    DrawArrays(GL_TRIANGLES, 0, vertices_);
}

} // namespace seedreel::gl
