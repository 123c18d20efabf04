#pragma once

#include <string_view>
#include <vector>

namespace seedreel {

/// Returns, for each character of a paragraph, whether a line may begin with it, by the rules of Unicode's
/// annex 14. Korean breaks only at spaces, as that annex allows. So do Thai and related scripts, whose words
/// only a dictionary could find.
///
/// No library is used for this, because each Debian release's libraries follow a different version of
/// Unicode. That would move the breaks from one machine to the next.
std::vector<bool> line_starts(std::u32string_view text);

} // namespace seedreel
