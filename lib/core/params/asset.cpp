#include "core/params/asset.hpp"

#include "core/params/fields.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::string_view hash_mark = "#xxh3:";

} // namespace

Asset Asset::read(const Value& value) {
    const std::string text = read_text(value);
    const std::size_t mark = text.rfind(hash_mark);
    const std::string name = text.substr(0, mark);
    const std::string hash = mark != std::string::npos ? text.substr(mark + hash_mark.size()) : "";
    if (name.empty() || name.find('\0') != std::string::npos ||
        (mark != std::string::npos &&
         (hash.size() != 16 || hash.find_first_not_of("0123456789abcdef") != std::string::npos))) {
        throw InputError(fmt::format("{} is not the name of a file", in_quotes(text)));
    }
    if (value.origin().is_recipe && (hash.empty() || name.find('/') != std::string::npos)) {
        throw InputError(
            fmt::format("a recipe names a file by its name and its hash, and not as {}", in_quotes(text)));
    }
    return {std::filesystem::path(value.origin().folder) / name, hash, value.where()};
}

std::string Asset::text() const {
    return valid_utf8(path.filename().string()) + (hash.empty() ? "" : std::string(hash_mark) + hash);
}

Field Asset::field() {
    return field::literal({"a path", Value::Table{{"type", "string"}},
                           [this](const Value& value) { *this = read(value); }, [this] { return text(); }});
}

} // namespace seedreel
