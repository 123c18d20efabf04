#include "core/base/hash.hpp"
#include "core/base/random.hpp"
#include "core/image/yuv.hpp"
#include "core/system/machine.hpp"
#include "io/image/stb_writers.hpp"
#include "run/batch/name_template.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <set>

namespace seedreel {
namespace {

std::vector<std::uint8_t> converted(const Image& image, Rect area, CodePath path) {
    const Size size = image.size();
    std::vector<std::uint8_t> bytes(yuv420_bytes(size));
    to_yuv420(image, area, packed_planes(bytes.data(), size), path);
    return bytes;
}

TEST(Yuv, GivesThePublishedBt709Levels) {
    const auto levels = [](std::uint32_t hex) {
        const auto bytes = converted(Image({2, 2}, rgb(hex)), {0, 0, 2, 2}, CodePath::plain);
        return std::array<int, 3>{bytes[0], bytes[4], bytes[5]};
    };
    EXPECT_EQ(levels(0xff0000), (std::array{63, 102, 240}));
    EXPECT_EQ(levels(0x00ff00), (std::array{173, 42, 26}));
    EXPECT_EQ(levels(0x0000ff), (std::array{32, 240, 118}));
    EXPECT_EQ(levels(0xffffff), (std::array{235, 128, 128}));
    EXPECT_EQ(levels(0x000000), (std::array{16, 128, 128}));
}

TEST(Yuv, VectorCodeEqualsThePlainPath) {
    Random random(3);
    Image image(Size{118, 40});
    for (Color& pixel : image.pixels()) {
        const auto bits = static_cast<std::uint32_t>(random.bits());
        pixel = rgb(random.chance(0.5) ? bits : (bits & 0x010101U) * 255);
    }
    for (const Rect area : {Rect::of(image.size()), Rect{16, 2, 54, 38}}) {
        EXPECT_EQ(converted(image, area, CodePath::fastest), converted(image, area, CodePath::plain));
    }
}

TEST(BandedDeflate, GivesTheSameBytesWhereverItsMemoryLies) {
    // Short copies from nearby, so that a stray entry in the table of matches may find one.
    Random random(4);
    std::vector<std::uint8_t> data(16);
    while (data.size() < 20'000) {
        data.push_back(static_cast<std::uint8_t>(random.bits()));
        const auto distance = 1 + static_cast<std::size_t>(random.below(16));
        for (int count = 4 + random.below(12); count > 0; --count) {
            data.push_back(data[data.size() - distance]);
        }
    }
    std::vector<std::vector<std::uint8_t>> ballast;
    std::set<std::uint64_t> results;
    BandedDeflate deflate;
    for (int run = 0; run < 400; ++run) {
        deflate.reset(data.size(), 1, 4);
        results.insert(hash_items(deflate.compress(data)));
        // This takes the place where the last run kept its state.
        ballast.emplace_back(70'000);
    }
    EXPECT_EQ(results.size(), 1);
}

TEST(NameTemplate, ExpandsItsFieldsAndNothingElse) {
    const auto name = [](const char* text) {
        return NameTemplate(text, "{seed}", true).path(7, 42).string();
    };
    EXPECT_EQ(name("{scene}/{seed:03}/f_{frame:04}.png"), "{seed}/007/f_0042.png");
    EXPECT_EQ(name("100%d/f%04d.png"), "100%d/f0042.png");
    EXPECT_EQ(name("%04d_{frame}.png"), "%04d_42.png");
    EXPECT_EQ(name("my%20data {other} 12:30%.png"), "my%20data {other} 12:30%.png");
}

TEST(Cgroup, TheTightestLimitAboveAProcessBindsIt) {
    const Path mount = Path(testing::TempDir()) / "seedreel-cgroup";
    const auto put = [&](const Path& file, const char* text) {
        std::filesystem::create_directories((mount / file).parent_path());
        std::ofstream(mount / file) << text;
    };
    put("jobs/cpu.max", "250000 100000\n");
    put("jobs/one/cpu.max", "max 100000\n");
    put("jobs/one/memory.max", "4096\n");
    put("jobs/two/memory.high", "1024\n");
    put("cpu,cpuacct/old/cpu.cfs_quota_us", "50000\n");
    put("cpu,cpuacct/old/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(CgroupLimits::read("0::/jobs/one\n", mount).cores, 2.5);
    EXPECT_EQ(CgroupLimits::read("0::/jobs/one\n", mount).memory, 4096);
    EXPECT_EQ(CgroupLimits::read("0::/jobs/two\n", mount).memory, 1024);
    EXPECT_EQ(CgroupLimits::read("4:cpu,cpuacct:/old\n", mount).cores, 0.5);
    EXPECT_TRUE(std::isinf(CgroupLimits::read("0::/\n", mount).cores));
    std::filesystem::remove_all(mount);
}

} // namespace
} // namespace seedreel
