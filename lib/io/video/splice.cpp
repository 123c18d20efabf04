#include "io/video/splice.hpp"

namespace seedreel {

Splice::Splice(const std::vector<FileStretch>& stretches) {
    for (const FileStretch& stretch : stretches) {
        stretches_.try_emplace(size_ += stretch.end - stretch.start, stretch);
    }
    constexpr int buffer_size = 1 << 15;
    auto* buffer = static_cast<unsigned char*>(av::allocated(av::av_mallocz(buffer_size)));
    context_ = av::allocated(av::avio_alloc_context(buffer, buffer_size, 0, this, read, nullptr, seek));
}

Splice::~Splice() {
    av::av_free(context_->buffer);
    av::avio_context_free(&context_);
}

int Splice::read(void* self, std::uint8_t* target, int count) {
    Splice& splice = *static_cast<Splice*>(self);
    const auto stretch = splice.stretches_.upper_bound(splice.position_);
    if (stretch == splice.stretches_.end()) {
        return AVERROR_EOF;
    }
    const std::uint64_t left = stretch->first - splice.position_;
    const std::size_t length = std::min(left, static_cast<std::uint64_t>(count));
    if (splice.open_path_ != stretch->second.path) {
        splice.file_.emplace(splice.open_path_ = stretch->second.path);
    }
    std::ranges::copy(splice.file_->text(stretch->second.end - left, length), target);
    splice.position_ += length;
    return static_cast<int>(length);
}

std::int64_t Splice::seek(void* self, std::int64_t offset, int whence) {
    Splice& splice = *static_cast<Splice*>(self);
    if (whence == AVSEEK_SIZE) {
        return static_cast<std::int64_t>(splice.size_);
    }
    if (whence != SEEK_SET || offset < 0) {
        return AVERROR(EINVAL);
    }
    splice.position_ = static_cast<std::uint64_t>(offset);
    return offset;
}

} // namespace seedreel
