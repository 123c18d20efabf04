#include "io/image/svg/style_sheet.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/image/svg/css_syntax.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace seedreel::svg {
namespace {

using SelectorKind = SimpleSelector::Kind;

/// Takes a name off the start of `text`, and undoes its escapes.
std::string take_identifier(std::string_view& text) {
    std::string name;
    while (!text.empty() &&
           std::string_view(" \t\r\n.#:[]()>+~,*|=^$").find(text[0]) == std::string_view::npos) {
        std::size_t length = 1;
        if (text[0] == '\\' && text.size() > 1) {
            std::uint32_t code = 0;
            const char* end = text.data() + std::min<std::size_t>(text.size(), 7);
            length = static_cast<std::size_t>(std::from_chars(&text[1], end, code, 16).ptr - text.data());
            const char32_t character = code <= 0xd7ff ? code : 0xfffd;
            name += length > 1 ? to_utf8({&character, 1}) : std::string(1, text[1]);
            length += length == 1 || text.substr(length).starts_with(' ') ? 1U : 0U;
        } else {
            name += text[0];
        }
        text.remove_prefix(length);
    }
    return name;
}

/// Takes what lies up to the closing bracket off `text`, which starts just after the opening one.
std::string_view take_bracketed(std::string_view& text, std::string_view closing) {
    const std::string_view inside = text.substr(0, find_unnested(text, closing));
    text.remove_prefix(std::min(inside.size() + 1, text.size()));
    return trimmed(inside);
}

SimpleSelector take_pseudo_class(std::string_view& text) {
    SimpleSelector simple{SelectorKind::pseudo_class, "", "", {}};
    // A pseudo-element keeps its second colon in its name.
    const bool is_element = text.starts_with(':');
    text.remove_prefix(is_element ? 1 : 0);
    simple.name = (is_element ? ":" : "") + lowered(take_identifier(text));
    if (text.starts_with('(')) {
        text.remove_prefix(1);
        simple.argument = take_bracketed(text, ")");
    }
    // Another browser's prefix makes the whole rule invalid.
    if (simple.name.find("-moz-") != std::string::npos || simple.name.find("-ms-") != std::string::npos) {
        simple.name.clear();
    }
    if (is_among(simple.name, "not is where")) {
        simple.alternatives = read_selectors(simple.argument).value_or(std::vector<Selector>());
    }
    return simple;
}

/// Removes one simple selector or combinator from the start of `text`, and returns it. The result's name is
/// empty if the text is invalid.
SimpleSelector take_simple_selector(std::string_view& text) {
    if (const std::size_t end = text.find_first_not_of(" \t\r\n>+~"); end > 0) {
        const std::string_view combinator = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end, text.size()));
        return {SelectorKind::combinator, combinator.empty() ? " " : std::string(combinator), "", {}};
    }
    const char first = text[0];
    if (std::string_view("*#.:[").find(first) == std::string_view::npos) {
        return {SelectorKind::type, take_identifier(text), "", {}};
    }
    text.remove_prefix(1);
    if (first == ':') {
        return take_pseudo_class(text);
    }
    if (first == '[') {
        std::string_view inside = take_bracketed(text, "]");
        std::string name = take_identifier(inside);
        return {SelectorKind::attribute, std::move(name), std::string(trimmed(inside)), {}};
    }
    if (first == '*') {
        return {SelectorKind::type, "*", "", {}};
    }
    const bool starts_with_digit = is_digits(text.substr(0, 1));
    return {first == '#' ? SelectorKind::id : SelectorKind::class_name,
            starts_with_digit ? "" : take_identifier(text),
            "",
            {}};
}

bool has_word(std::string_view words, std::string_view word) {
    return words.find(word) != std::string_view::npos && std::ranges::count(tokens_of(words), word) > 0;
}

/// Whether an attribute's value passes a CSS attribute selector. `test` is what follows the attribute's name
/// in the selector, such as ^="a".
bool passes_attribute_test(std::string value, std::string_view test) {
    const Tokens operands = tokens_of(test.substr(test.find('=') + 1));
    if (operands.empty()) {
        return test.empty();
    }
    std::string wanted(unquoted(operands[0]));
    if (operands.size() > 1 && operands[1] == "i") {
        value = lowered(value);
        wanted = lowered(wanted);
    }
    switch (test[0]) {
    case '~':
        return has_word(value, wanted);
    case '|':
        return value == wanted || value.starts_with(wanted + '-');
    case '^':
        return !wanted.empty() && value.starts_with(wanted);
    case '$':
        return !wanted.empty() && value.ends_with(wanted);
    case '*':
        return !wanted.empty() && value.find(wanted) != std::string::npos;
    default:
        return value == wanted;
    }
}

/// Whether a position is one of those that the argument of :nth-child() names.
bool is_nth(int position, const std::string& argument) {
    static const Pattern form(R"((?:([+-]?)(\d{0,6})(n))?([+-]?\d{1,6})?)");
    const std::string formula =
        replaced(replaced(replaced(lowered(argument.substr(0, 40)), " ", ""), "odd", "2n+1"), "even", "2n");
    const Words parts = form.match(formula);
    if (parts.empty()) {
        refuse_feature(":nth-child(" + argument + ')');
    }
    const int distance = position - (!parts[4].empty() ? std::stoi(parts[4]) : 0);
    const int step = !parts[3].empty() ? std::stoi(parts[1] + (!parts[2].empty() ? parts[2] : "1")) : 0;
    return step == 0 ? distance == 0 : distance % step == 0 && distance / step >= 0;
}

