#pragma once

#include "draw/draw_list.hpp"
#include "scene/settings.hpp"

#include <memory>
#include <span>

namespace seedreel {

/// A scene's world at one moment. Its state depends on the scene and the time alone.
class Simulation {
public:
    Simulation() = default;
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    virtual ~Simulation() = default;

    /// Moves to any scene time, in a loop one before its end. Going forward is the cheap way.
    /// Must be called before the others. A long way may be shared among `threads`.
    virtual void seek(const Fraction& time, int threads) = 0;

    /// Covers the motion, and no key that changes only the look.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
    /// What `export` prints.
    [[nodiscard]] virtual Value state() const = 0;
    /// Brings this simulation's list up to date. The list may have any size of about the scene's shape.
    virtual void describe(DrawList& list) const = 0;
};

/// A finished level in the terms of a tile map. Cells run row by row from the top.
struct TileMap {
    Size cells;
    int tile_size = 0;
    /// 0 is empty; tile n is the nth square of `tileset`, from the left.
    std::vector<int> tiles;
    Image tileset;
    /// In pixels.
    std::vector<std::pair<std::string, Vec2>> markers;
    std::vector<std::pair<std::string, int>> properties;
};

/// Keys that are each in range but wrong together. `key` is the dotted name of the one to point at.
struct Conflict {
    std::string key;
    std::string message;
};

/// The values of one kind's keys.
class Model {
public:
    Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    virtual Keys keys() = 0;
    /// `latest` is the last scene time that will be shown.
    [[nodiscard]] virtual std::vector<Conflict> conflicts(const Settings& settings,
                                                          const Fraction& latest) const = 0;
    [[nodiscard]] virtual Color default_background() const = 0;
    [[nodiscard]] virtual Size default_size() const { return Settings{}.size; }
    /// Whether its pictures are mostly runs of one colour, which compress best in another way.
    [[nodiscard]] virtual bool is_flat_art() const { return false; }
    /// The simulation keeps its own copy of what it needs.
    [[nodiscard]] virtual std::unique_ptr<Simulation> simulate(const Settings& settings) const = 0;
    /// Nothing if the scene has no level.
    [[nodiscard]] virtual std::optional<TileMap> tile_map(const Settings& /*settings*/) const {
        return std::nullopt;
    }
};

struct Kind {
    /// Also the name of its table in a scene file.
    std::string_view name;
    std::unique_ptr<Model> (*make_model)();
};

using Kinds = std::span<const Kind>;

} // namespace seedreel
