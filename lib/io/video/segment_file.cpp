#include "io/video/segment_file.hpp"

#include "core/base/error.hpp"
#include "core/base/hash.hpp"

namespace seedreel {
namespace {

constexpr std::string_view signature = "seedreel segment 1\n";

template <class Number> std::string packed(Number number) {
    return std::string(as_text(std::span(&number, 1)));
}

std::string packed_size(std::string_view bytes) { return packed(static_cast<std::uint32_t>(bytes.size())); }

class Reader {
public:
    explicit Reader(const Path& path) : path_(path), file_(path) {
        const std::string head = file_.read(signature.size());
        if (head != signature) {
            const bool is_newer = head.starts_with(signature.substr(0, signature.size() - 2)) &&
                                  head.size() == signature.size();
            fail(signature.starts_with(head)
                     ? "is cut short"
                     : (is_newer ? "has a newer format; upgrade seedreel" : "is not one of seedreel's"));
        }
    }

    /// Reads the next chunk and returns its letter.
    char next() {
        hash_ = hash_text(bytes_, hash_);
        load(5);
        const char letter = take<char>();
        load(take<std::uint32_t>());
        return letter;
    }

    void expect(bool holds) const {
        if (!holds) {
            fail("is damaged");
        }
    }

    std::string_view take_bytes(std::size_t count) {
        expect(count <= rest_.size());
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }

    template <class Number> Number take() {
        Number number{};
        take_bytes(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
        return number;
    }

    [[nodiscard]] std::string_view rest() const { return rest_; }
    /// Returns the running hash of all the chunks before the current one.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }
    bool at_end() { return file_.read(1).empty(); }

private:
    [[noreturn]] void fail(const char* fault) const {
        throw InputError(path_.string(), std::string("this segment ") + fault);
    }

    void load(std::size_t count) {
        bytes_ = file_.read(count);
        rest_ = bytes_;
        if (bytes_.size() < count) {
            fail("is cut short");
        }
    }

    Path path_;
    InputFile file_;
    std::string bytes_;
    std::string_view rest_;
    std::uint64_t hash_ = 0;
};

} // namespace

SegmentWriter::SegmentWriter(const Path& path, std::string_view record, const StreamHeader& header)
    : file_(path), hash_(hash_text("")) {
    file_.write(signature);
    write_chunk('R', std::string(record));
    write_chunk('H', packed(header.profile) + packed(header.level) + header.parameter_sets);
}

void SegmentWriter::write_chunk(char letter, const std::string& bytes) {
    file_.write(letter + packed_size(bytes));
    file_.write(bytes);
    hash_ = hash_text(bytes, hash_);
}

void SegmentWriter::write(const Packet& packet) {
    std::string bytes = packed(static_cast<std::uint32_t>(packet.shown_at)) +
                        packed(std::uint32_t{packet.is_key ? 1U : 0U}) + packed_size(packet.alpha);
    write_chunk('P', bytes.append(packet.alpha).append(packet.data));
}

void SegmentWriter::write_copy_of(std::int64_t index) { write_chunk('C', packed(index)); }

void SegmentWriter::finish() {
    write_chunk('E', packed(hash_));
    file_.sync();
    file_.commit();
}

SegmentSummary read_segment(const Path& path, const PacketCallback& take) {
    Reader reader(path);
    SegmentSummary summary;
    reader.expect(reader.next() == 'R');
    summary.record = reader.rest();
    reader.expect(reader.next() == 'H');
    summary.header = {reader.take<std::int32_t>(), reader.take<std::int32_t>(), std::string(reader.rest())};
    char letter = 0;
    while ((letter = reader.next()) == 'P') {
        Packet packet;
        packet.shown_at = reader.take<std::uint32_t>();
        packet.is_key = reader.take<std::uint32_t>() != 0;
        packet.alpha = reader.take_bytes(reader.take<std::uint32_t>());
        packet.data = reader.rest();
        summary.delay =
            static_cast<int>(std::max<std::int64_t>(summary.delay, summary.frames++ - packet.shown_at));
        if (take) {
            take(packet);
        }
    }
    if (letter == 'C') {
        summary.copy_of = reader.take<std::int64_t>();
        letter = reader.next();
    }
    reader.expect(letter == 'E' && reader.take<std::uint64_t>() == reader.hash() && reader.at_end());
    return summary;
}

} // namespace seedreel
