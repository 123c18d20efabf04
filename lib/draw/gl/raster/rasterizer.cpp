#include "draw/gl/raster/rasterizer.hpp"

#include "core/base/embedded.hpp"
#include "core/base/error.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel::gl {
namespace {

std::string defines_for(Shader shader, const Sampling& sampling) {
    const Shader::Layout& layout = shader.layout();
    return fmt::format("#define VECTORS {}\n"
                       "#define STYLE {}\n#define HARD_EDGES {}\n"
                       "#define OPAQUE {}\n#define MATTE {}\n#define STEPS {}\n"
                       "#define RIGHT ivec2({}, {})\n#define DOWN ivec2({}, {})\n{}",
                       layout.vectors(), shader.style, shader.hard_edges, shader.opaque, shader.matte,
                       16 * sampling.pitch / sampling.step, sampling.right[0], sampling.right[1],
                       sampling.down[0], sampling.down[1], layout.unpacking);
}

template <class Item> void upload(GLenum target, const Handle& buffer, std::span<const Item> items) {
    BindBuffer(target, buffer.name());
    BufferData(target, static_cast<GLsizeiptr>(items.size_bytes()), items.data(), GL_STREAM_DRAW);
}

std::string_view shader_file(std::string_view name) {
    return embedded(fmt::format("lib/draw/gl/shaders/{}.glsl", name));
}

std::string_view shared_part(Shader shader) {
    if (shader.file == Shader::outline) {
        return "";
    }
    return shader_file(shader.file == Shader::ribbon || shader.file == Shader::silk ? "strip" : "visibility");
}

/// Compiles one shader stage, attaches it to `program`, and returns the compiler's log.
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

Program::Program(Shader shader, const Sampling& sampling)
    : program_([](GLsizei, GLuint* name) { *name = CreateProgram(); },
               [](GLsizei, const GLuint* name) { DeleteProgram(*name); }),
      layout_(GenVertexArrays, DeleteVertexArrays), positions_(GenBuffers, DeleteBuffers),
      attributes_(GenBuffers, DeleteBuffers), indices_(GenBuffers, DeleteBuffers) {
    const Shader::Layout& source = shader.layout();
    const GLuint program = program_.name();
    const std::string defines = defines_for(shader, sampling);
    std::string log = attach(program, GL_VERTEX_SHADER, fmt::format("{}{}", defines, shader_file("vertex")));
    log += attach(program, GL_FRAGMENT_SHADER,
                  fmt::format("#extension GL_EXT_shader_framebuffer_fetch : require\n"
                              "#extension GL_EXT_shader_integer_mix : require\n{}{}{}{}{}",
                              defines, shader_file("inputs"), shader_file("common"), shared_part(shader),
                              shader_file(source.name)));
    LinkProgram(program);
    GLint linked = GL_FALSE;
    GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 2048> link_log{};
        GetProgramInfoLog(program, link_log.size(), nullptr, link_log.data());
        throw MachineError(
            fmt::format("Mesa refused the {} shader: {}{}", source.name, log, link_log.data()));
    }

    BindVertexArray(layout_.name());
    BindBuffer(GL_ARRAY_BUFFER, positions_.name());
    EnableVertexAttribArray(0);
    VertexAttribIPointer(0, 2, GL_INT, 0, nullptr);
    BindBuffer(GL_ARRAY_BUFFER, attributes_.name());
    for (GLuint vector = 0; vector < static_cast<GLuint>(source.vectors()); ++vector) {
        EnableVertexAttribArray(vector + 1);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer
        const auto* start = reinterpret_cast<const void*>(std::uintptr_t{16} * vector);
        VertexAttribIPointer(vector + 1, 4, GL_INT, static_cast<GLsizei>(4 * source.stride()), start);
    }
}

