#include <gmock/gmock.h>

#include "app/window/widgets/builders.h"
#include "engine/input/starters.h"
#include "engine/platform/write_file.h"
#include "engine/recording/recording_file.h"
#include "tests/app/window/driver/driver.h"

namespace breakeven::window {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view lesson_with_code = R"(Lesson: Two versions
Run: both
  Operation: dot
  Code: one.cpp, two.cpp
  Size: 1000, 4000
  Device: cpu
  Threads: 1
Slide: The second
  Code: two.cpp
  From: void cpu
Step: Its time
  Question: How long?
  Bar: The second = time(both cpu two.cpp)
  Say: It takes {time(both cpu two.cpp)}.
)";

TEST(CodeSlides, TryItOpensTheKernelInTheEditor) {
    const Driver driver("no-runners");
    driver.window().resize(1024, 768);
    driver.window().files().open({"numpy"});
    while (!driver.slide_view().slide().text_slide.to_try) {
        driver.click("lesson-next");
    }
    driver.screenshot("try-slide");
    driver.click("lesson-try");
    driver.screenshot("try-kernel");
    EXPECT_THAT(driver.text("code-name"), StartsWith("naive_kernel.cu"));
    EXPECT_THAT(driver.text("code-source"), StartsWith("Recorded on"));
}

TEST(CodeSlides, TryItShowsThatKernelsPartOfItsLessonsRecording) {
    const Driver driver;
    driver.wait_until_idle();
    driver.window().resize(1440, 900);
    driver.window().files().open({"kernel"});
    driver.click("lesson-next");
    driver.click("lesson-try");
    driver.screenshot("try-first-kernel");
    EXPECT_THAT(driver.text("code-findings"),
                testing::AllOf(HasSubstr("first_kernel.cu"), testing::Not(HasSubstr("tiled.cu"))));
}

TEST(CodeSlides, ALessonsCodeRunsOnlyWhenAskedAndThenHasARecordedResult) {
    Driver driver;
    const std::string starter = input::starter_for("dot", Language::cpp);
    platform::write_file(driver.path("one.cpp"), starter);
    platform::write_file(driver.path("two.cpp"), starter + "// Another\n");
    platform::write_file(driver.path("mine.lesson"), lesson_with_code);
    driver.window().files().open({qt(driver.path("mine.lesson"))});
    driver.wait_until_idle();
    EXPECT_EQ(driver.window().controller().last_run(), nullptr);
    driver.click("lesson-measure");
    driver.wait_until_idle();
    recording::save_recording(driver.path("mine.breakeven"), driver.recording());

    driver.restart();
    driver.window().resize(1024, 768);
    driver.window().files().open({qt(driver.path("mine.lesson"))});
    driver.wait_until_idle();
    for (const char* button : {"lesson-next", "lesson-next", "lesson-next", "lesson-next"}) {
        driver.click(button);
    }
    EXPECT_THAT(driver.slide_view().slide().answer.explanation, StartsWith("It takes "));
    for (const char* button : {"lesson-back", "lesson-back", "lesson-back", "lesson-try"}) {
        driver.click(button);
    }
    driver.screenshot("try-recorded");
    EXPECT_THAT(driver.text("code-source"), StartsWith("Recorded on"));
    EXPECT_THAT(driver.text("code-findings"), testing::AllOf(HasSubstr("two.cpp"), testing::Not(HasSubstr("one.cpp"))));
    EXPECT_EQ(driver.window().controller().last_run(), nullptr);
}

} // namespace
} // namespace breakeven::window
