#include "kinds/registry.hpp"

#include "kinds/pipes/kind.hpp"
#include "kinds/platform/kind.hpp"
#include "kinds/worms/kind.hpp"

#include <array>

namespace seedreel {

Kinds all_kinds() {
    static constexpr std::array kinds{
        Kind{"worms", worms::make_model},
        Kind{"pipes", pipes::make_model},
        Kind{"platform", platform::make_model},
    };
    return kinds;
}

} // namespace seedreel
