#include "check/report/pictures.hpp"

#include "core/base/text.hpp"
#include "core/system/pending_file.hpp"
#include "io/image/png_writer.hpp"

#include <fmt/format.h>

namespace seedreel {

std::string Illustration::file_name(std::string_view which) const {
    return fmt::format("{}-{}.png", stem, which);
}

Illustration ReportPictures::add(std::size_t case_number, std::optional<std::int64_t> frame,
                                 const Picture& actual, const Picture* expected,
                                 const Image* difference) const {
    Illustration names{fmt::format("case{}{}", case_number, frame ? fmt::format("-frame{}", *frame) : ""),
                       expected != nullptr};
    write_file(folder_ / names.file_name("actual"), PngWriter(true).encode(actual.image, actual.metadata));
    if (expected != nullptr) {
        write_file(folder_ / names.file_name("expected"),
                   PngWriter(true).encode(expected->image, expected->metadata));
        write_file(folder_ / names.file_name("difference"), PngWriter(false).encode(*difference));
    }
    return names;
}

bool ReportPictures::is_own_name(const std::string& name) {
    static const Pattern pattern(R"(case\d{1,20}(-frame\d{1,20})?-(actual|expected|difference)\.png)");
    return pattern.matches(name);
}

} // namespace seedreel
