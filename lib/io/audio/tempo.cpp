// Finds a tempo in three steps. The autocorrelation of the sound's onsets gives it roughly. Folding the
// onsets over one beat then gives it exactly, along with the beats' phase. Last, the strength of the beats in
// between chooses between a tempo and its double.
//
// Times are counted in the slots of `Loudness`.

#include "io/audio/tempo.hpp"

#include "core/base/math.hpp"
#include "core/system/interrupt.hpp"

#include <numeric>

namespace seedreel {
namespace {

constexpr double slowest_bpm = 68;
constexpr double fastest_bpm = 185;
constexpr double slots_a_minute = 60.0 * loudness_rate;
/// The slots by which an onset is measured too early, since loudness is averaged over a window around each
/// slot.
constexpr double onset_lead = 1.5;
/// The slots by which an onset may be off a beat and still count for it.
constexpr int beat_reach = 4;

/// How much the sound has risen at each slot.
using Onsets = std::vector<float>;

/// Returns the onsets in the bands, each with its weight.
Onsets onsets_in(const Loudness& loudness, const std::array<float, 4>& weights) {
    constexpr std::size_t rise_slots = 3;
    Onsets onsets(std::min(loudness.back().size(), static_cast<std::size_t>(10 * slots_a_minute)));
    for (std::size_t band = 0; band < loudness.size(); ++band) {
        const std::vector<float>& level = loudness[band];
        for (std::size_t i = 0; i < onsets.size(); ++i) {
            onsets[i] +=
                weights[band] * std::max(level[i] - (i >= rise_slots ? level[i - rise_slots] : 0), 0.0F);
        }
    }
    return onsets;
}

/// Returns the period at whose multiples the onsets' autocorrelation is highest. Also returns that
/// autocorrelation, which is at most 1.
std::pair<double, double> rough_period(Onsets onsets) {
    constexpr int multiples = 8;
    const float mean =
        std::accumulate(onsets.begin(), onsets.end(), 0.0F) / static_cast<float>(onsets.size());
    std::ranges::for_each(onsets, [mean](float& onset) { onset -= mean; });
    std::vector<double> autocorrelation(static_cast<std::size_t>(multiples * slots_a_minute / slowest_bpm) +
                                        2);
    for (std::size_t lag = 0; lag < std::min(autocorrelation.size(), onsets.size()); ++lag) {
        throw_if_interrupted();
        autocorrelation[lag] = std::inner_product(onsets.begin() + static_cast<std::ptrdiff_t>(lag),
                                                  onsets.end(), onsets.begin(), 0.0);
    }
    std::pair<double, double> best{slots_a_minute / 120, 0};
    for (int step = 0; step <= 20 * (fastest_bpm - slowest_bpm); ++step) {
        const double period = slots_a_minute / (slowest_bpm + step / 20.0);
        double sum = 0;
        // Music is built of groups of two, four and eight beats, so those lags tell a beat from three or five
        // of its parts.
        for (const int beats : {1, 2, 3, 4, multiples}) {
            const auto lag = static_cast<std::size_t>(beats * period);
            sum += mix(autocorrelation[lag], autocorrelation[lag + 1], wrap(beats * period, 1)) /
                   (5 * autocorrelation[0] + 1e-12);
        }
        best = sum > best.second ? std::pair{period, sum} : best;
    }
    return best;
}

/// The mean onset at each phase of a period.
class FoldedOnsets {
public:
    FoldedOnsets(const Onsets& onsets, double period)
        : period_(period), sums_(static_cast<std::size_t>(ceil_to_int(period))) {
        const double beats = std::max(static_cast<double>(onsets.size()) / period, 1.0);
        for (std::size_t phase = 0; phase < sums_.size(); ++phase) {
            for (double at = static_cast<double>(phase); at + 1 < static_cast<double>(onsets.size());
                 at += period) {
                const auto slot = static_cast<std::size_t>(at);
                sums_[phase] +=
                    mix<double>(onsets[slot], onsets[slot + 1], at - static_cast<double>(slot)) / beats;
            }
        }
    }

    [[nodiscard]] double peak() const { return std::ranges::max(sums_); }
    [[nodiscard]] double peak_phase() const {
        return static_cast<double>(std::ranges::max_element(sums_) - sums_.begin());
    }
    [[nodiscard]] double mean() const {
        return std::accumulate(sums_.begin(), sums_.end(), 0.0) / static_cast<double>(sums_.size());
    }

