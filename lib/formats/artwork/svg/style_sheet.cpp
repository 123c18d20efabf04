#include "formats/artwork/svg/style_sheet.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <set>

namespace seedreel::svg {
namespace {

/// Gives nothing for a query that depends on the size of the picture or on the device.
std::optional<bool> holds_on_a_screen(std::string_view query) {
    bool holds = true;
    bool is_known = true;
    bool is_negated = false;
    for (const std::string_view token : tokens_of(query)) {
        const std::string test = replaced(token, " ", "");
        if (test == "not") {
            is_negated = true;
        } else if (is_among(
                       test,
                       "print speech (prefers-color-scheme:dark) (prefers-reduced-motion) "
                       "(prefers-reduced-motion:reduce) (forced-colors:active) (prefers-contrast:more)")) {
            holds = false;
        } else if (!is_among(test, "only and all screen (prefers-color-scheme:light) (forced-colors:none) "
                                   "(prefers-reduced-motion:no-preference)")) {
            is_known = false;
        }
    }
    return is_known ? std::optional(holds != is_negated) : std::nullopt;
}

} // namespace

StyleSheet::StyleSheet(const Document& document) {
    for (const Element style : document.style_elements()) {
        std::string css;
        for (const pugi::xml_node text : style.children()) {
            css += text.value();
        }
        if (const std::string type = lowered(style.attribute("type").value());
            type.empty() || type == "text/css") {
            read_media_rules(style.attribute("media").value(),
                             replaced(replaced(without_comments(css), "<!--", ""), "-->", ""), "");
        }
    }
}

void StyleSheet::read_rules(std::string_view css, const std::string& unsupported) {
    for (css = trimmed(css); !css.empty(); css = trimmed(css)) {
        std::size_t end = find_unnested(css, css.starts_with('@') ? "{;" : "{");
        const std::string_view prelude = trimmed(css.substr(0, end));
        std::string_view block;
        if (css.substr(end).starts_with('{')) {
            block = css.substr(end + 1, find_unnested(css.substr(end + 1), "}"));
            end += block.size() + 1;
        }
        prelude.starts_with('@') ? read_at_rule(prelude, block, unsupported)
                                 : add_rule(prelude, block, unsupported);
        css.remove_prefix(std::min(end + 1, css.size()));
    }
}

void StyleSheet::read_at_rule(std::string_view prelude, std::string_view block,
                              const std::string& unsupported) {
    const std::string name = lowered(prelude.substr(0, prelude.find_first_of(" \t\r\n(\"'")));
    if (name == "@media") {
        read_media_rules(prelude.substr(name.size()), block, unsupported);
    } else if (is_among(name, "@supports @layer @container @scope")) {
        read_rules(block, name);
    } else if (name == "@property" ||
               (name == "@import" && prelude.find("data:text/css") != std::string_view::npos)) {
        // A browser loads no other @import for an image.
        refuse_feature(name);
    }
}

void StyleSheet::read_media_rules(std::string_view queries, std::string_view css,
                                  const std::string& unsupported) {
    const std::string lower = lowered(queries);
    std::set<std::optional<bool>> answers;
    for (const std::string_view query : split_unnested(lower, ',')) {
        answers.insert(holds_on_a_screen(query));
    }
    if (answers.contains(true)) {
        read_rules(css, unsupported);
    } else if (answers.contains(std::nullopt)) {
        read_rules(css, "@media " + std::string(trimmed(queries.substr(0, 60))));
    }
}

void StyleSheet::add_rule(std::string_view selectors, std::string_view block,
                          const std::string& unsupported) {
    const auto declarations = std::make_shared<const std::vector<Declaration>>(declarations_in(block));
    const bool has_nested_rules = find_unnested(block, "{") < block.size();
    for (Selector& selector : read_selectors(selectors).value_or(std::vector<Selector>())) {
        const SimpleSelector& last = selector.back();
        const bool is_named =
            last.kind == SimpleSelector::Kind::id || last.kind == SimpleSelector::Kind::class_name;
        index_.emplace(is_named ? last.name : "", rules_.size());
        const int specificity = specificity_of(selector);
        rules_.push_back({std::move(selector), specificity, declarations,
                          has_nested_rules ? "nested CSS rules" : unsupported});
    }
}

std::vector<Declaration> StyleSheet::declarations_for(Element element, Element instance_root) {
    Tokens names = tokens_of(element.attribute("class").value());
    names.insert(names.end(), {element.attribute("id").value(), ""});
    std::set<std::pair<int, std::size_t>> matching;
    for (const std::string_view name : std::set(names.begin(), names.end())) {
        for (auto [entry, end] = index_.equal_range(name); entry != end; ++entry) {
            if (const Rule& rule = rules_[entry->second];
                matcher_.matches(rule.selector, element, instance_root)) {
                matching.emplace(rule.specificity, entry->second);
            }
        }
    }
    std::vector<Declaration> declarations;
    for (const auto& [specificity, index] : matching) {
        if (!rules_[index].unsupported.empty()) {
            refuse_feature(rules_[index].unsupported);
        }
        std::ranges::copy(*rules_[index].declarations, std::back_inserter(declarations));
    }
    return declarations;
}

} // namespace seedreel::svg
