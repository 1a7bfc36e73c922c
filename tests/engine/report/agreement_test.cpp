// Reads back the headline, the sentence, the clause, the cell and the bands, and holds each against the JSON.
#include <gmock/gmock.h>

#include <map>
#include <regex>
#include <set>

#include <nlohmann/json.hpp>

#include "engine/input/typed_card.h"
#include "engine/predict/card_model.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/explain.h"
#include "engine/report/tables.h"
#include "tests/engine/report/random_speedups.h"
#include "tests/support/made_up.h"

namespace breakeven::report {
namespace {

enum class CurveKind { noisy, jagged, tied, large, one_size, quick, modelled };
constexpr unsigned curve_kinds = 7;

/// A named card's ranges, against a CPU whose times put the middle of each range at that speed-up.
recording::Recording with_modelled_speedups(const Speedups& speedups) {
    const Series gemm = made_up::series("gemm", catalogue::f32);
    std::vector<Index> sizes(speedups.size());
    std::ranges::transform(speedups, sizes.begin(), &Speedups::value_type::first);
    recording::Recording recording =
        predict::with_card(made_up::swept(made_up::server(), gemm, sizes), input::parse_card("4060"));
    const analysis::Curve gpu = analysis::curves_of(recording).at(0).gpu(Transfer::pageable);
    std::vector<Result> results;
    for (const auto& [size, speedup] : speedups) {
        results.push_back(*analysis::at_size(gpu, size));
        results.push_back(made_up::on_cpu(gemm, size, speedup * results.back().total_seconds.median));
    }
    recording.results = results;
    return recording;
}

recording::Recording generated_recording(CurveKind kind, unsigned seed) {
    Speedups speedups = random_speedups(seed);
    speedups.resize(kind == CurveKind::one_size ? 1 : speedups.size());
    for (std::size_t index = 0; auto& [size, speedup] : speedups) {
        speedup *= kind == CurveKind::jagged && index++ % 3 == 0 ? 0.6 : 1;
        speedup = kind == CurveKind::tied && std::abs(std::log(speedup)) < 1 ? std::pow(speedup, 0.1) : speedup;
        size *= kind == CurveKind::large ? 1024 : 1;
    }
    recording::Recording recording =
        kind == CurveKind::modelled ? with_modelled_speedups(speedups) : made_up::with_speedups(speedups);
    if (kind == CurveKind::quick) {
        recording.plan.coverage = Coverage::quick;
    }
    return recording;
}

std::vector<std::smatch> matches_in(const std::string& text, const std::string& expression) {
    static std::map<std::string, std::regex> compiled;
    const std::regex& pattern = compiled.try_emplace(expression, expression).first->second;
    return {std::sregex_iterator(text.begin(), text.end(), pattern), std::sregex_iterator()};
}

bool says(const std::string& text, const std::string& expression) {
    return !matches_in(text, expression).empty();
}

std::set<Index> numbers_in(const std::string& text) {
    std::set<Index> numbers;
    for (const std::smatch& found : matches_in(text, R"(\d+(,\d\d\d)*)")) {
        std::string digits = found[0];
        std::erase(digits, ',');
        numbers.insert(std::stoll(digits));
    }
    return numbers;
}

/// The device that a text leaves ahead at the largest size, as the JSON names it.
nlohmann::json last_winner_in(const std::string& text) {
    if (says(text,
             "then neither|level|about as fast|unclear|cannot tell|too close|^no steady winner|, neither is "
             "(steadily|clearly)")) {
        return {};
    }
    if (says(text, "slower$")) {
        return "cpu";
    }
    return matches_in(text, "[CG]PU").back()[0] == "GPU" ? "gpu" : "cpu";
}

class Agreement {
public:
    explicit Agreement(const recording::Recording& recording)
        : all_(analysis::curves_of(recording)),
          verdict_(analysis::verdict_of(all_.at(0), Transfer::pageable)),
          json_(nlohmann::json::parse(explain_json(recording)).at("verdicts").at(0)),
          ranges_(json_.at("ranges").get<std::vector<nlohmann::json>>()),
          modelled_(recording.has_named_card()),
          cell_(brief_scoreboard_table(all_).rows.at(0).at(1)),
          clause_(wording_of(all_[0], verdict_).clause),
          headline_(json_.at("headline")),
          sentence_(json_.at("sentence")) {}

