#include "engine/platform/write_file.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "tests/support/temporary_folder.h"

namespace breakeven::platform {
namespace {

namespace fs = std::filesystem;

class WriteFile : public testing::Test {
protected:
    [[nodiscard]] auto file_count() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

    const test::TemporaryFolder folder;
    const fs::path file = folder / "old.csv";
};

TEST_F(WriteFile, AFailureHalfwayLeavesTheOldFileWhole) {
    write_file(file, "old");
    rlimit unlimited{};
    getrlimit(RLIMIT_FSIZE, &unlimited);
    const rlimit small{100, unlimited.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_THROW(write_file(file, std::string(1000, 'x')), std::runtime_error);
    setrlimit(RLIMIT_FSIZE, &unlimited);
    EXPECT_EQ(test::contents_of(file), "old");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(WriteFile, KeepsLinksAndPermissions) {
    write_file(file, "old");
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(file, folder / "link");
    write_file(folder / "link", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(test::contents_of(file), "new");
    EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(WriteFile, ATrialChangesNothing) {
    require_writable(file);
    for (const fs::path& path : {folder / "absent" / "new.csv", folder.path(), folder / "absent" / "", fs::path()}) {
        EXPECT_THROW(require_writable(path), std::runtime_error) << path;
        EXPECT_THROW(write_file(path, "new"), std::runtime_error) << path;
    }
    EXPECT_EQ(file_count(), 0);
}

} // namespace
} // namespace breakeven::platform