Element sibling_of(Element element, bool is_forward) {
    do {
        element = is_forward ? element.next_sibling() : element.previous_sibling();
    } while (!element.empty() && element.type() != pugi::node_element);
    return element;
}

} // namespace

std::optional<std::vector<Selector>> read_selectors(std::string_view text) {
    constexpr std::size_t most_parts = 256;
    std::vector<Selector> selectors;
    for (std::string_view rest : split_unnested(text, ',')) {
        Selector& selector = selectors.emplace_back();
        while (!rest.empty()) {
            if (rest.starts_with('|') || selector.size() == most_parts) {
                refuse_feature("the selector " + std::string(text));
            }
            if (selector.emplace_back(take_simple_selector(rest)).name.empty()) {
                return std::nullopt;
            }
        }
        if (selector.empty() || selector.front().kind == SelectorKind::combinator ||
            selector.back().kind == SelectorKind::combinator) {
            return std::nullopt;
        }
    }
    return selectors;
}

int specificity_of(const Selector& selector) {
    int total = 0;
    for (const SimpleSelector& simple : selector) {
        if (!simple.alternatives.empty()) {
            total += simple.name == "where"
                         ? 0
                         : specificity_of(std::ranges::max(simple.alternatives, {}, specificity_of));
        } else if (simple.kind == SelectorKind::type) {
            total += simple.name == "*" ? 0 : 1;
        } else if (simple.kind != SelectorKind::combinator) {
            total += simple.kind == SelectorKind::id ? 1'000'000 : 1000;
        }
        total = std::min(total, 1'000'000'000);
    }
    return total;
}

void SelectorMatcher::count_step() {
    if (constexpr std::int64_t most_steps = 50'000'000; ++steps_ > most_steps) {
        throw InputError("this SVG's style sheet is past the limit of work; save it with inline styles");
    }
}

bool SelectorMatcher::matches(const Selector& selector, Element element, Element instance_root) {
    return matches_prefix(selector, selector.size(), element, instance_root);
}

bool SelectorMatcher::matches_prefix(const Selector& selector, std::size_t count, Element element,
                                     Element instance_root) {
    std::size_t start = count;
    while (start > 0 && selector[start - 1].kind != SelectorKind::combinator) {
        --start;
    }
    for (std::size_t i = start; i < count; ++i) {
        if (!matches_simple(selector[i], element, instance_root)) {
            return false;
        }
    }
    if (start == 0) {
        return true;
    }
    const std::string& combinator = selector[start - 1].name;
    while (element != instance_root) {
        element = is_among(combinator, "+ ~") ? sibling_of(element, false) : element.parent();
        if (element.type() != pugi::node_element) {
            break;
        }
        if (matches_prefix(selector, start - 1, element, instance_root)) {
            return true;
        }
        if (is_among(combinator, "+ >")) {
            break;
        }
    }
    return false;
}

bool SelectorMatcher::matches_simple(const SimpleSelector& simple, Element element, Element instance_root) {
    count_step();
    switch (simple.kind) {
    case SelectorKind::type:
        return simple.name == "*" || simple.name == tag_of(element);
    case SelectorKind::id:
        return simple.name == element.attribute("id").value();
    case SelectorKind::class_name:
        return has_word(element.attribute("class").value(), simple.name);
    case SelectorKind::attribute: {
        const pugi::xml_attribute attribute = element.attribute(simple.name.c_str());
        return !attribute.empty() && passes_attribute_test(attribute.value(), simple.argument);
    }
    default:
        return matches_pseudo_class(simple, element, instance_root);
    }
}

int SelectorMatcher::position_of(Element element, std::string_view pseudo_class) {
    const bool is_from_end = pseudo_class.find("last") != std::string_view::npos;
    int position = 0;
    for (Element other = element; !other.empty(); other = sibling_of(other, is_from_end)) {
        count_step();
        position +=
            pseudo_class.ends_with("child") || std::string_view(other.name()) == element.name() ? 1 : 0;
    }
    return position;
}

bool SelectorMatcher::matches_pseudo_class(const SimpleSelector& simple, Element element,
                                           Element instance_root) {
    const std::string& name = simple.name;
    if (is_among(name, "not is where")) {
        return (name != "not") == std::ranges::any_of(simple.alternatives, [&](const Selector& each) {
                   return matches(each, element, instance_root);
               });
    }
    if (name == "root") {
        return element.parent().type() == pugi::node_document;
    }
    if (is_among(name, "nth-child nth-last-child nth-of-type nth-last-of-type")) {
        return is_nth(position_of(element, name), simple.argument);
    }
    if (is_among(name, "first-child last-child first-of-type last-of-type")) {
        return position_of(element, name) == 1;
    }
    if (is_among(name, "only-child only-of-type")) {
        return position_of(element, name) == 1 && position_of(element, "last-" + name) == 1;
    }
    // Nobody can point at an image or follow its links, and its elements have no generated content.
    if (!name.starts_with(':') &&
        !is_among(name, "hover active focus focus-visible focus-within target visited host before after")) {
        refuse_feature("the selector :" + name);
    }
    return false;
}

namespace {

/// Whether a media query holds on a screen in light mode. Returns nothing if that depends on the size of the
/// picture or on the device.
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
