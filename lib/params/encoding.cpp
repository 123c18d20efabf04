#include "params/encoding.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <optional>

namespace seedreel {
namespace {

using namespace std::string_view_literals;

std::optional<std::string> converted(std::string bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    std::string text(bytes.size() * 3, '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = text.size();
    const bool failed = iconv(converter, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1);
    iconv_close(converter);
    text.resize(text.size() - out_left);
    return failed ? std::nullopt : std::optional(text);
}

/// Told by its mark, or by the zeros in its first character. Null for encodings of single bytes.
const char* wide_encoding(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe\0\0"sv)) {
        return "UTF-32LE";
    }
    if (bytes.starts_with("\0\0\xfe\xff"sv)) {
        return "UTF-32BE";
    }
    if (bytes.size() < 2 || bytes.starts_with("\0\0"sv)) {
        return nullptr;
    }
    if (bytes.starts_with("\xff\xfe") || bytes[1] == '\0') {
        return "UTF-16LE";
    }
    return bytes.starts_with("\xfe\xff") || bytes[0] == '\0' ? "UTF-16BE" : nullptr;
}

bool is_utf8(std::string_view text) {
    for (std::size_t length = 1; !text.empty() && length > 0; text.remove_prefix(length)) {
        length = character_length(text);
    }
    return text.empty();
}

} // namespace

std::size_t character_length(std::string_view text) {
    const auto byte = [text](std::size_t i) {
        return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
    };
    const unsigned lead = byte(0);
    if (lead < 0x80) {
        return text.empty() ? 0 : 1;
    }
    const std::size_t length = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
    unsigned code = lead & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xc0U) != 0x80) {
            return 0;
        }
        code = code << 6U | (byte(i) & 0x3fU);
    }
    const bool overlong = lead < 0xc2 || (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return overlong || surrogate || lead > 0xf4 || code > 0x10ffff ? 0 : length;
}

std::string decode_text(std::string_view bytes) {
    constexpr std::string_view mark = "\xef\xbb\xbf";
    std::optional<std::string> text;
    if (const char* encoding = wide_encoding(bytes)) {
        text = converted(std::string(bytes), encoding);
    } else {
        bytes.remove_prefix(bytes.starts_with(mark) ? mark.size() : 0);
        text = is_utf8(bytes) ? std::string(bytes) : converted(std::string(bytes), "WINDOWS-1252");
        if (!text) {
            text = converted(std::string(bytes), "ISO-8859-1");
        }
    }
    if (!text || text->find('\0') != std::string::npos) {
        throw InputError("this is not a text file; save it as UTF-8");
    }
    std::string_view body = *text;
    while (body.starts_with(mark)) {
        body.remove_prefix(mark.size());
    }
    // DOS tools end a file with Ctrl-Z.
    body.remove_suffix(body.ends_with('\x1a') ? 1 : 0);
    return replaced(replaced(body, "\r\n", "\n"), "\r", "\n");
}

} // namespace seedreel
