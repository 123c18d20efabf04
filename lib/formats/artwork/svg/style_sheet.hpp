#pragma once

#include "formats/artwork/svg/css_syntax.hpp"
#include "formats/artwork/svg/selector.hpp"

#include <memory>

namespace seedreel::svg {

/// The rules of all of a file's <style> elements. Media queries are answered for a screen in light mode.
class StyleSheet {
public:
    explicit StyleSheet(const Document& document);

    /// The declarations of the rules that match an element, with those that win last. `instance_root` is as
    /// in SelectorMatcher. Throws an InputError if a matching rule is under a condition that cannot be
    /// judged.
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
