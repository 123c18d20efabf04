#include "text/default_font.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "system/file.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>

namespace seedreel {
namespace {

/// A font that the program depends on. Its hash is fixed, since another version would give other pixels.
struct FixedFont {
    const char* name;
    std::uint64_t hash;
    /// The hash of another build of the same font, which differs only in its dates.
    std::uint64_t rebuilt_hash = hash;
};

std::shared_ptr<const Font> load_fixed_font(FixedFont file, const char* debian_folder, const char* package) {
    static std::map<std::uint64_t, std::shared_ptr<const Font>> loaded;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Font>& font = loaded[file.hash];
    if (!font) {
        const char* folder = std::getenv("SEEDREEL_FONT_DIR");
        const Path path = Path(folder != nullptr ? folder : debian_folder) / file.name;
        std::string bytes = start_of_file(path, std::size_t{1} << 20U);
        if (const std::uint64_t hash = hash_text(bytes); hash != file.hash && hash != file.rebuilt_hash) {
            throw MachineError(fmt::format("the default font {} {}\n    install it with: apt install {}; or "
                                           "name a folder with that package's files in SEEDREEL_FONT_DIR",
                                           in_quotes(path.string()),
                                           bytes.empty() ? "is missing" : "is another version", package));
        }
        font = std::make_shared<const Font>(std::move(bytes));
    }
    return font;
}

} // namespace

std::shared_ptr<const Font> default_font(Weight weight) {
    constexpr std::array<FixedFont, 5> files{{{"OpenSans-Light.ttf", 0xcc6410a5b716425d},
                                              {"OpenSans-Regular.ttf", 0x67cf16f48bd2b33b},
                                              {"OpenSans-Semibold.ttf", 0x1bd6a170dced3720},
                                              {"OpenSans-Bold.ttf", 0x6cf23fa1dbf352ea},
                                              {"OpenSans-ExtraBold.ttf", 0xf4ef93bf81eaa81f}}};
    return load_fixed_font(files[static_cast<std::size_t>(weight)], "/usr/share/fonts/truetype/open-sans",
                           "fonts-open-sans");
}

const Font& fallback_font() {
    // These are the builds of Debian 12 and Debian 13.
    return *load_fixed_font({"DejaVuSans.ttf", 0x916988f36c01da7a, 0x7cf9bb290ef185a6},
                            "/usr/share/fonts/truetype/dejavu", "fonts-dejavu-core");
}

} // namespace seedreel
