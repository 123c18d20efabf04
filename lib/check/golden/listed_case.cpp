#include "check/golden/listed_case.hpp"

#include "core/base/error.hpp"
#include "core/params/units.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Replaces {seed} in a name, and also {seed:03} and its like, which pad the number with zeros.
std::string name_with_seed(std::string name, std::int64_t seed) {
    for (int width = 1; width < 20; ++width) {
        name = replaced(name, fmt::format("{{seed:0{}}}", width), fmt::format("{:0{}}", seed, width));
    }
    return replaced(name, "{seed}", std::to_string(seed));
}

} // namespace

const Value* ListedCase::find(std::string_view key) const {
    const Value* own = table->find(key);
    return own != nullptr || defaults == nullptr ? own : defaults->find(key);
}

std::vector<ListedCase> listed_cases(const Value& table, const Value* defaults) {
    constexpr std::int64_t most_seeds = 10'000;
    ListedCase plain{&table, defaults, "", std::nullopt};
    const Value* name = plain.find("name");
    if (name != nullptr) {
        plain.name = located(name->where(), [&] { return read_text(*name); });
    }
    if (plain.find("seeds") == nullptr || name == nullptr) {
        return {plain};
    }
    const Value* own_seed = table.find("seed");
    if (own_seed != nullptr && table.find("seeds") != nullptr) {
        throw InputError(own_seed->where(), "seed and seeds both choose seeds; give one of them");
    }
    const Value& value = own_seed != nullptr ? *own_seed : *plain.find("seeds");
    const NumberList seeds = located(value.where(), [&] { return NumberList::read(value); });
    if (seeds.size() > most_seeds) {
        throw InputError(value.where(), fmt::format("a case's seeds are past the limit of {}", most_seeds));
    }
    if (seeds.size() > 1 && name_with_seed(plain.name, 0) == plain.name) {
        throw InputError(name->where(),
                         fmt::format("each seed makes a case, so the name needs {{seed}}, as in {}",
                                     in_quotes(plain.name + "-{seed}")));
    }
    std::vector<ListedCase> cases;
    cases.reserve(static_cast<std::size_t>(seeds.size()));
    for (std::int64_t index = 0; index < seeds.size(); ++index) {
        cases.push_back({&table, defaults, name_with_seed(plain.name, seeds[index]), seeds[index]});
    }
    return cases;
}

} // namespace seedreel
