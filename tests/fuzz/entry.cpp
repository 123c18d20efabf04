#include "core/base/error.hpp"
#include "core/system/file.hpp"
#include "fuzz/readers.hpp"

/// libFuzzer's entry. The variable READER names the reader.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const name = std::getenv("READER");
    static const seedreel::Reader reader = seedreel::fuzzed_readers().at(name != nullptr ? name : "scene");
    seedreel::Diagnostics refusals;
    seedreel::attempt(refusals, {}, [&] { reader(seedreel::as_text(std::span(data, size))); });
    return 0;
}
