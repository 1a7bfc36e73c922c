// The rules of docs/architecture.md on which folder may include which.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace breakeven {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// Each includes only those before it.
const Names engine_order{"engine/model/",    "engine/operations/", "engine/recording/", "engine/measure/",
                         "engine/analysis/", "engine/sweep/",      "engine/report/",    "engine/lessons/"};

/// What each other folder may include besides itself and the engine.
const std::map<std::string, Names> others{
    {"kernels/", {}},
    {"kernels/cpu/", {"kernels/"}},
    {"kernels/cuda/", {"kernels/"}},
    {"app/cli/", {}},
    {"app/charts/", {}},
    {"app/lessons/", {"app/charts/"}},
    {"app/window/", {"app/charts/", "app/lessons/"}},
};

/// The start of a library's headers, and the only folders that may include them.
const std::map<std::string, Names> libraries{
    {"Q", {"app/charts/", "app/lessons/", "app/window/"}},
    {"qcustomplot", {"app/charts/", "app/lessons/", "app/window/"}},
    {"CLI/", {"app/cli/"}},
    {"Eigen/", {"kernels/cpu/"}},
    {"cblas", {"kernels/cpu/"}},
    {"lapack", {"kernels/cpu/"}},
    {"cuda", {"kernels/cuda/"}},
    {"cub", {"kernels/cuda/"}},
    {"cusolver", {"kernels/cuda/"}},
    {"omp.h", {"engine/measure/", "kernels/cpu/", "kernels/cuda/"}},
};

std::string folder_of(const std::string& file) {
    return file.substr(0, file.rfind('/') + 1);
}

bool has(const Names& names, const std::string& name) {
    return std::ranges::count(names, name) > 0;
}

/// `header` is as written, with its quotes or brackets.
bool may_include(const std::string& folder, const std::string& header) {
    const std::string name = header.substr(1, header.size() - 2);
    if (header.starts_with('<')) {
        return std::ranges::all_of(libraries, [&](const auto& library) {
            return !name.starts_with(library.first) || has(library.second, folder);
        });
    }
    const std::string included = folder_of(name);
    if (has(engine_order, folder)) {
        return std::ranges::find(engine_order, included) <= std::ranges::find(engine_order, folder);
    }
    // It links OpenMP, which would bind a program to one core.
    const bool runners_only = included == "engine/measure/" && folder.starts_with("app/");
    return others.contains(folder) && !runners_only &&
           (included == folder || has(engine_order, included) || has(others.at(folder), included));
}

TEST(Includes, TheRulesRefuseWhatTheyShould) {
    EXPECT_TRUE(may_include("engine/lessons/", R"("engine/report/labels.h")"));
    EXPECT_FALSE(may_include("engine/report/", R"("engine/lessons/lesson.h")"));
    EXPECT_FALSE(may_include("engine/sweep/", R"("app/cli/output.h")"));
    EXPECT_FALSE(may_include("engine/sweep/", "<QString>"));
    EXPECT_FALSE(may_include("app/window/", R"("kernels/pick.h")"));
    EXPECT_FALSE(may_include("app/cli/", R"("../window/bench.h")"));
    EXPECT_FALSE(may_include("kernels/cpu/", R"("kernels/cuda/check.h")"));
    EXPECT_FALSE(may_include("app/unlisted/", R"("engine/model/plan.h")"));
}

TEST(Includes, EveryFolderKeepsTheRules) {
    int checked = 0;
    for (const char* top : {"engine", "kernels", "app"}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(top)) {
            std::ifstream file(entry.path());
            for (std::string line; std::getline(file, line);) {
                if (std::string directive, header;
                    std::istringstream(line) >> directive >> header && directive == "#include") {
                    EXPECT_TRUE(may_include(folder_of(entry.path()), header)) << entry.path() << " includes " << header;
                    ++checked;
                }
            }
        }
    }
    EXPECT_GT(checked, 100);
}

} // namespace
} // namespace breakeven
