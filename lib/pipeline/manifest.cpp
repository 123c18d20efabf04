#include "pipeline/manifest.hpp"

#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "output/png_reader.hpp"
#include "output/scratch.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

struct Entry {
    const Output* output;
    std::int64_t seed;
    std::int64_t position;
};

std::string describe(const Plan& plan, const Entry& entry) {
    const Path path = plan.path(*entry.output, entry.seed, entry.position);
    Value described = Value::Table{{"path", path.string()}, {"seed", entry.seed}};
    if (entry.output->type == Output::Type::png) {
        const PngFile png = read_png(path);
        described["frame"] = plan.selection.frame(entry.position);
        described["hash"] = pixel_hash(png.image);
        described["recipe"] = png.notes.recipe;
    } else {
        described["frames"] = plan.selection.count();
        described["hash"] = file_hash(path);
        described["recipe"] = recipe_text(plan.request.scene.with_seed(entry.seed).recipe());
    }
    return std::string(trimmed(to_json(described)));
}

} // namespace

void write_manifest(const Plan& plan) {
    PendingFile file(plan.request.manifest);
    file.write(R"({"format": 1, "outputs": [)");
    std::vector<Entry> batch;
    std::string_view separator = "\n";
    const auto flush = [&] {
        Words lines(batch.size());
        parallel_for(batch.size(), plan.request.jobs,
                     [&](std::size_t item) { lines[item] = describe(plan, batch[item]); });
        for (const std::string& line : lines) {
            file.write(fmt::format("{}{}", std::exchange(separator, ",\n"), line));
        }
        batch.clear();
    };
    for (const std::int64_t seed : plan.seeds) {
        for (const Output& output : plan.outputs) {
            // A shard's video is not a file yet.
            const bool is_one_file = output.type != Output::Type::stream && plan.owns_outputs;
            const Stretch files =
                output.type == Output::Type::png ? plan.stretch : Stretch{0, is_one_file ? 1 : 0};
            for (std::int64_t position = files.first; position < files.end; ++position) {
                batch.push_back({&output, seed, position});
                if (batch.size() == 256) {
                    flush();
                }
            }
        }
    }
    flush();
    file.write("\n]}\n");
    file.commit();
}

} // namespace seedreel
