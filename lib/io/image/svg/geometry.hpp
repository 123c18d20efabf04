#pragma once

// This file reads SVG's lengths, view boxes and transforms.

#include "core/image/image.hpp"
#include "io/image/svg/document.hpp"

#include <optional>

namespace seedreel::svg {

inline constexpr double initial_font_size = 16;

/// Reads a CSS length, and returns it in user units, where 100% is `whole`. Returns nothing for invalid text.
std::optional<double> read_length(std::string_view text, double whole, double font_size = initial_font_size);

/// Rewrites a CSS length in units that librsvg reads as a browser does. Returns nothing for invalid text.
std::optional<std::string> plain_length(std::string_view text, double font_size);

/// Returns the length in an element's attribute in user units, where 100% is `whole`. Returns `otherwise` if
/// the attribute is missing or invalid.
double length_of(Element element, const char* attribute, double whole, double otherwise = 0);

std::optional<Bounds> view_box_of(Element element);

/// An affine transform.
struct Transform {
    Vec2 x_axis{1, 0};
    Vec2 y_axis{0, 1};
    Vec2 origin;

    static Transform translation(Vec2 by) { return {{1, 0}, {0, 1}, by}; }
    static Transform scaling(Vec2 by) { return {{by.x, 0}, {0, by.y}, {}}; }

    friend bool operator==(const Transform&, const Transform&) = default;
    /// Returns the transform that applies `inner` first, and then `outer`.
    friend Transform operator*(const Transform& outer, const Transform& inner) {
        return {outer.of_vector(inner.x_axis), outer.of_vector(inner.y_axis), outer.of_point(inner.origin)};
    }

    [[nodiscard]] Vec2 of_vector(Vec2 vector) const { return x_axis * vector.x + y_axis * vector.y; }
    [[nodiscard]] Vec2 of_point(Vec2 point) const { return of_vector(point) + origin; }
    /// Whether the transform turns an axis-aligned rectangle into a shape that is not axis-aligned.
    [[nodiscard]] bool is_slanted() const {
        const auto slant = [](Vec2 axis) { return std::abs(normalized(axis).x * normalized(axis).y); };
        return std::max(slant(x_axis), slant(y_axis)) > 0.01;
    }
    /// Returns the axis-aligned bounding box of a rectangle after it is transformed.
    [[nodiscard]] Bounds of_bounds(Bounds bounds) const;
    [[nodiscard]] std::optional<Transform> inverse() const;
    /// Returns the transform as "matrix(...)", for use in a `transform` attribute.
    [[nodiscard]] std::string text() const;
};

/// Reads the attribute `transform`. Gives nothing for invalid text.
std::optional<Transform> read_transform_attribute(std::string_view text);

/// Reads the CSS property `transform`, whose percentages are shares of `box`. Gives nothing for invalid text,
/// and refuses a transform in three dimensions.
std::optional<Transform> read_css_transform(std::string_view text, Vec2 box, double font_size);

/// Reads the property `transform-origin`, as a point from the corner of `box`.
std::optional<Vec2> read_transform_origin(std::string_view text, Vec2 box, double font_size);

/// Where an element is drawn, as far as the rewriting of filters, masks and gradients must know.
struct Placement {
    /// The transform from the element's user space to the coordinates of `picture`.
    Transform transform;
    /// The part of the whole SVG, or of a pattern's tile or a marker, that can be seen.
    Bounds picture;
    /// The size that percentages refer to.
    Vec2 viewport;

    /// Returns a rectangle in the element's user space that covers all of `picture`.
    [[nodiscard]] Bounds visible_area() const {
        return transform.inverse().value_or(Transform()).of_bounds(picture);
    }
};

/// Gives a <mask> or a <filter> a region that covers the picture with room to spare. `units` names the
/// attribute for its units.
void cover_picture(Element element, const char* units, const Placement& placement);

} // namespace seedreel::svg
