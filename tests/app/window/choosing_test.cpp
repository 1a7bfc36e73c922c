#include <gmock/gmock.h>

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>

#include "tests/app/window/driver/driver.h"
#include "tests/support/scripted_machine.h"

namespace breakeven::window {
namespace {

TEST(Choosing, AnOperationIsSearchedForAndBringsItsOwnFields) {
    const test::ScriptedMachine machine;
    Driver driver(machine.folders().runners);
    driver.wait_until_idle();
    auto& box = driver.find<QComboBox>("operation");
    const auto search = [&](const QString& text) {
        box.lineEdit()->setText(text);
        Driver::press(box, Qt::Key_Return);
        return box.currentData().toString().toStdString();
    };
    driver.click("c64");
    driver.click("CC");
    driver.screenshot("choosing-complex");

    EXPECT_EQ(search(" FFT"), "fft");
    driver.choose("shape", "Two dimensions");
    EXPECT_EQ(driver.find<QLineEdit>("size").text(), "16 to 2048");
    EXPECT_EQ(search("no such thing"), "fft");
    EXPECT_EQ(search("Products"), "fft");
    EXPECT_THAT(box.currentText().toStdString(), testing::HasSubstr("Fourier"));

    EXPECT_EQ(search("sparse"), "spmv");
    driver.type("matrix", "random:8");
    driver.type("size", "1k, 1M");
    driver.run();
    box.showPopup();
    Driver::screenshot("choosing-list", *box.view()->window());
    box.hidePopup();
    driver.screenshot("choosing-sparse");
    EXPECT_EQ(driver.recording().plan.studies.front().matrix.entries, 8);
}

} // namespace
} // namespace breakeven::window
