#include "batch/column_templates.hpp"

#include "layers/timing.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

std::string with_names_replaced(std::string_view text,
                                const std::function<std::string(const std::string&)>& cell_of) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = text.starts_with('{') ? text.find_first_of("{}", 1) : std::string_view::npos;
        if (text.starts_with("{{") || text.starts_with("}}")) {
            result += text.front();
            text.remove_prefix(2);
        } else if (end != std::string_view::npos && text[end] == '}' &&
                   !text.starts_with(countdown_placeholder)) {
            result += cell_of(lowered(trimmed(text.substr(1, end - 1))));
            text.remove_prefix(end + 1);
        } else {
            result += text.front();
            text.remove_prefix(1);
        }
    }
    return result;
}

} // namespace

Words columns_in(std::string_view text) {
    Words names;
    with_names_replaced(text, [&names](const std::string& name) { return names.emplace_back(name); });
    return names;
}

std::string filled_from(std::string_view text, const Placeholders& cells) {
    return with_names_replaced(text, [&cells](const std::string& name) {
        if (!cells.contains(name)) {
            Words known;
            std::ranges::transform(cells, std::back_inserter(known), &Placeholders::value_type::first);
            throw InputError(
                fmt::format("the table has no column {}{}", in_quotes(name), suggestion(name, known, "")));
        }
        return cells.at(name);
    });
}

} // namespace seedreel
