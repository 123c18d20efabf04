#include "kinds/tiled/tiled_map.hpp"

#include "core/params/value.hpp"
#include "core/system/pending_file.hpp"
#include "io/image/png_writer.hpp"

namespace seedreel {
namespace {

using Table = Value::Table;

Value layer(int id, const char* name, const char* type) {
    return Table{{"id", id}, {"name", name}, {"type", type},   {"x", 0},
                 {"y", 0},   {"opacity", 1}, {"visible", true}};
}

Value object(std::size_t id, const std::string& name, Vec2 at, int side) {
    return Table{{"id", id},      {"name", name},   {"type", name},  {"x", at.x},      {"y", at.y},
                 {"width", side}, {"height", side}, {"rotation", 0}, {"visible", true}};
}

Value object_layer(int id, const char* name, const char* order, const Value::List& objects) {
    Value group = layer(id, name, "objectgroup");
    group["draworder"] = order;
    group["objects"] = objects;
    return group;
}

int tile_count(const TileMap& map) { return map.tileset.size().width / map.tile_size; }

Image padded_tileset(const TileMap& map, int padding) {
    const int side = map.tile_size + 2 * padding;
    const auto inside = [&](int at) { return std::clamp(at - padding, 0, map.tile_size - 1); };
    Image image(Size{side * tile_count(map), side});
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < image.size().width; ++x) {
            *image.at(x, y) = *map.tileset.at(x / side * map.tile_size + inside(x % side), inside(y));
        }
    }
    return image;
}

Value tileset(const TileMap& map, const Path& image, Size image_size, int padding) {
    Value::List collisions;
    for (int tile = 0; tile < tile_count(map); ++tile) {
        collisions.emplace_back(Table{
            {"id", tile}, {"objectgroup", object_layer(1, "", "index", {object(1, "", {}, map.tile_size)})}});
    }
    // Tiled takes a name with a colon for a URL unless it starts as a path.
    const std::string name = image.filename();
    return Table{{"firstgid", 1},
                 {"name", "ground"},
                 {"image", name.find(':') == std::string::npos ? name : "./" + name},
                 {"imagewidth", image_size.width},
                 {"imageheight", image_size.height},
                 {"tilewidth", map.tile_size},
                 {"tileheight", map.tile_size},
                 {"tilecount", tile_count(map)},
                 {"columns", tile_count(map)},
                 {"margin", padding},
                 {"spacing", 2 * padding},
                 {"tiles", collisions}};
}

} // namespace

Path tileset_path(const Path& map) { return map.parent_path() / (map.stem().string() + "-tiles.png"); }

void write_tiled_map(const TileMap& map, const Path& path, int padding) {
    Value ground = layer(1, "ground", "tilelayer");
    ground["width"] = map.cells.width;
    ground["height"] = map.cells.height;
    ground["data"] = list_of(map.tiles);

    Value::List points;
    for (const auto& [name, at] : map.markers) {
        points.emplace_back(object(points.size() + 1, name, at, 0))["point"] = true;
    }
    Value::List properties;
    for (const auto& [name, number] : map.properties) {
        properties.emplace_back(Table{{"name", name}, {"type", "int"}, {"value", number}});
    }
    // The seed is stored as text, since it has 63 bits and Tiled's integers have 31.
    properties.emplace_back(Table{{"name", "seed"}, {"type", "string"}, {"value", std::to_string(map.seed)}});

    const Image tiles = padded_tileset(map, padding);
    const Value document =
        Table{{"type", "map"},
              {"version", "1.8"},
              {"tiledversion", "1.8.2"},
              {"orientation", "orthogonal"},
              {"renderorder", "right-down"},
              {"infinite", false},
              {"width", map.cells.width},
              {"height", map.cells.height},
              {"tilewidth", map.tile_size},
              {"tileheight", map.tile_size},
              {"nextlayerid", 3},
              {"nextobjectid", points.size() + 1},
              {"properties", properties},
              {"tilesets", Value::List{tileset(map, tileset_path(path), tiles.size(), padding)}},
              {"layers", Value::List{ground, object_layer(2, "markers", "topdown", points)}}};

    // Both files are written before either gets its final name, so that a full disk leaves the old pair
    // intact.
    PendingFile image(tileset_path(path));
    image.write(PngWriter(true).encode(tiles));
    PendingFile file(path);
    file.write(to_json(document));
    image.commit();
    file.commit();
}

} // namespace seedreel
