// This program is `bin/seedreel` in the portable archive. It is linked statically, so that it starts on any
// Linux. It then replaces itself with the archive's dynamic loader, which runs the real program on the
// archive's libraries. The process stays the same, so signals and the exit status need no forwarding.

#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace {

using Path = std::filesystem::path;

/// Returns the root folder of the unpacked archive. Symbolic links are followed, so the launcher can be
/// linked into a folder on the PATH.
Path archive_folder() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes this address as a number
    const Path started_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
    return std::filesystem::canonical(started_as).parent_path().parent_path();
}

/// Unsets every LD_ environment variable. Variables such as LD_PRELOAD would bring in the host's libraries,
/// which are built for another C library.
void forget_loader_variables() {
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view text = *entry; text.starts_with("LD_")) {
            names.emplace_back(text.substr(0, text.find('=')));
        }
    }
    for (const std::string& name : names) {
        unsetenv(name.c_str());
    }
}

/// Sets the environment variables that make libraries use the archive's character sets, Mesa drivers and
/// fonts.
void point_libraries_at(const Path& folder) {
    if (folder.native().find(':') != std::string::npos) {
        throw std::runtime_error("the archive cannot run from a folder with a colon in its path: " +
                                 folder.string());
    }
    setenv("GCONV_PATH", (folder / "lib/gconv").c_str(), 1);
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", (folder / "share/glvnd/50_mesa.json").c_str(), 1);
    setenv("SEEDREEL_FONT_DIR", (folder / "share/fonts").c_str(), 1);
    // The loader expands $ORIGIN to the calling library's folder. A real path is not used, because Mesa would
    // split it at any semicolon.
    setenv("SEEDREEL_DRI_DIR", "$ORIGIN", 1);
}

[[noreturn]] void start_program(const Path& folder, char** first_argument, char** end) {
    // This link to the loader gives the process its name, as `ps` and `pkill` know it.
    const Path loader = folder / "lib/seedreel";
    const Path program = folder / "libexec/seedreel";
    std::vector<const char*> words{loader.c_str(), "--inhibit-cache", "--library-path", "$ORIGIN/../lib",
                                   program.c_str()};
    words.insert(words.end(), first_argument, end);
    words.push_back(nullptr);
    execv(loader.c_str(), const_cast<char* const*>(words.data()));
    throw std::system_error(errno, std::generic_category(),
                            "keep the archive's folder whole, and link to bin/seedreel rather than copy it; "
                            "cannot start " +
                                loader.string());
}

} // namespace

int main(int count, char** words) {
    try {
        const Path folder = archive_folder();
        forget_loader_variables();
        point_libraries_at(folder);
        start_program(folder, words + 1, words + count);
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "seedreel: %s\n", error.what()));
    }
    constexpr int machine_fault = 3;
    return machine_fault;
}
