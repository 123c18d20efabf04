#include "kinds/tiled/tiled_map.hpp"

#include "core/params/value.hpp"
#include "core/system/pending_file.hpp"
#include "io/image/png_writer.hpp"

#include <deque>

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

int tileset_columns(const TileMap& map) { return map.tileset.size().width / map.tile_size; }

int tile_count(const TileMap& map) {
    return tileset_columns(map) * (map.tileset.size().height / map.tile_size);
}

Image padded_tileset(const TileMap& map, int padding) {
    const int side = map.tile_size + 2 * padding;
    const auto unpadded = [&](int at) {
        return at / side * map.tile_size + std::clamp(at % side - padding, 0, map.tile_size - 1);
    };
    Image image(Size{side * tileset_columns(map), side * tile_count(map) / tileset_columns(map)});
    compute<Color>(image.area(), image,
                   [&](int x, int y) { return *map.tileset.at(unpadded(x), unpadded(y)); });
    return image;
}

/// Returns the text by which a map names a picture beside it. Tiled takes a name with a colon for a URL
/// unless it starts as a path.
std::string reference_to(const Path& picture) {
    const std::string name = picture.filename();
    return name.find(':') == std::string::npos ? name : "./" + name;
}

Value tileset(const TileMap& map, const Path& image, Size image_size, int padding) {
    Value::List collisions;
    for (int tile = 0; tile < tile_count(map); ++tile) {
        Value& entry = collisions.emplace_back(Table{
            {"id", tile}, {"objectgroup", object_layer(1, "", "index", {object(1, "", {}, map.tile_size)})}});
        if (tile < std::ssize(map.tile_classes)) {
            entry["type"] = map.tile_classes[static_cast<std::size_t>(tile)];
        }
    }
    return Table{{"firstgid", 1},
                 {"name", "ground"},
                 {"image", reference_to(image)},
                 {"imagewidth", image_size.width},
                 {"imageheight", image_size.height},
                 {"tilewidth", map.tile_size},
                 {"tileheight", map.tile_size},
                 {"tilecount", tile_count(map)},
                 {"columns", tileset_columns(map)},
                 {"margin", padding},
                 {"spacing", 2 * padding},
                 {"tiles", collisions}};
}

} // namespace

std::vector<Path> picture_paths(const TileMap& map, const Path& path) {
    const auto beside = [&path](const std::string& name) {
        return path.parent_path() / (path.stem().string() + '-' + name + ".png");
    };
    std::vector<Path> paths{beside("tiles")};
    for (const ImageLayer& image : map.images) {
        paths.push_back(beside(image.name));
    }
    return paths;
}

void write_tiled_map(const TileMap& map, const Path& path, int padding) {
    const std::vector<Path> pictures = picture_paths(map, path);
    // All the files are written before any gets its final name, so that a full disk leaves the old ones
    // intact.
    std::deque<PendingFile> files;
    Value::List layers;
    for (const ImageLayer& image : map.images) {
        const Path& picture = pictures[layers.size() + 1];
        files.emplace_back(picture).write(PngWriter(true, Artwork::flat).encode(image.draw()));
        Value& entry =
            layers.emplace_back(layer(static_cast<int>(layers.size()) + 3, image.name.c_str(), "imagelayer"));
        entry["image"] = reference_to(picture);
        entry["parallaxx"] = image.parallax;
    }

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

    layers.insert(layers.end(), {ground, object_layer(2, "markers", "topdown", points)});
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
              {"nextlayerid", layers.size() + 1},
              {"nextobjectid", points.size() + 1},
              {"properties", properties},
              {"tilesets", Value::List{tileset(map, pictures.front(), tiles.size(), padding)}},
              {"layers", layers}};

    files.emplace_back(pictures.front()).write(PngWriter(true).encode(tiles));
    files.emplace_back(path).write(to_json(document));
    std::ranges::for_each(files, &PendingFile::commit);
}

} // namespace seedreel