    [[nodiscard]] const nlohmann::json& json() const { return json_; }

    [[nodiscard]] std::string description() const {
        std::string text = headline_ + '\n' + sentence_ + '\n' + clause_ + '\n' + cell_.words + '\n' +
                           json_["ranges"].dump() + json_["crossings"].dump();
        for (const analysis::Ratio& ratio : verdict_.ratios) {
            text += ' ' + std::to_string(ratio.size) + ':' + std::to_string(ratio.speedup.median);
        }
        return text;
    }

    /// Each size is in one range, whose winner the times bear out unless the size is listed.
    void check_ranges() const {
        for (const analysis::Ratio& ratio : verdict_.ratios) {
            ASSERT_EQ(std::ranges::count_if(ranges_, [&](const nlohmann::json& one) { return holds(one, ratio.size); }),
                      1);
            const nlohmann::json& range = range_at(ratio.size);
            const auto listed = [&](const nlohmann::json& sizes) {
                return std::count(sizes.begin(), sizes.end(), ratio.size) > 0;
            };
            if (!range["winner"].is_null() && !listed(json_["unclear"])) {
                EXPECT_TRUE(wins(ratio, (range["winner"] == "gpu") != listed(json_["exceptions"]))) << ratio.size;
            }
        }
        const auto last_won = std::find_if(ranges_.rbegin(), ranges_.rend(),
                                           [](const nlohmann::json& one) { return !one["winner"].is_null(); });
        EXPECT_TRUE(last_won == ranges_.rend() ||
                    std::ranges::any_of(verdict_.ratios, [&](const analysis::Ratio& ratio) {
                        return holds(*last_won, ratio.size) && wins(ratio, (*last_won)["winner"] == "gpu");
                    }));
        const std::map<std::string, nlohmann::json> ends{{"gpu_from", "gpu"},
                                                         {"gpu_always", "gpu"},
                                                         {"cpu_so_far", "cpu"},
                                                         {"cpu_always", "cpu"},
                                                         {"too_close", {}}};
        EXPECT_TRUE(json_["outcome"] == "mixed" || ends.at(json_["outcome"].get<std::string>()) == last_winner());
        EXPECT_EQ(!json_["crossover"].is_null(), last_winner() == "gpu" && !json_["crossings"].empty());
        EXPECT_TRUE(json_["crossover_low"] <= json_["crossover"] && json_["crossover"] <= json_["crossover_high"]);
    }

    /// The headline, the clause and the cell name the JSON's last winner, and only sizes that it holds.
    void check_short_answers() const {
        EXPECT_LT(std::ranges::count(headline_, ' '), 20);
        EXPECT_LE(matches_in(headline_, R"(\d([\d,.]*\d)?)").size(), 2U);
        EXPECT_EQ(cell_.winner ? nlohmann::json(name_of(*cell_.winner)) : nlohmann::json(), last_winner());
        if (verdict_.ratios.size() == 1 && modelled_) {
            EXPECT_EQ(numbers_in(headline_), numbers_in(cell_.words)); // Each gives the range, and names no winner.
            return;
        }
        for (const std::string& text : {headline_, clause_, cell_.words}) {
            EXPECT_EQ(last_winner_in(text), last_winner()) << text;
            if (verdict_.ratios.size() > 1) {
                EXPECT_THAT(numbers_in(text), testing::IsSubsetOf(sizes_in_json())) << text;
            }
        }
        if (json_["outcome"] == "gpu_from") {
            const std::set<Index> interval{json_["crossover_low"].get<Index>(), json_["crossover_high"].get<Index>()};
            const std::set<Index> size{json_["crossover"].get<Index>()};
            EXPECT_EQ(numbers_in(headline_), modelled_ ? interval : size);
            EXPECT_EQ(numbers_in(cell_.words), modelled_ || says(headline_, "only from") ? interval : size);
            EXPECT_EQ(numbers_in(clause_), numbers_in(cell_.words));
        }
    }

