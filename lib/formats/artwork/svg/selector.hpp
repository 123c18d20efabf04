#pragma once

#include "formats/artwork/svg/document.hpp"

#include <cstdint>
#include <optional>

namespace seedreel::svg {

struct SimpleSelector;

/// A CSS selector, such as "g.logo > path", from left to right.
using Selector = std::vector<SimpleSelector>;

struct SimpleSelector {
    enum class Kind : std::uint8_t { type, id, class_name, attribute, pseudo_class, combinator };

    Kind kind = Kind::type;
    /// A combinator's name is its character.
    std::string name;
    /// What stands between the brackets, after an attribute's name or a pseudo-class.
    std::string argument;
    /// The selectors inside :not(), :is() or :where().
    std::vector<Selector> alternatives;
};

/// Reads a list of selectors with commas between them. Gives nothing if any is invalid.
std::optional<std::vector<Selector>> read_selectors(std::string_view text);

/// A number that is greater for a more specific selector.
int specificity_of(const Selector& selector);

/// Matches selectors against elements, within a limit on the work for one file.
class SelectorMatcher {
public:
    /// `instance_root` is the target of the <use> through which the element is drawn, or a null element. A
    /// selector sees nothing outside it. Throws an InputError if the answer depends on an unknown
    /// pseudo-class.
    bool matches(const Selector& selector, Element element, Element instance_root);

private:
    /// Whether the first `count` parts of the selector match.
    bool matches_prefix(const Selector& selector, std::size_t count, Element element, Element instance_root);
    bool matches_simple(const SimpleSelector& simple, Element element, Element instance_root);
    bool matches_pseudo_class(const SimpleSelector& simple, Element element, Element instance_root);
    /// An element's place among its siblings, from 1, as a pseudo-class such as "nth-last-of-type" counts it.
    int position_of(Element element, std::string_view pseudo_class);
    void count_step();

    std::int64_t steps_ = 0;
};

} // namespace seedreel::svg
