#include "kinds/gltf/glb.hpp"

#include "core/base/error.hpp"
#include "core/image/srgb.hpp"
#include "core/system/interrupt.hpp"
#include "draw/geometry/mesher.hpp"
#include "kinds/gltf/tiny_gltf.hpp"

#include <fmt/format.h>

#include <numbers>
#include <sstream>

namespace seedreel {
namespace {

/// The meshes are as fine as for this many pixels in a unit of length, which gives a usual pipe 32 sides.
constexpr double mesh_detail = 200;
constexpr std::size_t most_vertices = std::size_t{1} << 24U;

/// The triangles of one body that have one colour.
struct TriangleMesh {
    std::vector<Float3> positions;
    std::vector<Float3> normals;
    std::vector<std::uint32_t> indices;

    void add(const Band& band) {
        const auto first = static_cast<std::uint32_t>(positions.size());
        const auto sides = static_cast<std::uint32_t>(band.sides);
        for (std::uint32_t side = 0; side < sides; ++side) {
            const Vec2 angle = direction(static_cast<double>(side) / sides);
            for (const Ring& ring : {band.from, band.to}) {
                const Vec3 outward = ring.u * angle.x + ring.v * angle.y;
                positions.push_back(to_floats(ring.centre + outward * ring.radius));
                normals.push_back(
                    to_floats(normalized(outward * ring.normal.x + cross(ring.u, ring.v) * ring.normal.y)));
            }
        }
        for (std::uint32_t side = 0; side < sides; ++side) {
            const std::uint32_t here = first + 2 * side;
            const std::uint32_t next = first + 2 * ((side + 1) % sides);
            add_triangle(here, next, next + 1);
            add_triangle(here, next + 1, here + 1);
        }
    }

    /// Adds a triangle with its corners anticlockwise from outside. One with no area is left out.
    void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const Float3 across = cross(positions[b] - positions[a], positions[c] - positions[a]);
        if (const float facing = dot(across, normals[a] + normals[b] + normals[c]);
            dot(across, across) > 1e-18F) {
            indices.insert(indices.end(), {a, facing > 0 ? b : c, facing > 0 ? c : b});
        }
    }
};

/// A material's finish, and its colour as a word.
using Look = std::pair<Material, std::uint32_t>;

class GltfBuilder {
public:
    explicit GltfBuilder(const Space& space) : space_(space) {
        model_.asset.generator = "seedreel";
        model_.scenes.emplace_back();
        model_.defaultScene = 0;
    }

    void add_camera() {
        const Camera& from = space_.camera;
        tinygltf::Camera& camera = model_.cameras.emplace_back();
        camera.type = "perspective";
        camera.perspective.aspectRatio = from.centre.x / from.centre.y;
        camera.perspective.yfov = 4 * std::numbers::pi * turns_of({from.focal_length, from.centre.y});
        camera.perspective.znear = std::min(from.near, 0.1 * from.far);
        camera.perspective.zfar = 4 * from.far;
        tinygltf::Node& node = add_node("camera");
        node.camera = 0;
        // A glTF camera looks along its -z axis. The matrix is stored column by column.
        for (const Vec3 column : {from.right, from.up, from.forward * -1, from.eye}) {
            node.matrix.insert(node.matrix.end(),
                               {column.x, column.y, column.z, node.matrix.size() == 12 ? 1.0 : 0.0});
        }
    }

    void add_body(const std::string& name, std::span<const Part> parts) {
        std::map<Look, TriangleMesh> meshes;
        for (const Part& part : parts) {
            throw_if_interrupted();
            for (const Band& band : bands_of(part, mesh_detail)) {
                meshes[{part.material, std::bit_cast<std::uint32_t>(band.color)}].add(band);
                vertices_ += 2 * static_cast<std::size_t>(band.sides);
                if (vertices_ > most_vertices) {
                    throw InputError(
                        fmt::format("the meshes are past the limit of {} vertices; export a smaller scene",
                                    most_vertices));
                }
            }
        }
        std::erase_if(meshes, [](const auto& entry) { return entry.second.indices.empty(); });
        if (meshes.empty()) {
            return;
        }
        add_node(name).mesh = static_cast<int>(model_.meshes.size());
        model_.meshes.emplace_back().name = name;
        for (const auto& [look, triangles] : meshes) {
            tinygltf::Primitive& primitive = model_.meshes.back().primitives.emplace_back();
            primitive.mode = TINYGLTF_MODE_TRIANGLES;
            primitive.material = material_for(look);
            primitive.attributes = {{"POSITION", add_vectors(triangles.positions)},
                                    {"NORMAL", add_vectors(triangles.normals)}};
            primitive.indices =
                add_accessor(std::span(triangles.indices), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER,
                             TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, TINYGLTF_TYPE_SCALAR);
        }
    }

