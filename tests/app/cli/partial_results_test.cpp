// No file is lost, and a part of a run never passes for the whole.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/model/text.h"
#include "tests/app/cli/cli.h"

namespace breakeven::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class CliFiles : public Cli {
protected:
    nlohmann::json explained(const std::string& file = "run.breakeven") {
        EXPECT_EQ(cli("explain --json " + file), 0) << err;
        return nlohmann::json::parse(out);
    }

    void expect_incomplete(const std::string& note, const std::string& file = "run.breakeven") {
        const nlohmann::json answer = explained(file);
        EXPECT_EQ(answer["complete"], false) << note;
        EXPECT_THAT(answer["notes"].get<std::vector<std::string>>(), Contains(HasSubstr(note)));
        cli("explain " + file);
        EXPECT_THAT(out, HasSubstr(note));
    }

    /// --via a script that passes the server's lines through that filter.
    std::string via_filter(const std::string& filter) {
        platform::write_file(folder / "far", "\"$@\" | " + filter);
        return " --via 'sh far'";
    }

    const std::string two_sizes = "run dot --size 8,16 --device gpu -o run.breakeven";
};

TEST_F(CliFiles, ARunWithNoTimeLeavesTheOldFiles) {
    ASSERT_EQ(cli(two_sizes + " --csv run.csv"), 0);
    const std::string old = contents_of(folder / "run.breakeven") + contents_of(folder / "run.csv");
    EXPECT_EQ(cli("run gemm --size 1M -o run.breakeven --csv run.csv"), 0);
    EXPECT_THAT(err, AllOf(HasSubstr("run.breakeven is left as it was"), HasSubstr("run.csv is left as it was")));
    machine.rewrite({.faults = {{FaultKind::crash, Device::gpu}}});
    EXPECT_EQ(cli(two_sizes + " --csv run.csv"), 1);
    EXPECT_EQ(contents_of(folder / "run.breakeven") + contents_of(folder / "run.csv"), old);

    EXPECT_EQ(cli("run gemm --size 1M -o new.breakeven"), 0);
    EXPECT_THAT(contents_of(folder / "new.breakeven"), HasSubstr("skipped"));
}

TEST_F(CliFiles, AnExportNeverWritesOverARecordingUnderAnyName) {
    ASSERT_EQ(cli(two_sizes), 0);
    ASSERT_EQ(shell("cp run.breakeven other; ln -s other soft.csv; ln other hard.csv; mkdir in\n"
                    R"((printf '\xef\xbb\xbf'; sed 's/$/\r/' other) > windows.csv)"),
              0);
    const std::string old = contents_of(folder / "other") + contents_of(folder / "windows.csv");
    for (const char* name : {"other", "./in/../other", "soft.csv", "hard.csv", "windows.csv"}) {
        for (const char* command : {"export run.breakeven --csv", "export run.breakeven --markdown", "run dot --csv"}) {
            EXPECT_EQ(cli(fmt::format("{} {}", command, name)), 2) << command;
            EXPECT_THAT(err, HasSubstr(fmt::format("{} is a recording", name)));
        }
    }
    EXPECT_EQ(contents_of(folder / "other") + contents_of(folder / "windows.csv"), old);

    shell(until_it_hangs(machine) + "breakeven-cli export other --csv run.breakeven; echo $? > status; kill $!; wait");
    EXPECT_EQ(contents_of(folder / "status"), "2\n");
    EXPECT_EQ(saved().results.size(), 3U);
}

TEST_F(CliFiles, AHangUpEndsLikeCtrlCUnlessItIsIgnored) {
    EXPECT_EQ(shell(until_it_hangs(machine) + "kill -HUP $!; wait $!"), 130);
    EXPECT_EQ(lines_in(contents_of(folder / "run.csv")), 4U);
    expect_incomplete("was stopped before it finished");
    EXPECT_EQ(shell("trap '' HUP\n" + until_it_hangs(machine) + "kill -HUP $!; sleep 0.2; kill -KILL $!; wait $!"),
              137);
}

TEST_F(CliFiles, AWholeRunIsComplete) {
    ASSERT_EQ(cli(two_sizes), 0);
    EXPECT_THAT(out, Not(HasSubstr("incomplete")));
    EXPECT_EQ(explained()["complete"], true);
    EXPECT_TRUE(explained()["notes"].empty());
    for (const auto& file : std::filesystem::directory_iterator("resources/recordings")) {
        EXPECT_TRUE(recording::read_recording(file).recording.completion == recording::Completion{}) << file;
    }
}

TEST_F(CliFiles, AKilledOrCutRunSaysSo) {
    shell(until_it_hangs(machine) + "kill -KILL $!; wait $!");
    expect_incomplete("did not finish");
    // The first is in format 2, and the second in format 1, which has no last line to say so.
    for (const char* file : {"resources/recordings/gemm.breakeven", "tests/app/cli/solve-format-1.breakeven"}) {
        shell(fmt::format("head -n 41 {} > cut", report::for_shell(std::filesystem::absolute(file).string())));
        expect_incomplete("did not finish", "cut");
        EXPECT_FALSE(explained("cut")["verdicts"].empty());
        cli("export cut --markdown -");
        EXPECT_THAT(out, HasSubstr("did not finish"));
    }
}

TEST_F(CliFiles, ACrashedCaseIsInTheNotes) {
    machine.rewrite({.faults = {{FaultKind::crash, Device::gpu, 16, "*", "pinned"}}});
    EXPECT_EQ(cli(two_sizes), 1);
    expect_incomplete("1 case crashed");
}

TEST_F(CliFiles, ResultsLostOnTheWayAreCounted) {
    for (const std::string damage : {R"(s/"status".*//)", "s/^/noise/", "d"}) {
        EXPECT_EQ(cli(two_sizes + via_filter(fmt::format(R"(sed -u '/^{{"case".*"size":16.*"pinned"/{}')", damage))),
                  1);
        EXPECT_THAT(err, HasSubstr("1 result was lost")) << damage;
        EXPECT_EQ(saved().results.size(), 5U);
        expect_incomplete("1 result was lost");
    }
}

TEST_F(CliFiles, ALabelBeforeEachLineChangesNothing) {
    ASSERT_EQ(cli(two_sizes + " --csv -"), 0);
    const std::string csv = out;
    // As srun, mpirun and docker compose write them. The first also cuts long lines.
    for (const std::string filter : {"stdbuf -oL fold -bw 1023 | sed -u 's/^/0: /'", "sed -u 's/^/[1,0]<stdout>:/'",
                                     R"(sed -u 's/^/gpu-1  | /; s/$/\r/')"}) {
        EXPECT_EQ(cli(two_sizes + " --csv -" + via_filter(filter)), 0) << err;
        EXPECT_EQ(out, csv) << filter;
    }
}

} // namespace
} // namespace breakeven::test