    [[nodiscard]] double peak_near(double phase) const {
        double most = 0;
        for (int offset = -beat_reach; offset <= beat_reach; ++offset) {
            most = std::max(
                most,
                sums_[std::min(static_cast<std::size_t>(wrap(phase + offset, period_)), sums_.size() - 1)]);
        }
        return most;
    }

private:
    double period_;
    std::vector<double> sums_;
};

/// Returns the period near `rough` over which the onsets line up best.
double exact_period(const Onsets& onsets, double rough) {
    // One step moves the last beat by half a slot.
    const double step = 0.5 * rough / static_cast<double>(onsets.size());
    const int steps = ceil_to_int(0.003 * rough / step) + 4;
    std::pair<double, double> best;
    for (int index = -steps; index <= steps; ++index) {
        throw_if_interrupted();
        best = std::max(best, {FoldedOnsets(onsets, rough + index * step).peak(), rough + index * step});
    }
    return best.second;
}

/// Chooses between a slow tempo and its double, if both are in range. The double adds a beat between each two
/// slow beats, and is chosen if those added beats are strong. A snare is strong enough, but a hi-hat is not.
double period_of_the_beat(const Onsets& whole_sound, double period) {
    constexpr double weakest_beat = 0.4;
    const double slow = 2 * period <= slots_a_minute / slowest_bpm ? 2 * period : period;
    const FoldedOnsets folded(whole_sound, slow);
    const bool is_fast = slow / 2 >= slots_a_minute / fastest_bpm &&
                         folded.peak_near(folded.peak_phase() + slow / 2) > weakest_beat * folded.peak();
    return is_fast ? slow / 2 : slow;
}

/// Returns the slot of the first beat that has an onset of its own. The beats lie at `phase` and whole
/// periods from it.
double first_sounding_beat(const Onsets& onsets, double period, double phase, double usual_onset) {
    for (double beat = phase > period - beat_reach ? phase - period : phase;
         beat < static_cast<double>(onsets.size()); beat += period) {
        const auto near = [&](int offset) {
            return onsets.begin() +
                   std::clamp<std::ptrdiff_t>(round_to_int(beat) + offset, 0, std::ssize(onsets));
        };
        if (std::any_of(near(-beat_reach), near(beat_reach + 1),
                        [usual_onset](float onset) { return onset > 0.3 * usual_onset; })) {
            return beat;
        }
    }
    return phase;
}

} // namespace

std::optional<Tempo> find_tempo(const Loudness& loudness) {
    constexpr int fewest_seconds = 3;
    if (std::ssize(loudness.back()) < std::ptrdiff_t{fewest_seconds} * loudness_rate) {
        return std::nullopt;
    }
    const Onsets onsets = onsets_in(loudness, {1, 1, 0.5F, 1});
    const auto [rough, autocorrelation] = rough_period(onsets);
    const double period = period_of_the_beat(onsets_in(loudness, {0, 0, 0, 1}), exact_period(onsets, rough));
    // The treble is left out, since a hi-hat often falls between the beats.
    const Onsets strong = onsets_in(loudness, {1, 0.5F, 0, 1});
    const FoldedOnsets folded(strong, period);
    constexpr double least_autocorrelation = 0.1;
    constexpr double least_contrast = 1.8;
    constexpr double faintest_beat = 0.04;
    if (autocorrelation < least_autocorrelation ||
        folded.peak() < std::max(least_contrast * folded.mean(), faintest_beat)) {
        return std::nullopt;
    }
    const double first = first_sounding_beat(strong, period, folded.peak_phase(), folded.peak());
    // Most music is made at a whole bpm. That is taken if it keeps time as well as can be measured.
    const double bpm = slots_a_minute / period;
    const double whole = round_to_int(bpm);
    const bool is_whole =
        std::abs(bpm - whole) / bpm * static_cast<double>(onsets.size()) < 1.5 && std::abs(bpm - whole) < 0.1;
    return Tempo{is_whole ? whole : round_to_int(bpm * 1000) / 1000.0,
                 first < beat_reach ? 0 : round_to_int(1000 * (first + onset_lead) / loudness_rate) / 1000.0};
}

} // namespace seedreel
