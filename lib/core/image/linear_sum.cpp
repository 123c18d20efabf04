#include "core/image/linear_sum.hpp"

namespace seedreel {

const LinearSum::Levels& LinearSum::levels() {
    static const Levels table = [] {
        Levels made;
        while (made.size() <= full_light) {
            made.push_back(level_of(static_cast<double>(made.size()) / full_light));
        }
        return made;
    }();
    return table;
}

} // namespace seedreel
