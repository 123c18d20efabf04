#include "batch/manifest.hpp"

#include "batch/destination.hpp"
#include "system/parallel.hpp"
#include "system/pending_file.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::string_view manifest_start = R"({"format": 1, "outputs": [)";

/// One file of one destination.
struct Entry {
    std::shared_ptr<const Destination> destination;
    Job job;
    std::int64_t index;
};

std::string describe(const Entry& entry) {
    // JavaScript and jq round a number above 2^53, so the seed is also there as text.
    Value::Table fields{{"path", entry.destination->file(entry.index).string()},
                        {"seed", entry.job.seed},
                        {"seed_text", std::to_string(entry.job.seed)}};
    if (const LoadedVariant& variant = entry.job.plan->variant; !variant.where.empty()) {
        fields.push_back({"row", variant.index + 1});
    }
    std::ranges::move(entry.destination->manifest_fields(entry.index), std::back_inserter(fields));
    return std::string(trimmed(to_json(fields)));
}

} // namespace

void write_manifest(const Batch& run) {
    PendingFile file(run.options.manifest);
    file.write(manifest_start);
    std::vector<Entry> batch;
    std::string_view separator = "\n";
    const auto flush = [&] {
        Words lines(batch.size());
        parallel_for(batch.size(), run.options.resources.cores,
                     [&](std::size_t item) { lines[item] = describe(batch[item]); });
        for (const std::string& line : lines) {
            file.write(fmt::format("{}{}", std::exchange(separator, ",\n"), line));
        }
        batch.clear();
    };
    for (const Job& job : run.jobs) {
        for (const Output& output : job.plan->outputs) {
            const std::shared_ptr<const Destination> destination =
                Destination::of(*job.plan, output, job.seed);
            for (std::int64_t index = 0; index < destination->listed_count(); ++index) {
                batch.push_back({destination, job, index});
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

void withdraw_manifest(const Path& path) {
    if (start_of_file(path, manifest_start.size()) == manifest_start) {
        remove_output(path);
    }
}

} // namespace seedreel
