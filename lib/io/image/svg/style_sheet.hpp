#pragma once

#include "io/image/svg/css_syntax.hpp"
#include "io/image/svg/document.hpp"

#include <cstdint>
#include <memory>
#include <optional>

namespace seedreel::svg {

struct SimpleSelector;

/// A CSS selector, such as "g.logo > path", from left to right.
using Selector = std::vector<SimpleSelector>;

struct SimpleSelector {
    enum class Kind : std::uint8_t { type, id, class_name, attribute, pseudo_class, combinator };

    Kind kind = Kind::type;
    /// The tag, id, class, attribute or pseudo-class to match. For a combinator, it is the combinator's
    /// character.
    std::string name;
    /// The test that follows the name in an attribute selector, or the text in a pseudo-class's parentheses.
    std::string argument;
    /// The selectors inside :not(), :is() or :where().
    std::vector<Selector> alternatives;
};

/// Reads a list of selectors with commas between them. Gives nothing if any is invalid.
std::optional<std::vector<Selector>> read_selectors(std::string_view text);

/// Returns a selector's CSS specificity, as one number that is greater for a more specific selector.
int specificity_of(const Selector& selector);

/// Matches selectors against elements, within a limit on the work for one file.
class SelectorMatcher {
public:
    /// Whether a selector matches an element. `instance_root` is the target of the <use> through which the
    /// element is drawn, or a null element. A selector sees nothing outside that target. Throws an InputError
    /// if the answer depends on an unknown pseudo-class.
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

/// The rules of all of a file's <style> elements. Media queries are answered for a screen in light mode.
class StyleSheet {
public:
    explicit StyleSheet(const Document& document);

    /// Returns the declarations of the rules that match an element, in order of rising priority.
    /// `instance_root` is the target of the <use> through which the element is drawn, or a null element.
    /// Throws an InputError if a matching rule is under a condition that cannot be judged.
    std::vector<Declaration> declarations_for(Element element, Element instance_root);

private:
    struct Rule {
        Selector selector;
        int specificity = 0;
        std::shared_ptr<const std::vector<Declaration>> declarations;
        /// The name of a feature that the rule depends on and that is not supported, if there is one.
        std::string unsupported;
    };

    void read_rules(std::string_view css, const std::string& unsupported);
    void read_at_rule(std::string_view prelude, std::string_view block, const std::string& unsupported);
    void read_media_rules(std::string_view queries, std::string_view css, const std::string& unsupported);
    void add_rule(std::string_view selectors, std::string_view block, const std::string& unsupported);

    std::vector<Rule> rules_;
    /// Indices of rules, by the class or id that their selectors end in, or else by an empty name.
    std::multimap<std::string, std::size_t, std::less<>> index_;
    SelectorMatcher matcher_;
};

} // namespace seedreel::svg
