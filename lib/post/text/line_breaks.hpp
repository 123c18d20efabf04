#pragma once

#include <string_view>
#include <vector>

namespace seedreel {

/// For each character of a paragraph, whether a line may begin with it, by the rules of Unicode's annex 14.
/// Korean breaks only at spaces, as that annex allows, and so do Thai and its neighbours, whose words only a
/// dictionary could find.
///
/// The libraries that do this follow another version of Unicode in each Debian, which would move the breaks
/// from one machine to the next.
std::vector<bool> line_starts(std::u32string_view text);

} // namespace seedreel
