#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"
#include "tests/support/temporary_folder.h"

namespace breakeven::fuzz {
namespace {

TEST(FuzzInputs, EverySeedAndPastFindingPasses) {
    for (const Target& target : targets) {
        const auto folder = std::filesystem::path("tests/fuzz/inputs") / target.name;
        EXPECT_FALSE(std::filesystem::is_empty(folder));
        for (const auto& input : std::filesystem::directory_iterator(folder)) {
            EXPECT_NO_THROW(target.attempt(test::contents_of(input.path()))) << input.path();
        }
    }
}

} // namespace
} // namespace breakeven::fuzz
