#include "kinds/registry.hpp"

#include "kinds/blank/kind.hpp"
#include "kinds/pipes/kind.hpp"
#include "kinds/platform/kind.hpp"
#include "kinds/worms/kind.hpp"

#include <array>

namespace seedreel {

Kinds all_kinds() {
    static constexpr std::array kinds{
        Kind{"worms", worms::make_model, Artwork::shaded},
        Kind{"pipes", pipes::make_model, Artwork::shaded},
        Kind{"platform", platform::make_model, Artwork::flat},
        Kind{"blank", blank::make_model, Artwork::flat},
    };
    return kinds;
}

} // namespace seedreel
