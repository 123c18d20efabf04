#include "draw/gl/raster/visibility_buffer.hpp"

#include <cstring>

namespace seedreel::gl {
namespace {

/// The number of bits of a face's id that its key holds below the depth.
constexpr unsigned id_bits_in_key = 7;
constexpr int face_id_limit = 256 << id_bits_in_key;

/// The size of the strips in which a tile is read back. A strip's samples fit in the processor's cache.
constexpr Size strip_size{small_tile.width, ChangeMap::block};
constexpr auto strip_width = static_cast<std::size_t>(strip_size.width);

/// Pointers to the first texel of a block, in a strip of each of the canvas's textures.
struct BlockTexels {
    const std::uint32_t* __restrict first_keys;
    const std::uint32_t* __restrict last_keys;
    const std::uint32_t* __restrict low_ids;
};

SEEDREEL_INLINE void unpack_sample(std::uint32_t key, std::uint32_t low_id, std::size_t sample,
                                   std::size_t pixel, VisibleFaces& __restrict visible) {
    visible.depths[sample][pixel] = key >> id_bits_in_key;
    visible.face_ids[sample][pixel] = (key << 8U | (low_id & 255U)) % face_id_limit;
}

/// Returns whether any sample in a square of `side` texels sees a face.
SEEDREEL_VECTOR_CODE bool sees_any_face(BlockTexels texels, std::size_t side) {
    std::uint32_t keys = 0;
    for (std::size_t y = 0; y < side; ++y) {
        for (std::size_t word = 2 * strip_width * y; word < 2 * (strip_width * y + side); ++word) {
            keys |= texels.first_keys[word] | texels.last_keys[word];
        }
    }
    return keys != 0;
}

/// Sorts a block's texels into planes, where a texel holds the four samples of one pixel.
SEEDREEL_VECTOR_CODE void unpack_samples(BlockTexels texels, VisibleFaces& __restrict visible) {
    for (std::size_t y = 0; y < block_side; ++y) {
#pragma GCC unroll 1 // The compiler must vectorise this loop, which it would not do after unrolling it.
        for (std::size_t x = 0; x < block_side; ++x) {
            const std::size_t texel = y * strip_width + x;
            const std::size_t pixel = y * block_side + x;
            const std::uint32_t lows = texels.low_ids[texel];
            unpack_sample(texels.first_keys[2 * texel], lows, 0, pixel, visible);
            unpack_sample(texels.first_keys[2 * texel + 1], lows >> 8U, 1, pixel, visible);
            unpack_sample(texels.last_keys[2 * texel], lows >> 16U, 2, pixel, visible);
            unpack_sample(texels.last_keys[2 * texel + 1], lows >> 24U, 3, pixel, visible);
        }
    }
}

/// Sorts a block's texels into one plane, where a texel holds the centres of 2x2 pixels.
void unpack_centres(BlockTexels texels, VisibleFaces& __restrict visible) {
    for (std::size_t y = 0; y < block_side / 2; ++y) {
        for (std::size_t x = 0; x < block_side / 2; ++x) {
            const std::size_t texel = y * strip_width + x;
            const std::size_t pixel = 2 * (y * block_side + x);
            const std::uint32_t lows = texels.low_ids[texel];
            unpack_sample(texels.first_keys[2 * texel], lows, 0, pixel, visible);
            unpack_sample(texels.first_keys[2 * texel + 1], lows >> 8U, 0, pixel + 1, visible);
            unpack_sample(texels.last_keys[2 * texel], lows >> 16U, 0, pixel + block_side, visible);
            unpack_sample(texels.last_keys[2 * texel + 1], lows >> 24U, 0, pixel + block_side + 1, visible);
        }
    }
}

template <class Attributes>
Attributes attributes_of(const Polygons& polygons, const Polygons::Polygon& polygon) {
    Attributes attributes;
    std::memcpy(static_cast<void*>(&attributes), polygons.attributes(polygon), sizeof attributes);
    return attributes;
}

} // namespace

VisibilityBuffer::VisibilityBuffer(Rasterizer& rasterizer, const Sampling& sampling, Size frame)
    : rasterizer_(rasterizer), canvas_({Rect::of(small_tile).within(Rect::of(frame)).size(), sampling, true}),
      surfaces_(face_id_limit) {}

std::size_t VisibilityBuffer::draw(const Polygons& polygons, std::size_t first, Rect tile,
                                   std::span<const Rect> parts) {
    tile_ = tile;
    // A stored surface has only 23 bits for its depth. With style 1, visibility.glsl keeps the depth below
    // 2^23.
    const int style = polygons.sample_content() == SampleContent::surface ? 1 : 0;
    const Shader face_shader{Shader::face, style};
    const Shader ball_shader{Shader::ball, style};
    const auto flush_balls = [&] {
        rasterizer_.draw(balls_.vertices(), ball_shader, canvas_);
        balls_.clear();
    };
    faces_.start({canvas_.format().sampling, tile});
    balls_.start(ball_shader.layout(), {canvas_.format().sampling, tile});
    for (const Rect part : parts) {
        part == tile ? canvas_.clear(transparent)
                     : canvas_.clear(part.moved(-tile.left, -tile.top), transparent);
    }
    // Face ids count down, so that of two faces at one depth the earlier is seen. Each polygon gets two, and
    // the id 0 stands for no face.
    int face_id = face_id_limit;
    std::size_t next = first;
    for (; next < polygons.all().size() && face_id > 2; ++next) {
        if (const Polygons::Polygon& polygon = polygons.all()[next]; !polygon.area.within(tile).empty()) {
            add(polygons, polygon, face_id -= 2);
        }
        if (balls_.is_full()) {
            flush_balls();
        }
    }
    if (!balls_.is_empty()) {
        flush_balls();
    }
    for (const Vertices& lines : faces_.vertices()) {
        rasterizer_.draw(lines, face_shader, canvas_);
    }
    return next;
}

void VisibilityBuffer::add(const Polygons& polygons, const Polygons::Polygon& polygon, int face_id) {
    const auto surface = surfaces_.begin() + face_id;
    if (polygon.shader.file == Shader::face) {
        auto face = attributes_of<FaceAttributes>(polygons, polygon);
        face.inputs.face_id = face_id;
        std::ranges::copy(face.surfaces, surface);
        faces_.add(polygons.corners(polygon), face.inputs);
        return;
    }
    auto ball = attributes_of<BallAttributes>(polygons, polygon);
    ball.inputs.face_id = face_id;
    *surface = ball.surface;
    const auto words = std::bit_cast<std::array<Word, sizeof ball.inputs / sizeof(Word)>>(ball.inputs);
    polygon.coverage == Coverage::exact ? balls_.add_exact(polygons.corners(polygon), words.data())
                                        : balls_.add_loose(polygons.corners(polygon), words.data());
}

void VisibilityBuffer::read(Rect part, const Visit& visit) {
    for (const Rect strip : divided(part, strip_size)) {
        read_strip(strip, visit);
    }
}

void VisibilityBuffer::read_strip(Rect strip, const Visit& visit) {
    const Sampling& sampling = canvas_.format().sampling;
    for (std::size_t texture = 0; texture < strips_.size(); ++texture) {
        // A partial block must read as empty beyond the frame's edge, so the strip is zeroed first.
        if (strip.width() % ChangeMap::block != 0 || strip.height() < ChangeMap::block) {
            strips_[texture].clear();
        }
        strips_[texture].resize((texture < 2 ? 2 : 1) * strip_size.area());
        canvas_.read(texture, sampling.texels(strip.moved(-tile_.left, -tile_.top)), strips_[texture].data(),
                     strip_size.width);
    }
    visible_.surfaces = surfaces_.data();
    for (const Rect block : divided(strip, {ChangeMap::block, ChangeMap::block})) {
        const auto column = static_cast<std::size_t>((block.left - strip.left) / sampling.pitch);
        const BlockTexels texels{&strips_[0][2 * column], &strips_[1][2 * column], &strips_[2][column]};
        if (sees_any_face(texels, static_cast<std::size_t>(ChangeMap::block / sampling.pitch))) {
            sampling == pixel_centres ? unpack_centres(texels, visible_) : unpack_samples(texels, visible_);
            visible_.block = block;
            visit(visible_);
        }
    }
}

} // namespace seedreel::gl
