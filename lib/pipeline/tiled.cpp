#include "pipeline/tiled.hpp"

#include "output/png_encoder.hpp"
#include "output/scratch.hpp"

namespace seedreel {
namespace {

using Table = Value::Table;

Value layer(int id, const char* name, const char* type) {
    return Table{{"id", id}, {"name", name}, {"type", type},   {"x", 0},
                 {"y", 0},   {"opacity", 1}, {"visible", true}};
}

Value tileset(const TileMap& map, const Path& image) {
    const int tiles = map.tileset.size().width / map.tile_size;
    // Tiled takes a name with a colon for a URL unless it starts as a path.
    const std::string name = image.filename();
    return Table{{"firstgid", 1},
                 {"name", "ground"},
                 {"image", name.find(':') == std::string::npos ? name : "./" + name},
                 {"imagewidth", map.tileset.size().width},
                 {"imageheight", map.tile_size},
                 {"tilewidth", map.tile_size},
                 {"tileheight", map.tile_size},
                 {"tilecount", tiles},
                 {"columns", tiles},
                 {"margin", 0},
                 {"spacing", 0}};
}

} // namespace

Path tileset_path(const Path& map) { return map.parent_path() / (map.stem().string() + "-tiles.png"); }

void write_tiled_map(const TileMap& map, const Path& path) {
    Value ground = layer(1, "ground", "tilelayer");
    ground["width"] = map.cells.width;
    ground["height"] = map.cells.height;
    ground["data"] = list_of(map.tiles);

    Value::List points;
    for (const auto& [name, at] : map.markers) {
        points.emplace_back(Table{{"id", points.size() + 1},
                                  {"name", name},
                                  {"type", name},
                                  {"point", true},
                                  {"x", at.x},
                                  {"y", at.y},
                                  {"width", 0},
                                  {"height", 0},
                                  {"rotation", 0},
                                  {"visible", true}});
    }
    Value markers = layer(2, "markers", "objectgroup");
    markers["draworder"] = "topdown";
    markers["objects"] = points;

    Value::List properties;
    for (const auto& [name, number] : map.properties) {
        properties.emplace_back(Table{{"name", name}, {"type", "int"}, {"value", number}});
    }
    const Value document = Table{{"type", "map"},
                                 {"version", "1.8"},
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
                                 {"tilesets", Value::List{tileset(map, tileset_path(path))}},
                                 {"layers", Value::List{ground, markers}}};

    // Both are written before either is named, so that a full disk leaves the old pair.
    PendingFile image(tileset_path(path));
    image.write(PngEncoder(true).encode(map.tileset));
    PendingFile file(path);
    file.write(to_json(document));
    image.commit();
    file.commit();
}

} // namespace seedreel