    [[nodiscard]] std::string bytes() const {
        std::ostringstream stream;
        tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, stream, false, true);
        return std::move(stream).str();
    }

private:
    tinygltf::Node& add_node(const std::string& name) {
        model_.scenes.front().nodes.push_back(static_cast<int>(model_.nodes.size()));
        model_.nodes.emplace_back().name = name;
        return model_.nodes.back();
    }

    int material_for(Look look) {
        const auto [entry, is_new] = materials_.try_emplace(look, model_.materials.size());
        if (is_new) {
            const Material finish = look.first;
            const auto color = std::bit_cast<Color>(look.second);
            const Vec3 light = light_of(color);
            tinygltf::Material& material = model_.materials.emplace_back();
            material.name =
                fmt::format("{} {}", material_names[static_cast<std::size_t>(finish)], color_text(color));
            material.emissiveFactor =
                finish == Material::glow ? std::vector{light.x, light.y, light.z} : std::vector<double>(3);
            tinygltf::PbrMetallicRoughness& surface = material.pbrMetallicRoughness;
            surface.baseColorFactor = {light.x, light.y, light.z, 1};
            surface.metallicFactor = finish == Material::metal ? 1 : 0;
            // glTF's roughness is about the square root of a reflection's spread.
            surface.roughnessFactor =
                finish == Material::clay
                    ? 0.9
                    : std::sqrt(reflection_spread(space_.studio ? space_.studio->roughness : 0.15));
        }
        return entry->second;
    }

    template <class Item>
    int add_accessor(std::span<const Item> items, int target, int component_type, int type) {
        model_.buffers.resize(1);
        std::vector<unsigned char>& data = model_.buffers.front().data;
        tinygltf::BufferView& view = model_.bufferViews.emplace_back();
        view.buffer = 0;
        view.byteOffset = data.size();
        view.byteLength = items.size_bytes();
        view.target = target;
        const auto* first = reinterpret_cast<const unsigned char*>(items.data());
        data.insert(data.end(), first, first + items.size_bytes());
        tinygltf::Accessor& accessor = model_.accessors.emplace_back();
        accessor.bufferView = static_cast<int>(model_.bufferViews.size()) - 1;
        accessor.componentType = component_type;
        accessor.type = type;
        accessor.count = items.size();
        return accessor.bufferView;
    }

    int add_vectors(std::span<const Float3> vectors) {
        const int index = add_accessor(vectors, TINYGLTF_TARGET_ARRAY_BUFFER, TINYGLTF_COMPONENT_TYPE_FLOAT,
                                       TINYGLTF_TYPE_VEC3);
        for (const auto axis : {&Float3::x, &Float3::y, &Float3::z}) {
            const auto [low, high] = std::ranges::minmax(vectors, {}, axis);
            model_.accessors.back().minValues.push_back(low.*axis);
            model_.accessors.back().maxValues.push_back(high.*axis);
        }
        return index;
    }

    const Space& space_;
    tinygltf::Model model_;
    std::map<Look, int> materials_;
    std::size_t vertices_ = 0;
};

} // namespace

std::string glb_of(const Geometry& geometry, const std::string& noun) {
    Objects objects = geometry.dynamic_objects;
    if (geometry.static_objects.progress > 0) {
        geometry.static_objects.add(0, objects);
    }
    std::map<std::int64_t, std::vector<Part>> bodies;
    for (const Part& part : objects.parts) {
        bodies[part.id].push_back(part);
    }
    GltfBuilder builder(*geometry.space);
    builder.add_camera();
    for (const auto& [id, parts] : bodies) {
        builder.add_body(fmt::format("{} {}", noun, id), parts);
    }
    return builder.bytes();
}

} // namespace seedreel
