// A straight pipe mirrors only one ring of directions. So every room has bright and dark things all the way
// round at eye level, for upright pipes, and in bands over the ceiling and the floor, for level ones. Its
// bulbs make the glints on elbows and balls.

#include "panorama/rooms.hpp"

#include "panorama/room.hpp"

#include <map>
#include <mutex>

namespace seedreel {
namespace {

RoomPlan workshop() {
    const Float3 daylight{2.3F, 2.8F, 3.6F};
    const Float3 filament{1.9F, 1.36F, 0.8F};
    return {
        {
            // Brick, planks, and boards between dark beams.
            {room_low, room_high, {0.05F, 0.03F, 0.02F}},
            {{-4.1F, -2, -4.1F},
             room_high,
             {0.12F, 0.07F, 0.04F},
             {0.36F, 0.24F, 0.15F},
             {0.7F, 0.45F, 0.7F},
             0.93F,
             0.5F},
            {room_low, {4, -2, 4}, {0.2F, 0.11F, 0.055F}, {0.2F, 0.11F, 0.055F}, {0.6F, 0, 0}, 0.94F, 0.6F},
            {{-4, 2.5F, -4}, room_high, {0.02F, 0.014F, 0.01F}},
            {{-4, 2.5F, -4}, room_high, {0.4F, 0.29F, 0.18F}, {0.4F, 0.29F, 0.18F}, {0, 0, 1.3F}, 0.7F, 0.4F},
            // A skylight, the sun on the floor, and windows on the left and in front.
            {{-3.4F, 2.5F, 0.7F}, {3.4F, 2.5F, 1.7F}, daylight, daylight, {1.15F, 0, 0}, 0.9F, 0.35F},
            {{-2.6F, -2, 1.2F},
             {1.4F, -2, 2.6F},
             {1.5F, 0.95F, 0.5F},
             {1.5F, 0.95F, 0.5F},
             {1.05F, 0, 0.75F},
             0.88F},
            {{-4, -1.3F, -0.6F},
             {-4, 1.9F, 2.9F},
             {1.5F, 1.6F, 1.3F},
             daylight * 1.2F,
             {0, 1.1F, 1.2F},
             0.88F,
             0.25F},
            {{1.6F, -1.6F, 4}, {2.9F, 1.7F, 4}, {1.2F, 1, 0.7F}, {2.8F, 2.5F, 2.1F}, {0.68F, 1.7F, 0}, 0.92F},
            {{4, -1.5F, -2.8F},
             {4, 1.6F, -1},
             {1.5F, 0.75F, 0.3F},
             {2.6F, 1.7F, 0.85F},
             {0, 0, 0.95F},
             0.85F},
            // What the rim of a pipe mirrors: racks of copper and brass at the back, with dark between them.
            {{-4, -2, -4}, {4, 2.2F, -3}, grey(0.008F)},
            {{-4, -1.9F, -4.1F},
             {4, 2.2F, -3},
             {0.75F, 0.22F, 0.07F},
             {0.9F, 0.5F, 0.12F},
             {0.9F, 0.85F, 0},
             0.62F,
             0.85F},
            // A doorway, and shelves.
            {{-1.2F, -2, 4}, {0.6F, 1.4F, 4}, grey(0.008F)},
            {{4, -2, 0.2F}, {4, 1.3F, 3.4F}, grey(0.01F)},
            {{4, -1.7F, 0.4F},
             {4, 1.1F, 3.3F},
             {0.3F, 0.3F, 0.24F},
             {0.3F, 0.3F, 0.24F},
             {0, 0.75F, 0.42F},
             0.6F,
             0.95F},
        },
        {{{2.2F, 1.9F, 0.3F}, filament * 0.34F},
         {{-1.4F, 2, -1.9F}, filament * 0.26F},
         {{0.9F, 1.6F, 3.2F}, filament * 0.2F},
         {{3.3F, -0.2F, 2.6F}, filament * 0.14F},
         {{-3.1F, 1.5F, 2.2F}, daylight * 0.12F},
         {{-0.3F, 2.2F, 1.6F}, filament * 0.16F},
         {{-2.2F, -1.2F, 3.3F}, filament * 0.1F}}};
}

RoomPlan gallery() {
    const Float3 sky{2, 2.15F, 2.4F};
    return {{
                {room_low, room_high, {0.3F, 0.31F, 0.33F}, {0.62F, 0.63F, 0.65F}},
                {room_low, {4, -1.75F, 4}, grey(0.015F)},
                {room_low,
                 {4, -2, 4},
                 {0.17F, 0.17F, 0.18F},
                 {0.17F, 0.17F, 0.18F},
                 {1.35F, 0, 1.35F},
                 0.97F,
                 0.5F},
                // Skylights in a dark ceiling, and a tall window on each side.
                {{-4, 2.3F, -4}, room_high, grey(0.03F)},
                {{-3.3F, 2.5F, -3.2F}, {3.6F, 2.5F, 3.6F}, sky, sky, {2.45F, 0, 2.3F}, 0.66F, 0.3F},
                {{-4, -1.7F, 0.8F}, {-4, 2.1F, 3.5F}, sky * 1.3F, sky * 2, {0, 1.3F, 0.92F}, 0.92F},
                {{4, -1.7F, -2.4F}, {4, 2.1F, -1.2F}, sky, sky * 1.5F},
                // Doorways and pictures.
                {{-0.9F, -2, 4}, {0.7F, 1.5F, 4}, grey(0.01F)},
                {{4, -2, 0.6F}, {4, 1.5F, 2.4F}, grey(0.01F)},
                {{-4, -2, -2.9F}, {-4, 1.5F, -1.1F}, grey(0.01F)},
                {{1.6F, -0.9F, 4}, {3.2F, 1.2F, 4}, {0.04F, 0.2F, 0.6F}, {0.2F, 0.6F, 0.9F}},
                {{-3.2F, -0.9F, 4}, {-1.8F, 1.2F, 4}, {0.8F, 0.16F, 0.06F}, {1, 0.62F, 0.12F}},
                {{-2.8F, -0.8F, -4},
                 {3, 1.1F, -4},
                 {0.1F, 0.3F, 0.25F},
                 {0.3F, 0.2F, 0.4F},
                 {2.1F, 0, 0},
                 0.65F,
                 0.8F},
            },
            {{{1.9F, 2.2F, 2.9F}, {0.06F, 0.055F, 0.045F}}, {{3.1F, 2.2F, -0.2F}, {0.06F, 0.055F, 0.045F}}}};
}

RoomPlan sunset() {
    return {
        {
            {room_low, room_high, {0.012F, 0.014F, 0.03F}, {0.06F, 0.075F, 0.17F}},
            // The evening sky, through the back wall and the roof, and its light on the floor.
            {{-3.9F, -1.2F, -4},
             {4, 0.7F, -4},
             {5.5F, 1.7F, 0.3F},
             {2.4F, 0.65F, 0.42F},
             {1.32F, 0, 0},
             0.92F,
             0.2F},
            {{-3.9F, 0.85F, -4},
             {4, 2.4F, -4},
             {2, 0.55F, 0.5F},
             {0.6F, 0.35F, 0.9F},
             {1.32F, 0, 0},
             0.92F,
             0.2F},
            {{-3.6F, 2.5F, -3.7F},
             {3.8F, 2.5F, 0.2F},
             {0.26F, 0.3F, 0.85F},
             {0.26F, 0.3F, 0.85F},
             {1.85F, 0, 1.35F},
             0.88F,
             0.3F},
            {{-3, -2, -4},
             {3, -2, -1.2F},
             {0.9F, 0.3F, 0.07F},
             {0.9F, 0.3F, 0.07F},
             {1.32F, 0, 0},
             0.8F,
             0.4F},
            {{4, -1.4F, -3.8F}, {4, 2, -1}, {4, 1.3F, 0.3F}, {1.3F, 0.45F, 0.6F}, {0, 0, 1.45F}, 0.88F},
            {{-4, -1.4F, -3.8F},
             {-4, 2, -1.6F},
             {2.2F, 0.7F, 0.3F},
             {0.7F, 0.35F, 0.7F},
             {0, 0, 1.15F},
             0.88F},
            // The dusk in the east, through a narrow window and a skylight.
            {{-4, -1.2F, 2.2F}, {-4, 1.8F, 2.9F}, {0.5F, 1.1F, 2.2F}, {0.25F, 0.6F, 1.8F}},
            {{-3.5F, 2.5F, 2.2F},
             {3.5F, 2.5F, 2.8F},
             {0.25F, 0.45F, 1.3F},
             {0.25F, 0.45F, 1.3F},
             {1.8F, 0, 0},
             0.9F},
        },
        {{{2.9F, 1.7F, -2.6F}, {1.7F, 0.85F, 0.28F}, 0.12F}, {{-3.2F, 1.9F, -0.6F}, {0.4F, 0.25F, 0.12F}}}};
}

RoomPlan arcade() {
    const Float3 pink{7, 0.25F, 2.6F};
    const Float3 cyan{0.2F, 4.4F, 7};
    const Float3 amber{7, 3, 0.3F};
    return {
        {
            {room_low, room_high, {0.03F, 0.012F, 0.06F}, {0.008F, 0.008F, 0.03F}},
            {room_low, {4, -2, 4}, {0.1F, 0.04F, 0.2F}, {0.1F, 0.04F, 0.2F}, {1, 0, 1}, 0.95F, 0.9F},
            // Tubes up the walls, across the ceiling and along the floor, and rows of screens.
            {{-4, -1.8F, -3.3F}, {-4, 2.2F, 3.8F}, pink, pink, {0, 0, 2.1F}, 0.16F},
            {{4, -1.8F, -3.3F}, {4, 2.2F, 3.8F}, cyan, cyan, {0, 0, 2.1F}, 0.16F},
            {{-3.6F, 2.5F, -3}, {3.6F, 2.5F, 3.5F}, {2.6F, 1.8F, 7}, {2.6F, 1.8F, 7}, {0, 0, 2.2F}, 0.12F},
            {{-4, -2, 3.4F}, {4, -2, 3.8F}, amber, amber},
            {{-3.3F, -0.8F, 4},
             {3.6F, 0.9F, 4},
             {0.1F, 0.9F, 1.5F},
             {1.4F, 0.3F, 1.5F},
             {1.8F, 0, 0},
             0.55F,
             0.7F},
            {{-3.3F, -0.8F, -4}, {3.6F, 0.9F, -4}, amber * 0.4F, pink * 0.3F, {1.8F, 0, 0}, 0.55F, 0.7F},
        },
        {{{-1.6F, 2.1F, 2.4F}, {0.25F, 0.22F, 0.3F}}}};
}

using NamedRoom = std::pair<std::string_view, RoomPlan (*)()>;
constexpr std::array<NamedRoom, 4> room_plans{
    {{"workshop", workshop}, {"gallery", gallery}, {"sunset", sunset}, {"arcade", arcade}}};

} // namespace

Words room_names() {
    Words names;
    for (const auto& [name, plan] : room_plans) {
        names.emplace_back(name);
    }
    return names;
}

std::shared_ptr<const Panorama> room_named(const std::string& name) {
    static std::map<std::string, std::shared_ptr<const Panorama>> made;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (!made[name]) {
        made[name] = std::make_shared<const Panorama>(
            [plan = std::ranges::find(room_plans, name, &NamedRoom::first)->second()](Float3 ray) {
                return texel_of(plan.radiance(ray));
            });
    }
    return made[name];
}

} // namespace seedreel
