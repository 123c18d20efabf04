#include "kinds/registry.hpp"

#include "kinds/pipes/kind.hpp"
#include "kinds/platform/kind.hpp"
#include "kinds/worms/kind.hpp"

#include <array>

namespace seedreel {

Kinds all_kinds() {
    static constexpr std::array kinds{
        Kind{"worms", worms::make_model, Artwork::shaded, Depth::none},
        Kind{"pipes", pipes::make_model, Artwork::shaded, Depth::solid},
        Kind{"platform", platform::make_model, Artwork::flat, Depth::layered},
    };
    return kinds;
}

} // namespace seedreel
