#include "post/text/text_block.hpp"

#include "core/base/text.hpp"
#include "post/text/characters.hpp"

namespace seedreel {
namespace {

/// The margin above the first line's capitals and below the last line's baseline, in ems.
constexpr double block_margin = 0.25;

/// Returns how far the pen advances, in ems, over the glyph just before `next`. `next` may be `end`. Tracking
/// is added only after the last glyph of a cluster.
template <class Iterator> double advance_before(Iterator next, Iterator end, double tracking) {
    const Glyph& glyph = *std::prev(next);
    if (glyph.is_soft_hyphen) {
        return 0;
    }
    const bool ends_cluster = next == end || next->cluster != glyph.cluster;
    return glyph.advance + (ends_cluster && glyph.takes_tracking ? tracking : 0);
}

/// One line of wrapped text, with its width in ems.
struct TextLine {
    std::span<const Glyph> glyphs;
    double width = 0;
};

/// Wraps paragraphs into lines. Each line gets as many words as fit in `width` ems, and at least one word.
std::vector<TextLine> wrapped(std::span<const Paragraph> paragraphs, double width, double tracking) {
    std::vector<TextLine> lines;
    for (const Paragraph& paragraph : paragraphs) {
        const std::span<const Glyph> glyphs = paragraph.glyphs;
        lines.emplace_back();
        double pen = 0;
        for (auto start = glyphs.begin(), word = start; word != glyphs.end();) {
            const auto end =
                std::find_if(word + 1, glyphs.end(), [](const Glyph& each) { return each.may_start_line; });
            TextLine longer = lines.back();
            for (auto glyph = word; glyph != end; ++glyph) {
                if (!glyph->is_space) {
                    longer = {{start, glyph + 1}, pen + glyph->advance};
                }
                pen += advance_before(glyph + 1, glyphs.end(), tracking);
            }
            if (longer.width > width && word != start) {
                lines.emplace_back();
                start = word;
                pen = 0;
            } else {
                lines.back() = longer;
                word = end;
            }
        }
    }
    return lines;
}

/// Returns the glyphs to draw for a line. A soft hyphen is drawn at the end of the line, and dropped
/// elsewhere.
std::vector<Glyph> shown_glyphs(const TextLine& line) {
    std::vector<Glyph> glyphs(line.glyphs.begin(), line.glyphs.end());
    if (!glyphs.empty()) {
        glyphs.back().is_soft_hyphen = false;
    }
    std::erase_if(glyphs, [](const Glyph& glyph) { return glyph.is_soft_hyphen; });
    return glyphs;
}

Paragraph shaped_paragraph(const std::u32string& text, const Fonts& fonts, Ligatures ligatures,
                           Digits digits) {
    const auto is_evened = [digits](char32_t character) {
        return digits == Digits::even && character >= '0' && character <= '9';
    };
    std::u32string with_zeros = text;
    std::ranges::replace_if(with_zeros, is_evened, U'0');
    Paragraph paragraph(with_zeros, fonts, ligatures);
    for (Glyph& glyph : paragraph.glyphs) {
        if (glyph.cluster < text.size() && is_evened(text[glyph.cluster]) &&
            glyph.id == glyph.font->glyph_for('0')) {
            const unsigned digit = glyph.font->glyph_for(text[glyph.cluster]);
            glyph.offset.x += (glyph.font->advance(glyph.id) - glyph.font->advance(digit)) / 2;
            glyph.id = digit;
        }
    }
    return paragraph;
}

void number_letters_and_words(std::span<Paragraph> paragraphs) {
    std::size_t letters = 0;
    std::size_t words = 0;
    for (Paragraph& paragraph : paragraphs) {
        const Glyph* before = nullptr;
        for (Glyph& glyph : paragraph.glyphs) {
            if (!glyph.is_space) {
                letters += before == nullptr || before->cluster != glyph.cluster ? 1 : 0;
                words += before == nullptr || before->is_space ? 1 : 0;
                glyph.letter = letters - 1;
                glyph.word = words - 1;
            }
            before = &glyph;
        }
    }
}

double widest(const std::vector<TextLine>& lines) {
    return std::ranges::max(lines, {}, &TextLine::width).width;
}

} // namespace

void TextLayout::place(Vec2 corner, double scale) {
    for (Ink& ink : inks) {
        ink.transform([=](Vec2 point) { return point * scale + corner; });
    }
}

std::vector<Curve> TextLayout::curves() const {
    std::vector<Curve> all;
    for (const Ink& ink : inks) {
        all.insert(all.end(), ink.curves.begin(), ink.curves.end());
    }
    return all;
}

TextBlock::TextBlock(std::string_view text, Fonts fonts, Digits digits) : fonts_(std::move(fonts)) {
    std::u32string plain = to_utf32(replaced(replaced(text, "\r\n", "\n"), "\t", " "));
    std::ranges::replace_if(plain, is_line_end, U'\n');
    // Trailing line ends are dropped, because a multi-line TOML string usually ends in one.
    plain.erase(plain.find_last_not_of('\n') + 1);
    for (std::size_t start = 0, end = 0; start <= plain.size(); start = end + 1) {
        end = std::min(plain.find('\n', start), plain.size());
        paragraphs_.push_back(
            shaped_paragraph(plain.substr(start, end - start), fonts_, Ligatures::usual, digits));
        tracked_paragraphs_.push_back(
            shaped_paragraph(plain.substr(start, end - start), fonts_, Ligatures::only_required, digits));
        for (Paragraph* paragraph : {&paragraphs_.back(), &tracked_paragraphs_.back()}) {
            std::ranges::for_each(paragraph->glyphs,
                                  [start](Glyph& glyph) { glyph.character = start + glyph.cluster; });
        }
    }
    number_letters_and_words(paragraphs_);
    number_letters_and_words(tracked_paragraphs_);
}

TextLayout TextBlock::lay_out(const TextStyle& style) const {
    const double capitals = fonts_.front()->cap_height();
    const auto height_of = [&](std::size_t lines) {
        return capitals + 2 * block_margin + static_cast<double>(lines - 1) * style.line_height;
    };
    const auto lines_in = [&](double width) {
        return wrapped(style.tracking == 0 ? paragraphs_ : tracked_paragraphs_, style.wraps ? width : 1e18,
                       style.tracking);
    };
    const auto overflows = [&](double size) {
        const std::vector<TextLine> lines = lines_in(style.box.x / size);
        return widest(lines) * size > style.box.x || height_of(lines.size()) * size > style.box.y;
    };
    // `bisect` returns the least size that overflows the box, so a size just below that is used.
    const double size = overflows(style.size) ? bisect(0, style.size, overflows) * (1 - 1e-9) : style.size;
    const std::size_t count = lines_in(style.box.x / size).size();
    const std::vector<TextLine> lines =
        lines_in(bisect(0, widest(lines_in(style.box.x / size)),
                        [&](double width) { return lines_in(width).size() <= count; }));

    const double width = widest(lines);
    TextLayout layout{{}, Vec2{width, height_of(lines.size())} * size};
    double baseline = block_margin + capitals;
    for (const TextLine& line : lines) {
        Vec2 pen{(width - line.width) * style.align, baseline};
        const std::vector<Glyph> glyphs = in_visual_order(shown_glyphs(line));
        for (auto glyph = glyphs.begin(); glyph != glyphs.end(); ++glyph) {
            for (Ink& ink : glyph->font->inks(glyph->id)) {
                ink.transform([&](Vec2 point) { return (point + pen + glyph->offset) * size; });
                ink.letter = glyph->letter;
                ink.word = glyph->word;
                ink.character = glyph->character;
                layout.inks.push_back(std::move(ink));
            }
            pen.x += advance_before(glyph + 1, glyphs.end(), style.tracking);
        }
        baseline += style.line_height;
    }
    return layout;
}

} // namespace seedreel
