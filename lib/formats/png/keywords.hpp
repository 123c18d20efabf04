#pragma once

namespace seedreel {

/// The keywords of the text chunks that hold a FrameMetadata.
inline constexpr const char* png_recipe_keyword = "seedreel:recipe";
inline constexpr const char* png_state_keyword = "seedreel:state";
inline constexpr const char* png_pass_keyword = "seedreel:pass";
inline constexpr const char* png_revision_keyword = "seedreel:revision";

} // namespace seedreel
