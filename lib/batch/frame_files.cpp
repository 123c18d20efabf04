// Storage::frame_files: a still, or a sequence of numbered pictures.
#include "batch/destination.hpp"
#include "formats/picture.hpp"
#include "image/metrics.hpp"
#include "render/frame_metadata.hpp"
#include "scene/recipe.hpp"
#include "system/parallel.hpp"
#include "system/pending_file.hpp"

namespace seedreel {
namespace {

class FrameFileSink final : public Sink {
public:
    explicit FrameFileSink(std::unique_ptr<Encoder> encoder) : encoder_(std::move(encoder)) {}
    void write(const Frame& frame) override { encoder_->write(frame); }

private:
    std::unique_ptr<Encoder> encoder_;
};

class FrameFiles final : public Destination {
public:
    using Destination::Destination;

    [[nodiscard]] std::int64_t file_count() const override { return output_.range.count(); }
    [[nodiscard]] Path file(std::int64_t index) const override {
        return output_.path(seed(), output_.range.first + index);
    }

    [[nodiscard]] Value::Table manifest_fields(std::int64_t index) const override {
        const std::int64_t frame = output_.selection.frame(output_.range.first + index);
        if (output_.encoding.pass != Pass::color) {
            const FrameMetadata metadata = read_frame_metadata(file(index));
            return {{"frame", frame},
                    {"pass", metadata.pass},
                    {"hash", file_hash(file(index))},
                    {"recipe", metadata.recipe}};
        }
        const Picture picture = read_picture(file(index));
        return {{"frame", frame}, {"hash", pixel_hash(picture.image)}, {"recipe", picture.metadata.recipe}};
    }

    [[nodiscard]] std::optional<OutputLock> lock() const override {
        if (output_.is_still()) {
            return OutputLock(output_.path(seed()), recipe_group(output_.selection.offset(0)));
        }
        // The lock lies in the deepest folder that all the frames share.
        const std::string pattern = output_.name.pattern(seed());
        const std::size_t name_at = pattern.rfind('/', pattern.find("{frame}")) + 1;
        return OutputLock(pattern.substr(0, name_at) + replaced(pattern.substr(name_at), "/", "\\"),
                          recipe_group());
    }

    void survey(FrameRange range, int threads) override {
        kept_.assign(static_cast<std::size_t>(range.end), 0);
        parallel_for(static_cast<std::size_t>(range.count()), threads, [&](std::size_t item) {
            const std::int64_t position = range.first + static_cast<std::int64_t>(item);
            kept_[static_cast<std::size_t>(position)] = keeps(position) ? 1 : 0;
        });
    }

    [[nodiscard]] bool wants(std::int64_t position) const override {
        return kept_.empty() || kept_[static_cast<std::size_t>(position)] == 0;
    }

    [[nodiscard]] std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const override {
        return std::make_unique<FrameFileSink>(make_encoder(source, cores, [this](const Packet& packet) {
            write_file(output_.path(seed(), packet.shown_at), packet.data);
        }));
    }

    [[nodiscard]] bool takes_any_order() const override { return true; }

private:
    [[nodiscard]] bool keeps(std::int64_t position) const {
        const Path path = output_.path(seed(), position);
        const auto metadata = if_readable(path, [&] { return read_frame_metadata(path); });
        // A state with no recipe means that the recipe's chunk was damaged.
        if (!metadata || (metadata->recipe.empty() && !metadata->state.empty())) {
            return false;
        }
        if (metadata->recipe.empty()) {
            return is_current(path, "it holds no recipe");
        }
        if (metadata->pass != stored_name(output_.encoding.pass)) {
            return is_current(path, "it holds another pass");
        }
        auto found =
            recipe_differences(parse_document(metadata->recipe, path.string()),
                               scene_.recipe(output_.selection.offset(position)), plan_.request.kinds);
        if (!scene_.settings.loop) {
            // Then the length changes no frame, so a run can be made longer or shorter.
            std::erase_if(found, [](const Difference& each) { return each.key == "duration"; });
        }
        return is_current(path, differences_text(found));
    }

    /// By position. These are not bools, since several threads set them.
    std::vector<std::uint8_t> kept_;
};

} // namespace

std::unique_ptr<Destination> make_frame_files(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<FrameFiles>(plan, output, seed);
}

} // namespace seedreel
