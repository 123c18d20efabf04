#include "kinds/pipes/endless.hpp"

#include "core/base/hash.hpp"
#include "core/system/interrupt.hpp"

namespace seedreel::pipes {
namespace {

/// A cell is free again this many steps after a pipe's tail entered it. The delay leaves room for the tail's
/// round end.
constexpr std::int64_t vacancy = 2;

} // namespace

EndlessSize::EndlessSize(const Options& options, const Settings& settings, std::int64_t capacity)
    : steps({settings.animation, "pipes.speed", options.speed}, settings.loop_length(), 1),
      period(floor_to_long(steps.period())), growers(options.concurrent) {
    // In a fuller grid, new pipes would be walled in after a few cells. As a loop closes, they must also keep
    // clear of the cells that its first pipes come back to.
    const double fullest = settings.loop ? 0.46 : 0.7;
    const std::int64_t room = floor_to_long(fullest * static_cast<double>(capacity));
    const std::int64_t cells = std::min(std::int64_t{options.pipes_per_round} * options.max_length, room);
    growers = std::clamp<std::int64_t>(room / (1 + vacancy), 1, growers);
    lifetime = std::max<std::int64_t>(std::min(cells / growers, room / growers - vacancy), 1);
    if (period >= fewest_loop_steps && lifetime > period * 3 / 4) {
        // A cell must be free again before the loop repeats the step that took it. So a short loop shortens
        // the lifetime, and fills the grid with more growers instead.
        lifetime = period * 3 / 4;
        growers = std::min((cells + lifetime - 1) / lifetime, 2 * room / period);
    }
}

Endless::Endless(const Options& options, const Settings& settings)
    : max_length_(options.max_length), empty_grid_(options, settings),
      size_(options, settings, empty_grid_.capacity()), seed_(static_cast<std::uint64_t>(settings.seed)),
      grid_(empty_grid_), random_(seed_.fork(0).fork(0)) {
    while (size_.period > 0 && next_step_ < size_.period + size_.lifetime) {
        grow();
    }
}

void Endless::restart() {
    grid_ = empty_grid_;
    random_ = stream(Stream::growth);
    entries_.clear();
    pipes_born_ = first_kept_ = next_step_ = 0;
}

std::int64_t Endless::start_of(std::int64_t grower) const {
    return grower * std::min<std::int64_t>(max_length_, size_.lifetime) / size_.growers;
}

Endless::Entry Endless::grown(std::int64_t step, std::int64_t grower) const {
    const bool is_kept = step >= first_kept_ && step < next_step_;
    return is_kept ? entries_[static_cast<std::size_t>((step - first_kept_) * size_.growers + grower)]
                   : Entry{};
}

Endless::Entry Endless::shown(std::int64_t step, std::int64_t grower) const {
    const std::int64_t start = start_of(grower);
    return grown(size_.period > 0 ? start + (step - start + size_.period) % size_.period : step, grower);
}

Endless::Entry Endless::next_entry(std::int64_t grower) {
    const std::int64_t step = next_step_;
    const std::int64_t grower_step = step - start_of(grower);
    if (grower_step < 0 || (size_.period > 0 && grower_step >= size_.period)) {
        return {};
    }
    const std::int64_t vacated = step + size_.lifetime + vacancy;
    const auto allowed = [&](Cell cell) {
        const auto first = vacated > size_.period ? first_taken_.find(cell) : first_taken_.end();
        return first == first_taken_.end() || vacated <= first->second + size_.period;
    };
    if (const Entry tip = grown(step - 1, grower); tip.pipe >= 0 && tip.index + 1 < max_length_) {
        const Cell before = tip.index > 0 ? grown(step - 2, grower).cell : tip.cell;
        if (const auto cell = grid_.next_cell(before, tip.cell, random_, allowed)) {
            return {tip.pipe, tip.index + 1, *cell};
        }
    }
    // Start a new pipe in a random free cell. In a nearly full grid the grower may find none, and then it
    // waits a step.
    const Cell size = grid_.size();
    const std::int64_t most_tries =
        std::int64_t{8} * size[0] * size[1] * size[2] / std::max<std::int64_t>(grid_.capacity(), 1) + 256;
    for (std::int64_t tries = 0; tries < most_tries; ++tries) {
        if (const Cell cell = grid_.random_cell(random_); grid_.is_free(cell) && allowed(cell)) {
            return {pipes_born_++, 0, cell};
        }
    }
    return {};
}

void Endless::grow() {
    throw_if_interrupted();
    for (std::int64_t grower = 0; grower < size_.growers; ++grower) {
        if (const Entry old = grown(next_step_ - size_.lifetime - vacancy, grower); old.pipe >= 0) {
            grid_.set_taken(old.cell, false);
        }
    }
    for (std::int64_t grower = 0; grower < size_.growers; ++grower) {
        const Entry& entry = entries_.emplace_back(next_entry(grower));
        if (entry.pipe >= 0) {
            grid_.set_taken(entry.cell, true);
            if (size_.period > 0 && next_step_ < 2 * size_.lifetime + vacancy) {
                first_taken_.try_emplace(entry.cell, next_step_);
            }
        }
    }
    ++next_step_;
    // A loop keeps every step. Without a loop, the oldest step that is needed is the one before the tail's.
    if (size_.period == 0 && next_step_ - first_kept_ > size_.lifetime + vacancy + 1) {
        entries_.erase(entries_.begin(), entries_.begin() + size_.growers);
        ++first_kept_;
    }
}

void Endless::seek(const Fraction& time) {
    // The scene begins when every grower has been growing for a lifetime, so the picture is full already.
    elapsed_ = static_cast<double>(2 * size_.lifetime + 1) + size_.steps.at(time);
    if (size_.period > 0) {
        return;
    }
    if (first_step() <= first_kept_) {
        restart();
    }
    // Grow one step ahead, to know where each tip is heading.
    while (next_step_ <= floor_to_long(elapsed_) + 1) {
        grow();
    }
}

std::vector<Piece> Endless::taken_in(std::int64_t step) const {
    std::vector<Piece> pieces;
    for (std::int64_t grower = 0; grower < size_.growers; ++grower) {
        const Entry entry = shown(step, grower);
        if (entry.pipe < 0) {
            continue;
        }
        const Vec3 centre = to_vector(entry.cell);
        const Entry next = shown(step + 1, grower);
        pieces.push_back({entry.pipe, entry.index, entry.cell,
                          entry.index > 0 ? centre - to_vector(shown(step - 1, grower).cell) : Vec3{},
                          next.index > 0 ? to_vector(next.cell) - centre : Vec3{}});
    }
    return pieces;
}

std::uint64_t Endless::hash() const {
    std::vector<Entry> there;
    for (std::int64_t step = first_step(); step <= floor_to_long(elapsed_); ++step) {
        for (std::int64_t grower = 0; grower < size_.growers; ++grower) {
            there.push_back(shown(step, grower));
        }
    }
    return hash_items(there, hash_items(grid_.size(), hash_items(std::array{elapsed_})));
}

} // namespace seedreel::pipes
