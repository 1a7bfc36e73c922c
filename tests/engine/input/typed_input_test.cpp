#include <gmock/gmock.h>

#include <random>

#include "engine/input/typed_names.h"
#include "engine/input/typed_plan.h"
#include "engine/input/typed_values.h"
#include "tests/support/builtin.h"

namespace breakeven::input {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using List = std::vector<Index>;

/// Pairs of what is typed and a part of the message.
template <class Parse>
void expect_refusals(Parse parse, std::initializer_list<std::pair<std::string, std::string>> refusals) {
    for (const auto& [text, cause] : refusals) {
        try {
            parse(text);
            ADD_FAILURE() << "accepted " << text;
        } catch (const std::invalid_argument& error) {
            EXPECT_THAT(error.what(), HasSubstr(cause)) << text;
        }
    }
}

TEST(TypedCount, TakesEverySpelling) {
    for (const char* text : {"4096", " 4096 ", "4Ki", "4 KI", "2^12", "2 ^ 12", "2**12", "4.096k", "4.096e3", "4_096",
                             "+4096", "4096.0", "04096", "\u00a04096"}) {
        EXPECT_EQ(parse_count(text), 4096) << text;
    }
    EXPECT_EQ(parse_count("4k"), 4000);
    EXPECT_EQ(parse_count("4.1K"), 4100);
    EXPECT_EQ(parse_count("1E6"), 1'000'000);
    EXPECT_EQ(parse_count("32Mi"), 33'554'432);
    EXPECT_EQ(parse_count("2^40"), Index{1} << 40);
}

TEST(TypedSizes, TakesRangesAndLists) {
    for (const char* text : {"16..4096", "16 to 4096", "16 TO 4Ki", "16 .. 2^12", "16...4096", "16-4096", "16–4096",
                             "16…4096", "16:4096"}) {
        EXPECT_EQ(parse_sizes(text), Sizes(SizeRange{16, 4096})) << text;
    }
    EXPECT_EQ(parse_sizes("500, 320,500,"), Sizes(List{320, 500}));
    EXPECT_EQ(parse_sizes("1,500"), Sizes(List{1, 500}));
    EXPECT_EQ(parse_sizes("100..200"), Sizes(SizeRange{100, 200}));
}

TEST(TypedSizes, NamesTheCauseOfARefusal) {
    expect_refusals(parse_sizes, {{"", "Give a range"},
                                  {" , ", "Give a range"},
                                  {"4096..16", "reversed. Write 16..4096"},
                                  {"0", "at least 1"},
                                  {"0..16", "at least 1"},
                                  {"-5", "negative"},
                                  {"-2^2", "negative"},
                                  {"16..", "two ends"},
                                  {"16..32..64", "two ends"},
                                  {"16..64,128", "either one range or a list"},
                                  {"1,000,000", "Leave out its commas"},
                                  {"16..1,024", "Leave out its commas"},
                                  {"1.000", "thousands or decimals"},
                                  {"1.000.000", "thousands or decimals"},
                                  {"320 500", "one number or several"},
                                  {"2.5", "whole number"},
                                  {"1e-3", "whole number"},
                                  {"4 MB", "counts elements"},
                                  {"320x320", "is a shape"},
                                  {"2^41", "limit"},
                                  {"2^9999", "limit"},
                                  {"1e999", "limit"},
                                  {"99999999999999999999", "limit"},
                                  {"nan", "not a number"},
                                  {"inf", "not a number"},
                                  {std::string(2000, ','), "limit of 1000"}});
}

TEST(TypedShape, TakesEverySpelling) {
    for (const char* text : {"320x320", "320 x 320", "320X320", "320 × 320", "320*320", "320 by 320"}) {
        EXPECT_EQ(to_string(parse_shape(text)), "320x320") << text;
    }
    for (const char* text : {"16nxn", "16N x N", "16 n×n", "16*nxn", "2^4nx1n"}) {
        EXPECT_EQ(to_string(parse_shape(text)), "16nxn") << text;
    }
    expect_refusals(parse_shape, {{"320x", "missing"},
                                  {"0xn", "at least 1"},
                                  {"mxn", "multiple such as 16n"},
                                  {"n/2xn", "multiple such as 16n"},
                                  {"0.5nxn", "whole number"},
                                  {"16*n", "16xn or 16n"},
                                  {"10,000x2", "comma"}});
}

TEST(TypedMeasures, NeedTheirUnits) {
    for (const char* text : {"0.5 ms", "0,5 ms", "500us", "500 µs", "500 μs", "5e-4 s", ".5MS", "500000 ns"}) {
        EXPECT_DOUBLE_EQ(parse_seconds(text), 0.0005) << text;
    }
    EXPECT_EQ(parse_seconds("2 min"), 120);
    EXPECT_EQ(parse_bytes_per_second("25 gb/s"), 25e9);
    EXPECT_EQ(parse_factor("0.5×"), 0.5);
    EXPECT_EQ(parse_percentage("2 %"), 0.02);
    expect_refusals(parse_seconds, {{"34", "no unit"},
                                    {"34q", "not understood"},
                                    {"1,500 ms", "thousands or decimals"},
                                    {"0 s", "more than zero"},
                                    {"-1 s", "negative"},
                                    {"1e999 s", "out of range"}});
    expect_refusals(parse_bytes_per_second, {{"25", "no unit"}, {"25 Gb/s", "bits or bytes"}});
}

TEST(TypedNames, TakeOtherWordsAndSuggestNearMisses) {
    EXPECT_EQ(parse_operation(" MatMul ", operations::builtin_catalogue()), "gemm");
    EXPECT_EQ(parse_precision("Double", operations::builtin_catalogue()), catalogue::f64);
    EXPECT_EQ(parse_precision("FP64", operations::builtin_catalogue()), catalogue::f64);
    EXPECT_EQ(parse_precision("single", operations::builtin_catalogue()), catalogue::f32);
    EXPECT_EQ(parse_precision("float", operations::builtin_catalogue()), catalogue::f32);
    EXPECT_EQ(parse_transpose("nt"), Transpose::nt);
    EXPECT_EQ(parse_implementation("cuBLAS", operations::builtin_catalogue()), "cublas");
    expect_refusals([](std::string_view text) { return parse_operation(text, operations::builtin_catalogue()); },
                    {{"choleski", "Did you mean cholesky?"},
                     {"slove", "Did you mean solve?"},
                     {"blur", "\"blur\". Choose from dot, axpy"},
                     {"", "missing"}});
    expect_refusals(parse_transfer, {{"pined", "Did you mean pinned? Choose from pageable, pinned, staged"}});
}

TEST(TypedPlan, FillsInTheDefaults) {
    const Study study = parse_plan({.operation = "gemm"}).studies.at(0);
    EXPECT_EQ(to_string(study.shape), "nxnxn");
    EXPECT_THAT(study.planned_sizes(),
                ElementsAre(16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048));
    EXPECT_THAT(study.precisions, ElementsAre(catalogue::f64));
    EXPECT_THAT(study.transposes, ElementsAre(Transpose::nn));
    EXPECT_THAT(study.transfers, ElementsAre(Transfer::pageable, Transfer::pinned, Transfer::resident));
    EXPECT_THAT(study.devices, ElementsAre(Device::cpu, Device::gpu));
}

TEST(TypedPlan, GivesEachSizeOnce) {
    const auto sizes = [](TypedPlan typed) {
        typed.operation = "gemv";
        return parse_plan(typed).studies.at(0).planned_sizes();
    };
    EXPECT_THAT(sizes({.size = "1..4"}), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(sizes({.size = "7..7"}), ElementsAre(7));
    EXPECT_THAT(sizes({.size = "256..520"}), ElementsAre(256, 384, 520));
    EXPECT_THAT(sizes({.size = "", .shape = "100000x5000"}), ElementsAre(100000));
    EXPECT_THAT(sizes({.size = "10,20", .shape = "3x3", .batch = "n"}), ElementsAre(10, 20));
}

TEST(TypedPlan, BlamesTheFieldAtFault) {
    std::string many_sizes = "1";
    for (int size = 2; size <= 1000; ++size) {
        many_sizes += "," + std::to_string(size);
    }
    const std::vector<std::tuple<TypedPlan, Field, std::string>> faults{
        {{.operation = "gemmm"}, Field::operation, "gemm"},
        {{.operation = "gemm", .size = ""}, Field::size, "Give a range"},
        {{.operation = "gemm", .size = "64", .shape = "3x3x3"}, Field::size, "has no n"},
        {{.operation = "gemv", .size = "2^38", .shape = "16nxn"}, Field::size, "limit"},
        {{.operation = "gemm", .size = many_sizes, .precision = "all", .transpose = "all"},
         Field::size,
         "100000 cases"},
        {{.operation = "gemm", .shape = "320x320"}, Field::shape, "rows x cols x inner"},
        {{.operation = "dot", .batch = "10"}, Field::batch, "no batches"},
        {{.operation = "dot", .transpose = "T"}, Field::transpose, "dot has no transpose."},
        {{.operation = "gemm", .transpose = "T"}, Field::transpose, "NN, NT, TN, TT"},
        {{.operation = "lu", .precision = "tf32"}, Field::precision, "f32, f64"},
        {{.operation = "gemm", .precision = "tf32", .device = "cpu"}, Field::precision, "Only the GPU"},
        {{.operation = "gemm", .transfer = ","}, Field::transfer, "empty"},
        {{.operation = "gemm", .implementation = "atlas"}, Field::implementation, "eigen, openblas"},
        {{.operation = "gemm", .threads = "0"}, Field::threads, "from 1"},
        {{.operation = "gemm", .threads = "2^32"}, Field::threads, "to 4096"},
        {{.operation = "gemm", .gpu = "-1"}, Field::gpu, "negative"},
        {{.operation = "gemm", .budget = "2 h"}, Field::budget, "at most"},
        {{.operation = "gemm", .tolerance = "2"}, Field::tolerance, "no unit"},
        {{.operation = "gemm", .case_limit = "soon"}, Field::case_limit, "not understood"},
    };
    for (const auto& [typed, field, cause] : faults) {
        try {
            parse_plan(typed);
            ADD_FAILURE() << "accepted what should give: " << cause;
        } catch (const FieldError& error) {
            EXPECT_EQ(name_of(error.field()), name_of(field)) << error.what();
            EXPECT_THAT(error.what(), HasSubstr(cause));
        }
    }
}

TEST(TypedPlan, RoundTrips) {
    std::mt19937 random(1);
    const auto any = [&](const std::vector<std::string>& texts) { return texts[random() % texts.size()]; };
    for (int trial = 0; trial < 300; ++trial) {
        const Operation& operation = *builtin_operations()[random() % builtin_operations().size()];
        const Plan plan =
            parse_plan({.operation = operation.id,
                        .size = any({"1Ki..32Mi", "3,1e6,2Mi", "5"}),
                        .precision = any({"", "all", operation.fourier ? "complex64,c16" : "single,double"}),
                        .transpose = any({"", "all"}),
                        .transfer = any({"", "all", "resident,staged"}),
                        .device = any({"", "gpu"}),
                        .implementation = any({"", "all", "naive,tuned"}),
                        .threads = any({"", "4,1"}),
                        .gpu = any({"", "3"}),
                        .budget = any({"", "75us", "333 ms", "1.5s"}),
                        .tolerance = any({"", "0", "7%", "0.5%"}),
                        .case_limit = any({"", "10 min"}),
                        .cold = trial % 2 == 0});
        EXPECT_TRUE(parse_plan(typed_plan(plan, plan.studies.at(0))) == plan) << trial;
    }
}

TEST(TypedPlan, TurnsAnyTextIntoAPlanOrAFieldError) {
    std::mt19937 random(2);
    const std::vector<std::string> pieces{"0", "1", "64", ".", "..", ",", "x",  "n",    "^",         "-",
                                          "e", "k", "i",  " ", "*",  "×", "to", "\xff", "9999999999"};
    int accepted = 0;
    for (int trial = 0; trial < 5000; ++trial) {
        std::string text;
        for (auto count = random() % 7; count > 0; --count) {
            text += pieces[random() % pieces.size()];
        }
        try {
            const Plan plan = parse_plan(trial % 2 == 0 ? TypedPlan{.operation = "gemv", .size = text}
                                                        : TypedPlan{.operation = "gemv", .shape = text});
            EXPECT_GE(plan.studies.at(0).planned_sizes().front(), 1) << text;
            ++accepted;
        } catch (const FieldError& error) {
            EXPECT_THAT(error.what(), testing::EndsWith(".")) << text;
        }
    }
    EXPECT_GT(accepted, 100);
}

} // namespace
} // namespace breakeven::input
