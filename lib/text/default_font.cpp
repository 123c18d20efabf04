#include "text/default_font.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "system/file.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <mutex>

namespace seedreel {

std::shared_ptr<const Font> default_font(Weight weight) {
    struct File {
        const char* name;
        std::uint64_t hash;
    };
    constexpr std::array files{
        File{"OpenSans-Light.ttf", 0xcc6410a5b716425d}, File{"OpenSans-Regular.ttf", 0x67cf16f48bd2b33b},
        File{"OpenSans-Semibold.ttf", 0x1bd6a170dced3720}, File{"OpenSans-Bold.ttf", 0x6cf23fa1dbf352ea},
        File{"OpenSans-ExtraBold.ttf", 0xf4ef93bf81eaa81f}};
    static std::array<std::shared_ptr<const Font>, files.size()> loaded;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const auto index = static_cast<std::size_t>(weight);
    if (!loaded[index]) {
        const char* folder = std::getenv("SEEDREEL_FONT_DIR");
        const Path path =
            Path(folder != nullptr ? folder : "/usr/share/fonts/truetype/open-sans") / files[index].name;
        std::string bytes = start_of_file(path, std::size_t{1} << 20U);
        if (hash_text(bytes) != files[index].hash) {
            throw MachineError(
                fmt::format("the default font {} {}\n    install it with: apt install fonts-open-sans; or "
                            "name a folder with that package's files in SEEDREEL_FONT_DIR",
                            in_quotes(path.string()), bytes.empty() ? "is missing" : "is another version"));
        }
        loaded[index] = std::make_shared<const Font>(std::move(bytes));
    }
    return loaded[index];
}

} // namespace seedreel
