#pragma once

#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/fittings.hpp"
#include "kinds/pipes/growth.hpp"

namespace seedreel::pipes {

Color pipe_color(const Options& options, const Growth& growth, std::int64_t pipe);

/// The solids of one piece of pipe. It holds all that it needs, so it can make them at any later time.
class Section {
public:
    /// No solid reaches further than this from the middle of the cell.
    static double reach(const Options& options) {
        return std::max(0.6 + options.radius, fitting_reach * options.radius);
    }

    Section(const Options& options, const Growth& growth, const Piece& piece,
            std::shared_ptr<const Shot> shot);

    /// The pipe as far as its tip has come, `fraction` of the way through the cell. At 1, it is whole.
    void add_grown(double fraction, Shapes& shapes) const;
    /// What is left of it when its tail has come `fraction` of the way.
    void add_remnant(double fraction, Shapes& shapes) const;

    /// An ornament is a ball or a fitting. It swells out of the pipe as `swollen` goes to 1.
    [[nodiscard]] bool has_ornament() const { return has_ball_ || has_fitting_; }
    void add_ornament(double swollen, Shapes& shapes) const;

    /// As `export` and the id pass number its pipe.
    [[nodiscard]] std::int64_t id() const { return id_; }
    [[nodiscard]] bool has_ball() const { return has_ball_; }
    [[nodiscard]] double ball_radius(double swollen) const;
    /// The pipe's centre line, `fraction` of the way through the cell.
    [[nodiscard]] Vec3 point_at(double fraction) const;
    /// The radius of the round end of a pipe that has grown so far, or drawn in so far.
    [[nodiscard]] double tip_radius(double fraction) const;
    [[nodiscard]] double tail_radius(double fraction) const;

    /// Capsules for the pipe between two fractions of the way, and for its ornament.
    void add_occluders(double from, double to, double swollen, std::vector<Occluder>& occluders) const;

private:
    /// Returns where the pipe ends.
    Vec3 add_tubes(Vec3 in, Vec3 out, double fraction, Shapes& shapes) const;
    [[nodiscard]] double pixels_at(Vec3 centre) const;
    [[nodiscard]] Mesher mesher(Shapes& shapes, double pixels, Color color) const;

    std::shared_ptr<const Shot> shot_;
    std::int64_t id_;
    Vec3 centre_;
    Vec3 in_;
    Vec3 out_;
    double radius_;
    /// Below 1, it is cut into fewer faces.
    double fineness_;
    Random random_;
    Color color_;
    Color ornament_color_;
    Trim trim_;
    bool has_ball_ = false;
    bool has_fitting_ = false;
};

} // namespace seedreel::pipes
