#include "core/base/error.hpp"
#include "core/system/file.hpp"
#include "fuzz/readers.hpp"

#include <gtest/gtest.h>

namespace seedreel {
namespace {

TEST(Corpus, EachReaderTakesOrRefusesEveryKeptInput) {
    for (const auto& entry : fuzzed_readers()) {
        int taken = 0;
        for (const auto& file :
             std::filesystem::directory_iterator(SEEDREEL_TESTS "/fuzz/corpus/" + entry.first)) {
            SCOPED_TRACE(file.path());
            Diagnostics refusals;
            taken +=
                attempt(refusals, {}, [&] { entry.second(InputFile(file.path()).read(SIZE_MAX)); }) ? 1 : 0;
        }
        EXPECT_GT(taken, 0) << entry.first << " needs a valid input to start fuzzing from";
    }
}

} // namespace
} // namespace seedreel