void Program::draw(const Vertices& vertices) const {
    UseProgram(program_.name());
    BindVertexArray(layout_.name());
    upload(GL_ARRAY_BUFFER, positions_, vertices.positions);
    upload(GL_ARRAY_BUFFER, attributes_, vertices.attributes);
    if (vertices.line_width > 0) {
        LineWidth(static_cast<GLfloat>(vertices.line_width));
        DrawArrays(GL_LINES, 0, static_cast<GLsizei>(vertices.positions.size() / 2));
    } else {
        upload(GL_ELEMENT_ARRAY_BUFFER, indices_, vertices.indices);
        DrawElements(GL_TRIANGLES, static_cast<GLsizei>(vertices.indices.size()), GL_UNSIGNED_SHORT, nullptr);
    }
}

namespace {

constexpr int fill_strip_width = 128;

} // namespace

Rasterizer::Rasterizer() {
    // vertex.glsl assumes this viewport. It is large enough for any polygon, seen from any tile of its
    // region, so Mesa never clips.
    Viewport(-8192, -8192, 16384, 16384);
    Disable(GL_DITHER);
    ProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
}

void Rasterizer::draw(const Polygons& polygons, const Canvas& canvas, Rect tile) {
    batch_.clear();
    for (const Polygons::Polygon& polygon : polygons.all()) {
        const Rect area = polygon.area.within(tile);
        if (area.empty()) {
            continue;
        }
        if (polygon.coverage != Coverage::fill) {
            add(polygons, polygon, canvas, tile);
            continue;
        }
        // Copying from a strip that is already filled is many times faster than running even the simplest
        // shader.
        flush(canvas);
        const Canvas& source = fill_strip(polygons.paint(polygon), polygons);
        for (int left = area.left; left < area.right; left += fill_strip_width) {
            const Rect strip{left, area.top, std::min(left + fill_strip_width, area.right), area.bottom};
            canvas.copy(strip.moved(-tile.left, -tile.top), source, 0, area.top - polygons.region().top);
        }
    }
    flush(canvas);
}

void Rasterizer::add(const Polygons& polygons, const Polygons::Polygon& polygon, const Canvas& canvas,
                     Rect tile) {
    if (polygon.shader != shader_ || batch_.is_full()) {
        flush(canvas);
        shader_ = polygon.shader;
    }
    if (batch_.is_empty()) {
        batch_.start(shader_.layout(), {canvas.format().sampling, tile});
    }
    if (polygon.coverage == Coverage::exact) {
        batch_.add_exact(polygons.corners(polygon), polygons.attributes(polygon),
                         polygons.visible_part(polygon));
    } else {
        batch_.add_loose(polygons.corners(polygon), polygons.attributes(polygon));
    }
}

const Canvas& Rasterizer::fill_strip(const Paint& paint, const Polygons& user) {
    const Rect region = user.region();
    constexpr std::size_t most_fill_strips = 32;
    const std::tuple key{word(paint.top), word(paint.bottom), paint.from,
                         paint.to,        region.top,         region.bottom};
    if (const auto known = fill_strips_.find(key); known != fill_strips_.end()) {
        return known->second;
    }
    if (fill_strips_.size() == most_fill_strips) {
        fill_strips_.clear();
    }
    const Rect area{0, region.top, fill_strip_width, region.bottom};
    Canvas canvas({area.size()});
    Polygons rect = user.blank(area);
    shade(rect, {area, paint});
    add(rect, rect.all().front(), canvas, area);
    flush(canvas);
    return fill_strips_.emplace(key, std::move(canvas)).first->second;
}

void Rasterizer::draw(const Vertices& vertices, Shader shader, const Canvas& canvas) {
    const Sampling& sampling = canvas.format().sampling;
    canvas.bind();
    programs_.try_emplace({shader, sampling}, shader, sampling).first->second.draw(vertices);
}

void Rasterizer::flush(const Canvas& canvas) {
    if (batch_.is_empty()) {
        return;
    }
    draw(batch_.vertices(), shader_, canvas);
    batch_.clear();
    // Flushing lets the raster threads start on this batch while this thread builds the next one.
    Flush();
}

} // namespace seedreel::gl