    /// A short answer without a hedge is true of each size that it covers, and a hedge has its reason in the sentence.
    void check_hedges() const {
        if (last_winner().is_null() || json_["outcome"] == "mixed") {
            return;
        }
        const std::string hedge = "mostly|most sizes|some sizes";
        const bool hedged = says(headline_, hedge);
        EXPECT_EQ(says(cell_.words, hedge), hedged);
        EXPECT_EQ(says(clause_, hedge), hedged);
        EXPECT_TRUE(!hedged || says(sentence_, "Neither is|other way round"));
        Index from = says(headline_, "below that") ? *numbers_in(headline_).begin() : 0;
        from = json_["crossover"].is_null() ? from : json_["crossover_high"].get<Index>() + 1;
        for (const analysis::Ratio& ratio : verdict_.ratios) {
            EXPECT_TRUE(hedged || ratio.size < from || wins(ratio, last_winner() == "gpu")) << ratio.size;
        }
    }

    /// The sentence gives the JSON's crossings in order, its last winner, and each size that nobody wins.
    void check_sentence() const {
        const std::string span = R"(([\d,]+ (?:to|and) [\d,]*\d))";
        const auto intervals =
            matches_in(sentence_, R"((?:\(|somewhere between n = |no steady winner from n = ))" + span);
        ASSERT_EQ(intervals.size(), json_["crossings"].size());
        for (std::size_t index = 0; const nlohmann::json& crossing : json_["crossings"]) {
            EXPECT_EQ(numbers_in(intervals[index++][1]), ends_of(crossing));
            EXPECT_TRUE(modelled_ || numbers_in(sentence_).contains(crossing["size"].get<Index>()));
        }
        if (verdict_.ratios.size() == 1 && modelled_) {
            return;
        }
        std::vector<nlohmann::json> unwon(json_["crossings"].begin(), json_["crossings"].end());
        for (const std::smatch& found : matches_in(sentence_, R"(steadily faster (?:at|from) n = ([\d, to]+))")) {
            unwon.push_back({{"low", *numbers_in(found[1]).begin()}, {"high", *numbers_in(found[1]).rbegin()}});
        }
        const auto is_unwon = [&](Index size) {
            return std::ranges::any_of(unwon, [&](const nlohmann::json& stretch) { return holds(stretch, size); });
        };
        const bool ends_close = says(sentence_, "too close to call|stay level|two are about as fast");
        for (const analysis::Ratio& ratio : verdict_.ratios) {
            const nlohmann::json& range = range_at(ratio.size);
            EXPECT_TRUE(!range["winner"].is_null() || is_unwon(ratio.size) || (ends_close && range == ranges_.back()))
                << ratio.size;
        }
        if (!last_winner().is_null()) {
            const auto winners =
                matches_in(sentence_, R"(([CG]PU) (wins|from|is [\d.,]+× faster at n = [\d,]+ copies))");
            ASSERT_FALSE(ends_close || winners.empty());
            EXPECT_EQ(last_winner_in(winners.back()[1]), last_winner());
        }
    }

