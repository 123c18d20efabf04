#include "kinds/worms/traits.hpp"

#include "params/fields.hpp"
#include "params/track.hpp"

namespace seedreel::worms {
namespace {

Field whole_field(double& member, int low, int high) {
    int unbound = 0;
    Field field = field::integer(unbound, low, high);
    field.read = [&member, low, high](const Value& value) {
        member = static_cast<double>(read_integer(value, low, high));
    };
    field.write = [&member] { return static_cast<int>(member); };
    field.mix = [&member](const Value& from, const Value& to, double t) {
        member = mix_decimals(*number_of(from), *number_of(to), t);
    };
    return field;
}

} // namespace

Keys Traits::keys() {
    Keys keys;
    for (const Trait& trait : all_traits) {
        double& member = this->*trait.member;
        keys.push_back({trait.name,
                        trait.whole
                            ? whole_field(member, static_cast<int>(trait.low), static_cast<int>(trait.high))
                            : field::real(member, trait.low, trait.high),
                        trait.help});
    }
    return keys;
}

} // namespace seedreel::worms
