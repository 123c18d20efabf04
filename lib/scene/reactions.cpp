#include "scene/reactions.hpp"

#include "core/params/fields.hpp"
#include "core/params/units.hpp"
#include "scene/settings.hpp"

#include <fmt/format.h>

#include <numbers>

namespace seedreel {
namespace {

Field amount_field(Value& amount) {
    return {
        "a number, [x, y] or a colour, as the key is",
        Value::Table{{"type", Value::List{"number", "array", "string"}}},
        [&amount](const Value& value) { amount = value; },
        [&amount] { return amount.as<Value::Table>() == nullptr ? std::optional(amount) : std::nullopt; }};
}

Field band_field(std::optional<BandChoice>& band) {
    static const Words names{"bass", "mid", "treble", "level", "beat"};
    return {one_of(names) + ", or [lowest, highest] in hertz",
            Value::Table{
                {"anyOf", Value::List{Value::Table{{"enum", list_of(names)}},
                                      Value::Table{{"type", "array"}, {"minItems", 2}, {"maxItems", 2}}}}},
            [&band](const Value& value) {
                const Value::List items = read_items(value);
                if (items.size() != 2) {
                    const std::size_t index = read_choice(value, names);
                    band = names[index] == "beat" ? std::nullopt
                                                  : std::optional<BandChoice>(static_cast<SoundBand>(index));
                    return;
                }
                const std::pair hertz{read_real(items[0], 10, 24'000), read_real(items[1], 10, 24'000)};
                if (hertz.first >= hertz.second) {
                    throw InputError("the band's lowest pitch must come first, and be below its highest");
                }
                band = hertz;
            },
            [&band] {
                if (!band) {
                    return Value("beat");
                }
                const auto* hertz = std::get_if<1>(&*band);
                return hertz != nullptr ? Value(Value::List{hertz->first, hertz->second})
                                        : Value(names[static_cast<std::size_t>(std::get<SoundBand>(*band))]);
            }};
}

/// Returns a pulse that peaks on each beat, as a function of scene time. It rises over the reaction's attack,
/// and dies away over its release.
Envelope pulse_for(const Reaction& reaction, const Settings& settings) {
    if (!settings.bpm) {
        throw InputError(
            R"(to = "beat" needs a tempo; give the scene one, such as bpm = 120. `seedreel info` finds a song's tempo)");
    }
    const double beat = settings.beat()->real();
    // One beat is enough to repeat, unless the beats begin again whenever the sound does.
    const double span = settings.sound_period().value_or(*settings.beat()).real();
    const auto falling = [&reaction](double since) {
        return reaction.release > 0
                   ? power_of_two(-std::min(std::numbers::log2e * since / reaction.release.real(), 30.0))
                   : (since > 0 ? 0 : 1);
    };
    std::vector<float> samples(static_cast<std::size_t>(
        ceil_to_int(span * (settings.sound_period() ? loudness_rate : 4 * loudness_rate))));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double since = wrap(span * static_cast<double>(i) / static_cast<double>(samples.size()), beat);
        const double rising =
            reaction.attack > 0 ? smoothstep(1 - (beat - since) / reaction.attack.real()) : 0;
        // The pulse comes to rest before the next beat, however long its release is.
        samples[i] =
            static_cast<float>(std::max((falling(since) - falling(beat)) / (1 - falling(beat)), rising));
    }
    // This tiny lead keeps rounding from putting the first beat just after its frame.
    const double start = (settings.first_beat - settings.audio_start() + settings.start).real() - 1e-11;
    const bool has_no_beginning =
        settings.loop && !(settings.is_repeated() && settings.pulses_across_repeats());
    return Envelope(std::move(samples), span,
                    has_no_beginning ? Envelope::Repeats::before_and_after : Envelope::Repeats::after)
        .starting_at(start);
}

/// Returns the loudness that a reaction follows, as a function of scene time.
Envelope envelope_for(const Reaction& reaction, const Settings& settings, Envelopes& envelopes) {
    if (reaction.is_to_beat()) {
        return pulse_for(reaction, settings);
    }
    const Fraction lead = settings.audio_start() - settings.start;
    if (const std::optional<AudioLoop>& loop = settings.audio_loop) {
        return envelopes
            .of({*reaction.to, reaction.attack, reaction.release, loop->length, loop->start,
                 settings.sound_edit.loop})
            .starting_at((loop->start - lead).real());
    }
    return envelopes.of({*reaction.to, reaction.attack, reaction.release, settings.sound_period()})
        .starting_at((0 - lead).real());
}

/// Reads a reaction's amount for a key whose value has `parts` numbers. Throws InputError unless the amount
/// has as many.
Value read_amount(const Value& amount, std::size_t parts) {
    Value::List items = read_items(amount);
    if (items.size() != parts) {
        throw InputError(fmt::format("the amount must be {}, as the key is",
                                     parts == 1 ? "one number" : "a list of " + counted(parts, "number")));
    }
    for (Value& item : items) {
        item = read_real(item, -1e6, 1e6);
    }
    return parts == 1 ? items.front() : Value(items);
}

/// Throws an InputError if the reactions' `amounts` could take the track outside its key's range. It tests
/// the least and the greatest value by reading them into `scratch`.
void require_in_range(const Track& track, std::span<const Value> amounts, const Key& scratch) {
    for (const Track::Keyframe& keyframe : track.keyframes()) {
        for (const double sign : {-1.0, 1.0}) {
            std::vector<double> peak = numbers_of(keyframe.value);
            for (const Value& amount : amounts) {
                std::ranges::transform(peak, numbers_of(amount), peak.begin(),
                                       [sign](double sum, double more) {
                                           return more * sign > 0 ? mix_decimals(sum, sum + more, 1) : sum;
                                       });
            }
            if (peak.size() == 1) {
                peak[0] = mix_decimals(0, sign < 0 ? track.least() : track.greatest(), 1);
            }
            const Value value = peak.size() == 1 ? Value(peak[0]) : list_of(peak);
            if (Diagnostics errors; !attempt(errors, {}, [&] { scratch.field.read(value); })) {
                throw InputError(fmt::format("at its loudest, the sound would take {} to {}, and it must be "
                                             "{}; change the amount, or the key's own value",
                                             scratch.name, to_toml(value), scratch.field.range));
            }
        }
    }
}

} // namespace

