#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pugi {
class xml_node; // NOLINT(readability-identifier-naming): it is pugixml's
}

namespace seedreel {

/// A measure over time. It keeps only the lowest and highest value of each stretch of frames, and the
/// stretches grow with the video, so its memory is constant.
class Plot {
public:
    struct Stretch {
        double time = 0;
        double low = 0;
        double high = 0;
    };

    explicit Plot(std::string name) : name_(std::move(name)) {}

    void add(double time, double value);
    /// Only the first few hundred marks are kept.
    void mark(double time, std::string label);
    /// Draws a line at the least value that passes.
    void set_limit(double value) { limit_ = value; }

    /// An SVG element.
    void draw(pugi::xml_node parent) const;

private:
    std::string name_;
    std::vector<Stretch> stretches_;
    std::size_t stretch_length_ = 1;
    std::size_t count_ = 0;
    std::vector<std::pair<double, std::string>> marks_;
    std::optional<double> limit_;
};

} // namespace seedreel
