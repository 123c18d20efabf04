// This file implements Storage::frame_files, where each frame is an image file: a still, or numbered frames.
#include "core/image/metrics.hpp"
#include "core/system/parallel.hpp"
#include "core/system/pending_file.hpp"
#include "io/image/picture.hpp"
#include "render/frame_metadata.hpp"
#include "run/batch/destination.hpp"
#include "scene/effects.hpp"
#include "scene/recipe.hpp"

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
        const Picture picture = read_image(file(index));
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

    void scan(FrameRange range, int threads) override {
        kept_.assign(static_cast<std::size_t>(range.end), Kept::nothing);
        parallel_for(static_cast<std::size_t>(range.count()), threads, [&](std::size_t item) {
            const std::int64_t position = range.first + static_cast<std::int64_t>(item);
            kept_[static_cast<std::size_t>(position)] = kept_of(position);
        });
    }

    [[nodiscard]] bool wants(std::int64_t position) const override {
        return kept_.empty() || kept_[static_cast<std::size_t>(position)] == Kept::nothing;
    }

    void begin(ProgressCounts& /*counts*/) override {
        for (std::int64_t position = 0; position < std::ssize(kept_); ++position) {
            if (kept_[static_cast<std::size_t>(position)] == Kept::pixels) {
                const Path path = output_.path(seed(), position);
                write_file(path, with_current_recipe(position, read_frame_metadata(path).recipe).value());
            }
        }
    }

    [[nodiscard]] std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const override {
        return std::make_unique<FrameFileSink>(make_encoder(source, cores, [this](const Packet& packet) {
            write_file(output_.path(seed(), packet.shown_at), packet.data);
        }));
    }

    [[nodiscard]] bool takes_any_order() const override { return true; }

private:
    /// How much can be kept of a file that an earlier run left. `pixels` means that only its stored recipe
    /// must be replaced.
    enum class Kept : std::uint8_t { nothing, pixels, all };

    [[nodiscard]] Value recipe_at(std::int64_t position) const {
        return scene_.recipe(output_.selection.offset(position));
    }

    [[nodiscard]] std::optional<std::string> with_current_recipe(std::int64_t position,
                                                                 const std::string& old) const {
        const auto with_recipe = output_.type().with_recipe;
        return with_recipe != nullptr ? with_recipe(start_of_file(output_.path(seed(), position), SIZE_MAX),
                                                    old, to_toml_file(recipe_at(position)))
                                      : std::nullopt;
    }

    [[nodiscard]] Kept kept_of(std::int64_t position) const {
        const Path path = output_.path(seed(), position);
        const auto metadata = if_readable(path, [&] { return read_frame_metadata(path); });
        // A file that has a state hash but no recipe has a damaged recipe chunk.
        if (!metadata || (metadata->recipe.empty() && !metadata->state.empty())) {
            return Kept::nothing;
        }
        const auto unless = [&](const std::string& difference) {
            return is_current(path, difference) && is_correct(path, metadata->revision) ? Kept::all
                                                                                        : Kept::nothing;
        };
        if (metadata->recipe.empty()) {
            return unless("it holds no recipe");
        }
        if (metadata->pass != stored_name(output_.encoding.pass)) {
            return unless("it holds another pass");
        }
        const auto found = recipe_differences(parse_recipe(metadata->recipe, path.string()),
                                              recipe_at(position), plan_.options.kinds);
        // A frame has the right pixels if its recipe differs only in keys that it does not show. --update
        // then stores the new recipe in the file. --resume leaves the file as it is, and accepts it only if
        // the differing keys just made the run longer or shorter.
        const Affects last_shown =
            output_.encoding.pass == Pass::color ? Affects::front_layers : Affects::image;
        const auto is_unseen = [&](const Difference& each) {
            const Affects declared = declared_effect(scene_, each.key);
            return (declared == Affects::length || (declared > Affects::length && plan_.options.update)) &&
                   effect_of(scene_, each.key) > last_shown;
        };
        if (!found.empty() && std::ranges::all_of(found, is_unseen)) {
            if (!plan_.options.update) {
                return unless("");
            }
            if (is_correct(path, metadata->revision) && with_current_recipe(position, metadata->recipe)) {
                return Kept::pixels;
            }
        }
        return unless(differences_text(found));
    }

    /// How much can be kept of each frame's file, indexed by position. It is empty until `scan` is called.
    std::vector<Kept> kept_;
};

} // namespace

std::unique_ptr<Destination> make_frame_files(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<FrameFiles>(plan, output, seed);
}

} // namespace seedreel