Keys Reaction::keys() {
    return {
        {"key", field::text(key), "The dotted name of a key that can be keyframed"},
        {"to", band_field(to),
         "The frequency band that the key follows; level is the whole sound, and beat pulses on the bpm"},
        {"amount", amount_field(amount),
         "What is added to the key when the band is loudest; for a colour key, the colour at that peak"},
        {"attack", field::short_time(attack), "How slowly the key follows a rise in the sound"},
        {"release", field::short_time(release), "How slowly the key follows a fall in the sound"},
    };
}

Field reactions_field(std::vector<Reaction>& reactions) {
    constexpr std::size_t most_reactions = 64;
    Field field =
        field::table_list("react", reactions, most_reactions, [](const Value& table, Reaction& reaction) {
            reaction.where = table.where();
            if (table.find("key") == nullptr || table.find("amount") == nullptr) {
                throw InputError(R"(a reaction needs a "key" and an "amount")");
            }
        });
    field.range = "a list of tables with key, to, amount, attack and release";
    field.schema["items"]["required"] = Value::List{"key", "amount"};
    return field::with_example(
        field, Value::List(1, Value::Table{{"key", "background"}, {"to", "bass"}, {"amount", "#301018"}}));
}

void add_reactions(Settings& settings, const TrackContext& context, Envelopes& envelopes,
                   Diagnostics& warnings) {
    if (settings.reacts()) {
        settings.animation.sync = {settings.audio_start() - settings.start,
                                   settings.audio_loop ? std::optional(settings.audio_loop->length)
                                                       : std::nullopt};
    }
    std::map<std::string, Value::List> amounts;
    const auto add = [&](Reaction& reaction) {
        const std::size_t index = find_movable(reaction.key, context.keys);
        const Key& key = context.keys[index];
        if (key.field.type == ValueType::literal) {
            throw InputError(
                fmt::format("{} cannot react, since only numbers and colours can be interpolated", key.name));
        }
        const auto earlier = settings.animation.find(key.name);
        Track track = earlier ? *earlier : Track({{0, base_value(key), {}}});
        const auto has_numbers = [](const Track::Keyframe& each) { return !numbers_of(each.value).empty(); };
        const bool is_numeric = std::ranges::all_of(track.keyframes(), has_numbers);
        if (is_numeric) {
            reaction.amount =
                read_amount(reaction.amount, numbers_of(track.keyframes().front().value).size());
        } else if (reaction.amount = normalised(reaction.amount, context.scratch[index]);
                   !numbers_of(reaction.amount).empty()) {
            throw InputError(fmt::format(R"(nothing can be added to "auto"; give {} a value)", key.name));
        } else if (earlier) {
            throw InputError(fmt::format(
                "{} is a colour, which can follow keyframes or one reaction, but not more", key.name));
        }
        if (!key.is_used()) {
            warnings.push_back({reaction.where, ignored_key_text(key.name, *key.used_if)});
            return;
        }
        track.react(envelope_for(reaction, settings, envelopes), reaction.amount);
        if (is_numeric) {
            amounts[key.name].push_back(reaction.amount);
            require_in_range(track, amounts[key.name], context.scratch[index]);
        }
        settings.animation.add(key.name, std::move(track));
    };
    Diagnostics errors;
    for (Reaction& reaction : settings.reactions) {
        attempt(errors, reaction.where, [&] { add(reaction); });
    }
    throw_if_any(errors);
}

} // namespace seedreel
