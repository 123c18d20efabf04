#pragma once

#include "draw/geometry/geometry.hpp"
#include "scene/settings.hpp"

#include <memory>
#include <span>

namespace seedreel {

class AssetStore;

/// A scene's world at one moment. Its state depends on the scene and the time alone. It follows its kind's
/// keyframes with an Animator, and with a Speed for each key that is integrated.
class Simulation {
public:
    Simulation() = default;
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    virtual ~Simulation() = default;

    /// Moves to a scene time, which in a loop is less than the duration. Call it before the other functions.
    /// Going forward is cheaper than going back, and a long way may be divided among `threads`.
    virtual void seek(const Fraction& time, int threads) = 0;

    /// Covers the motion, and no key that changes only the look.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
    /// What `export` prints.
    [[nodiscard]] virtual Value state() const = 0;
    /// How the present moment looks.
    [[nodiscard]] virtual Geometry describe(const View& view) const = 0;
};

/// Keys that are each in range but wrong together. `key` is the dotted name of the one to point at.
struct Conflict {
    std::string key;
    std::string message;
    /// The scene can be shown all the same, but probably not as it was meant.
    bool is_warning = false;
};

/// What a scene gets for the common keys that it leaves out.
struct FrameDefaults {
    Color background;
    Size size = Settings().size;
};

/// The values of one kind's keys, once they are read: all that a simulation is made from, besides the
/// Settings.
class Model {
public:
    Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    virtual Keys keys() = 0;
    /// For a kind whose keys name files: reads them, and lists them once they are read.
    virtual void load_assets(AssetStore& /*store*/) {}
    [[nodiscard]] virtual NamedAssets assets() const { return {}; }
    /// `latest` is the last scene time that will be shown. A limit must hold for the whole of a key's track.
    [[nodiscard]] virtual std::vector<Conflict> conflicts(const Settings& settings,
                                                          const Fraction& latest) const = 0;
    [[nodiscard]] virtual FrameDefaults defaults() const = 0;
    /// The names of the layers whose shapes steer the simulation.
    [[nodiscard]] virtual Words shaping_layers() const { return {}; }
    /// Whether its geometry has a Studio, which is so always or never.
    [[nodiscard]] virtual bool has_studio() const { return false; }
    /// The simulation keeps its own copy of what it needs.
    [[nodiscard]] virtual std::unique_ptr<Simulation> simulate(const Settings& settings) const = 0;
};

/// What a kind's picture says about distance.
enum class Depth : std::uint8_t {
    none,
    /// Its flat parts stand for things at different distances, which a lens can blur.
    layered,
    /// It has solids, and so also the passes of depth and normals.
    solid,
};

/// One type of scene, such as worms.
struct Kind {
    /// Also the name of its table in a scene file.
    std::string_view name;
    std::unique_ptr<Model> (*make_model)();
    Artwork artwork;
    Depth depth;
};

using Kinds = std::span<const Kind>;

} // namespace seedreel
