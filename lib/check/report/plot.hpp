#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pugi {
class xml_node; // NOLINT(readability-identifier-naming): it is pugixml's
}

namespace seedreel {

/// A graph of one measurement over time. It keeps only the lowest and highest value of each stretch of
/// frames. The stretches grow with the video, so its memory use is constant.
class Plot {
public:
    struct Stretch {
        double time = 0;
        double low = 0;
        double high = 0;
    };

    explicit Plot(std::string name) : name_(std::move(name)) {}

    /// Puts the name of the file that was measured before the plot's own name.
    void name_file(const std::string& file) { name_ = file + ": " + name_; }
    void add(double time, double value);
    /// Marks a fault at a time in seconds, with a labelled vertical line. Only the first 500 marks are kept.
    void mark(double time, std::string label);
    /// Draws a line at the least value that passes.
    void set_limit(double value) { limit_ = value; }

    /// Appends the plot to `parent`, as an HTML section with an inline SVG. It appends nothing if the plot
    /// has no values.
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
