#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/decode/video_reader.hpp"
#include "io/image/exr.hpp"
#include "io/image/gif_and_webp.hpp"
#include "io/image/picture.hpp"

#include <fmt/format.h>

#include <utility>

namespace seedreel {
namespace {

/// Reads a still image as a video of one frame.
class StillReader final : public VideoReader {
public:
    explicit StillReader(const Path& path) {
        const Picture picture = read_image(path);
        const Size size = picture.image.size();
        located(path.string(),
                [size] { require_within_size_limits(size.width, size.height, "this frame", max_side); });
        frame_.emplace().picture.emplace(picture);
    }

    std::optional<VideoFrame> next() override { return std::exchange(frame_, std::nullopt); }

private:
    std::optional<VideoFrame> frame_;
};

/// Opens one file as a video. EXR and WebP files go to `read_image`, because libav decodes only some of them,
/// and not always to the same pixels as OpenEXR and libwebp do.
std::unique_ptr<VideoReader> open_file(const Path& path, const VideoReaderOptions& options) {
    const std::string head = start_of_file(path, 12);
    return looks_like_exr(head) || looks_like_webp(head) ? std::make_unique<StillReader>(path)
                                                         : open_video_file(path, options);
}

class FrameFolder final : public VideoReader {
public:
    explicit FrameFolder(Path folder) : folder_(std::move(folder)) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end;
             entry.increment(error)) {
            if (is_picture_name(entry->path())) {
                const std::string name = entry->path().filename();
                names_.emplace_back(padded(name), name);
            }
        }
        if (error || names_.empty()) {
            throw InputError(folder_.string(),
                             error
                                 ? error.message()
                                 : "this folder holds no pictures; for a video or a playlist, name the file");
        }
        std::ranges::sort(names_);
    }

    std::optional<VideoFrame> next() override {
        if (position_ == names_.size()) {
            return std::nullopt;
        }
        const std::string& name = names_[position_].second;
        VideoFrame frame;
        std::string fault;
        try {
            const auto file = open_file(folder_ / name, {});
            frame = file->next().value_or(VideoFrame{});
            frame.time.reset();
            frame.tick = 0;
            frame.pixel_aspect = 1;
            fault = file->damage().empty() ? "" : "this picture is damaged or cut short";
        } catch (const InputError& error) {
            fault = error.what();
        }
        if (!fault.empty()) {
            note(
                {static_cast<std::int64_t>(position_), false, fmt::format("{}: {}", printable(name), fault)});
        }
        ++position_;
        return frame;
    }

private:
    /// Returns a sort key for a file name, with each number padded with zeros. So numbers sort by value, and
    /// 9.png comes before both 10.png and 010.png.
    static std::string padded(std::string_view name) {
        constexpr std::string_view digits = "0123456789";
        std::string text;
        while (!name.empty()) {
            const std::size_t length = std::min(name.find_first_not_of(digits), name.size());
            text +=
                length > 0 ? fmt::format("{:0>24}", name.substr(0, length)) : std::string(1, name.front());
            name.remove_prefix(std::max<std::size_t>(length, 1));
        }
        return text;
    }

    Path folder_;
    /// The sort key and the name of each image file in the folder, in playing order.
    std::vector<std::pair<std::string, std::string>> names_;
    std::size_t position_ = 0;
};

} // namespace

Picture read_still_with_libav(const Path& path) {
    const auto file = open_video_file(path, {.longest_side = max_compared_side});
    const auto frame = file->next();
    if (!frame || !file->damage().empty()) {
        throw InputError(path.string(), "this picture is damaged or cut short");
    }
    return frame->picture->to_picture();
}

bool is_picture_name(const Path& path) {
    constexpr std::array extensions{"png",  "jpg", "jpeg", "bmp", "tif", "tiff",
                                    "webp", "ppm", "pgm",  "pam", "dpx", "exr"};
    return std::ranges::count(extensions, extension_of(path)) > 0 &&
           !path.filename().native().starts_with('.');
}

std::unique_ptr<VideoReader> open_video_reader(const VideoSource& place, const VideoReaderOptions& options) {
    const Path& path = place.path;
    if (std::error_code error; std::filesystem::is_directory(path, error)) {
        return std::make_unique<FrameFolder>(path);
    }
    return place.is_rung() ? open_rung(place, options) : open_file(path, options);
}

} // namespace seedreel
