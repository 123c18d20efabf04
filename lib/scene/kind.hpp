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

    /// Returns a hash of the simulation's current state. It covers the motion, and ignores keys that change
    /// only the look.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
    /// Returns the simulation's current state, as the `export` command prints it.
    [[nodiscard]] virtual Value state() const = 0;
    /// Returns the geometry to draw for the simulation's current state.
    [[nodiscard]] virtual Geometry describe(const View& view) const = 0;
};

/// A problem with keys that are each in range but are wrong together. `key` is the dotted name of the key
/// that the message points at.
struct Conflict {
    std::string key;
    std::string message;
    /// Whether the conflict is only a warning, because the scene can be rendered, although probably not as it
    /// was meant.
    bool is_warning = false;
};

/// The background and the size that a scene gets if it leaves those keys out.
struct FrameDefaults {
    Color background;
    Size size = Settings().size;
};

/// How much depth information a scene's images have.
enum class Depth : std::uint8_t {
    none,
    /// The scene's flat parts stand for things at different distances, which a lens can blur.
    layered,
    /// The scene has solids, so it also has depth and normal passes.
    solid,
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
    /// Loads the files that the kind's keys name, if there are any.
    virtual void load_assets(AssetStore& /*store*/) {}
    /// Returns the files that the kind's keys name, after `load_assets` has run.
    [[nodiscard]] virtual NamedAssets assets() const { return {}; }
    /// Returns the conflicts among the kind's keys and the settings. `latest` is the last scene time that
    /// will be shown. A limit must be checked over the whole of a key's track.
    [[nodiscard]] virtual std::vector<Conflict> conflicts(const Settings& settings,
                                                          const Fraction& latest) const = 0;
    [[nodiscard]] virtual FrameDefaults defaults() const = 0;
    /// Returns the names of the layers whose shapes steer the simulation.
    [[nodiscard]] virtual Words shaping_layers() const { return {}; }
    [[nodiscard]] virtual Depth depth() const = 0;
    /// Returns whether the simulation's geometry has a Studio. The answer is the same at every time.
    [[nodiscard]] virtual bool has_studio() const { return false; }
    /// Makes a new simulation. It copies what it needs, so it may outlive the model and the settings.
    [[nodiscard]] virtual std::unique_ptr<Simulation> simulate(const Settings& settings) const = 0;
};

/// One type of scene, such as worms.
struct Kind {
    /// The kind's name, which is also the name of its table in a scene file.
    std::string_view name;
    std::unique_ptr<Model> (*make_model)();
    Artwork artwork;
};

using Kinds = std::span<const Kind>;

} // namespace seedreel
