#include "system/inputs.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <sys/stat.h>
#include <unistd.h>

namespace seedreel {

Inputs::Inputs(std::span<const Path> files) {
    for (const Path& file : files) {
        add(file);
    }
}

void Inputs::add(const Path& file) {
    struct stat status{};
    if ((file == "-" ? fstat(STDIN_FILENO, &status) : stat(file.c_str(), &status)) == 0 &&
        S_ISREG(status.st_mode)) {
        files_.try_emplace({status.st_dev, status.st_ino}, file);
    }
}

bool Inputs::holds(const Path& path) const {
    // "new/../scene.toml" leads nowhere until its folders are made.
    const bool turns_back = std::ranges::count(path, Path("..")) > 0;
    const auto id = file_id(turns_back ? resolved(path) : path);
    return id && files_.contains(*id);
}

std::vector<Path> Inputs::paths() const {
    std::vector<Path> all;
    std::ranges::transform(files_, std::back_inserter(all), [](const auto& each) { return each.second; });
    return all;
}

void Inputs::require_apart(const Path& output) const {
    if (std::error_code error; std::filesystem::is_directory(output, error) || !output.has_filename()) {
        throw InputError(output.string(), "this is a folder; name a file");
    }
    if (holds(output)) {
        throw InputError(output.string(),
                         "this output is also an input, which it would replace; choose another name");
    }
}

void Inputs::require_apart(const Path& folder, const std::function<bool(const std::string&)>& is_own) const {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(resolved(folder), error), end; !error && entry != end;
         entry.increment(error)) {
        if (const Path name = entry->path().filename(); is_own(name) && holds(entry->path())) {
            require_apart(folder / name);
        }
    }
}

bool lies_in(const Path& path, const Path& folder) {
    return (resolved(path) / "").native().starts_with((resolved(folder) / "").native());
}

} // namespace seedreel
