#include "layers/font_weight.hpp"

#include "params/fields.hpp"

namespace seedreel {
namespace {

/// In the order of Weight.
constexpr std::array named_weights{300, 400, 600, 700, 800};

} // namespace

Weight FontWeight::of_default_font() const {
    const auto distance = [wanted = number_.value_or(600)](int own) { return std::abs(own - wanted); };
    return static_cast<Weight>(std::ranges::min_element(named_weights, {}, distance) - named_weights.begin());
}

Field FontWeight::field(std::function<bool()> is_varied) {
    const Words names{"light", "regular", "semibold", "bold", "extrabold", "auto"};
    const Value number = Value::Table{{"type", "integer"}, {"minimum", 1}, {"maximum", 1000}};
    return {"1 to 1000, " + one_of(names),
            Value::Table{{"anyOf", Value::List{Value::Table{{"enum", list_of(names)}}, number}}},
            [this, names](const Value& value) {
                const auto* text = value.as<std::string>();
                is_name_ = text != nullptr && !is_digits(trimmed(*text));
                spares_files_ = is_name_ && (value.origin().is_recipe || value.origin().is_built_in);
                if (!is_name_) {
                    number_ = read_integer(value, 1, 1000);
                } else if (const std::size_t index = read_choice(value, names);
                           index < named_weights.size()) {
                    number_ = named_weights[index];
                } else {
                    number_.reset();
                }
            },
            [this, names, is_varied = std::move(is_varied)] {
                if (is_number() || (of_variable_font() && is_varied())) {
                    return Value(*number_);
                }
                const Weight weight = of_default_font();
                return Value(weight == Weight::semibold ? "auto" : names[static_cast<std::size_t>(weight)]);
            }};
}

} // namespace seedreel
