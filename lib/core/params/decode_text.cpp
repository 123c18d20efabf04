#include "core/params/decode_text.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <iconv.h>

#include <cstdint>

namespace seedreel {
namespace {

using namespace std::string_view_literals;

/// Returns the encodings to try for a file, in order. UTF-16 and UTF-32 are recognised by a byte-order mark,
/// and UTF-16 also by a zero byte in the first character.
Words likely_encodings(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
        return {"UTF-32"};
    }
    if (bytes.starts_with("\xff\xfe") || bytes.find('\0') == 1) {
        return {"UTF-16LE"};
    }
    if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) {
        return {"UTF-16BE"};
    }
    return {"UTF-8", "WINDOWS-1252", "ISO-8859-1"};
}

std::string_view without_marks(std::string_view text) {
    constexpr std::string_view mark = "\xef\xbb\xbf";
    while (text.starts_with(mark)) {
        text.remove_prefix(mark.size());
    }
    return text;
}

} // namespace

std::optional<std::string> decode_text(std::string bytes, const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    std::string text(bytes.size() * 3, '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv(converter, nullptr, nullptr, &out, &out_left);
    iconv_close(converter);
    return in_left == 0 ? std::optional(text.substr(0, text.size() - out_left)) : std::nullopt;
}

std::string decode_toml_text(std::string_view bytes) {
    for (const std::string& encoding : likely_encodings(bytes)) {
        const auto text = decode_text(std::string(without_marks(bytes)), encoding);
        if (text && text->find('\0') == std::string::npos) {
            std::string_view body = without_marks(*text);
            // DOS tools end a file with Ctrl-Z.
            body.remove_suffix(body.ends_with('\x1a') ? 1 : 0);
            return replaced(replaced(body, "\r\n", "\n"), "\r", "\n");
        }
    }
    throw InputError("this is not a text file; save it as UTF-8");
}

} // namespace seedreel