    /// Each band is a crossing or a range without a winner, and together they cover every size that nobody wins.
    void check_bands() const {
        std::vector<nlohmann::json> covered;
        std::size_t crossings = 0;
        for (const Band& band : bands_of(all_[0], verdict_)) {
            covered.push_back({{"low", std::llround(band.low)}, {"high", std::llround(band.high)}});
            const nlohmann::json& source =
                band.winner ? json_["crossings"].at(crossings++) : range_at(std::llround(band.low));
            EXPECT_EQ(ends_of(covered.back()), ends_of(source));
            EXPECT_EQ(source["winner"], band.winner ? nlohmann::json(name_of(*band.winner)) : nlohmann::json());
            if (source.value("runs_together", true)) {
                EXPECT_EQ(band.label, modelled_ ? "unclear" : "no steady winner");
            } else {
                EXPECT_EQ(numbers_in(band.label), modelled_ ? ends_of(source) : std::set{source["size"].get<Index>()});
            }
        }
        EXPECT_EQ(crossings, json_["crossings"].size());
        for (const analysis::Ratio& ratio : verdict_.ratios) {
            EXPECT_TRUE(!range_at(ratio.size)["winner"].is_null() || verdict_.ratios.size() == 1 ||
                        std::ranges::any_of(covered, [&](const nlohmann::json& one) { return holds(one, ratio.size); }))
                << ratio.size;
        }
    }

private:
    static bool holds(const nlohmann::json& stretch, Index size) {
        return stretch["low"].get<Index>() <= size && size <= stretch["high"].get<Index>();
    }

    static std::set<Index> ends_of(const nlohmann::json& stretch) {
        return {stretch["low"].get<Index>(), stretch["high"].get<Index>()};
    }

    /// Whether the row of the table shows that device ahead by a tenth, and by the whole of a modelled range.
    static bool wins(const analysis::Ratio& ratio, bool gpu) {
        const Estimate& speedup = ratio.speedup;
        return gpu ? speedup.median > 1.1 && speedup.low > 1 : speedup.median < 1 / 1.1 && speedup.high < 1;
    }

    [[nodiscard]] const nlohmann::json& last_winner() const { return ranges_.back()["winner"]; }

    [[nodiscard]] const nlohmann::json& range_at(Index size) const {
        return *std::ranges::find_if(ranges_, [&](const nlohmann::json& one) { return holds(one, size); });
    }

    [[nodiscard]] std::set<Index> sizes_in_json() const {
        return numbers_in(json_["ranges"].dump(0) + json_["crossings"].dump(0));
    }

    std::vector<analysis::Curves> all_;
    analysis::Verdict verdict_;
    nlohmann::json json_;
    std::vector<nlohmann::json> ranges_;
    bool modelled_;
    Cell cell_;
    std::string clause_;
    std::string headline_;
    std::string sentence_;
};

TEST(EveryFormOfTheAnswer, AgreesOnEveryGeneratedRecording) {
    std::map<CurveKind, std::set<std::string>> seen;
    for (unsigned seed = 0; seed < 120 * curve_kinds && !HasFailure(); ++seed) {
        const auto kind = static_cast<CurveKind>(seed % curve_kinds);
        const recording::Recording recording = generated_recording(kind, seed);
        const Agreement agreement(recording);
        SCOPED_TRACE("seed " + std::to_string(seed) + ": " + agreement.description());
        ASSERT_NO_FATAL_FAILURE(agreement.check_ranges());
        agreement.check_short_answers();
        agreement.check_hedges();
        agreement.check_sentence();
        agreement.check_bands();
        seen[kind].insert(agreement.json()["outcome"].get<std::string>());
        if (says(agreement.json()["sentence"].get<std::string>(), "no steady winner")) {
            seen[kind].insert("tie");
        }
    }
    for (const auto& [kind, outcomes] : seen) {
        EXPECT_THAT(outcomes, testing::IsSupersetOf({"gpu_always", "cpu_so_far", "too_close"}));
        EXPECT_TRUE(kind == CurveKind::one_size || (outcomes.contains("gpu_from") && outcomes.contains("mixed")));
    }
    EXPECT_TRUE(seen[CurveKind::tied].contains("tie") && seen[CurveKind::jagged].contains("tie"));
}

} // namespace
} // namespace breakeven::report
