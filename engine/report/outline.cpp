#include "engine/report/outline.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/analysis/rates.h"
#include "engine/model/text.h"
#include "engine/report/answer/verdict_words.h"
#include "engine/report/point/point_words.h"
#include "engine/report/tables.h"
#include "engine/report/text/labels.h"
#include "engine/report/text/phrases.h"

namespace breakeven::report {
namespace {

bool has_several_of_users(const analysis::Curves& curves) {
    std::set<std::pair<Device, Shared<Implementation>>> found;
    for (const auto& [variant, curve] : curves.variants) {
        if (variant.implementation->by_user()) {
            found.emplace(variant.device, variant.implementation);
        }
    }
    return found.size() > curves.user_devices.size();
}

/// Whether single implementations are what the user came for, or few enough to list anyway.
bool lists_every_case(const analysis::Curves& curves) {
    const Study* study = curves.study;
    return curves.sizes.size() <= 2 || (curves.cpu_best.empty() && curves.gpu_best.empty()) ||
           (study != nullptr && (!study->implementations.empty() || !study->threads.empty())) ||
           has_several_of_users(curves);
}

/// What a report of a user's code has said so far. Its findings hold in every mode, and one statement of each is
/// enough.
class Said {
public:
    explicit Said(const analysis::Curves& curves) : applies_(!curves.user_devices.empty()) {}

    /// Whether the text is new. From now on it is not.
    bool add(std::string_view text) {
        const std::string lower = plain(text);
        const bool is_new = !applies_ || !text.ends_with('.') || !contains(said_, lower);
        said_ += lower + '\n';
        return is_new;
    }

    std::string new_sentences_of(std::string_view text) {
        std::vector<std::string> kept;
        for (std::size_t end = 0; !text.empty(); text = trimmed(text.substr(end))) {
            end = std::min(text.find(". "), text.size() - 1) + 1;
            kept.emplace_back(add(text.substr(0, end)) ? text.substr(0, end) : "");
        }
        return joined_parts(kept, " ");
    }

private:
    bool applies_;
    std::string said_;
};

/// What is the same in every mode is said only with the first.
Section reasons_at(const analysis::Curves& curves, Transfer transfer, Index size, Said& said) {
    const PointReport point = point_report(curves, transfer, size);
    const bool is_first = transfer == analysis::headline_transfer(curves);
    Section section{
        .title = point.title + (curves.recording->has_named_card() ? " (modelled)" : ""),
        .rows = {
            {"Times", joined_parts({point.times, point.speedup.empty() ? "" : "the GPU is " + point.speedup}, ": ")},
            {"Phases", point.phases},
            {"Longest kernel", is_first && !point.kernels.empty()
                                   ? point.kernels.front().label + ": " + point.kernels.front().value
                                   : ""},
            {"Why", point.why},
            {"The library", point.library},
            {"The CPU", is_first ? point.why_cpu : ""},
            {"What would help", point.advice},
            {"Another link", point.link},
            {"Reuse", is_first ? point.reuse : ""},
            {"Trust", point.doubt}}};
    if (is_first) {
        section.rows.insert(section.rows.end(), point.code.begin(), point.code.end());
        section.rows.push_back({"Outside the timer", point.start_up});
        section.rows.push_back(ceilings_caveat_row(curves.recording->ceilings));
    }
    std::erase_if(section.rows, [&](const Row& row) { return row.value.empty() || !said.add(row.value); });
    return section;
}

/// On the GPU only in the last mode measured, which has the least in it beside the kernel.
Section teaching_reasons(const analysis::Curves& curves) {
    Section section{.title = "Teaching implementations, which count in no verdict"};
    for (const auto& [variant, curve] : curves.variants) {
        if (!variant.implementation->teaching || (variant.transfer && variant.transfer != curves.transfers.back())) {
            continue;
        }
        const Result& result = *curve.back();
        const Result* best =
            analysis::at_size(variant.transfer ? curves.gpu(*variant.transfer) : curves.cpu_best, result.measured.size);
        const std::string against_best = best == nullptr ? ""
                                                         : "Against the best at " +
                                                               size_label(curves.series, result.measured.size) + ", " +
                                                               speedup_label(analysis::ratio_of(*best, result)) + ".";
        section.rows.push_back({(variant.transfer ? "GPU " : "CPU ") + label_of(variant),
                                joined_parts({against_best, why_of(curves, result)}, " ")});
    }
    return section;
}

std::vector<Block> answer_blocks(const analysis::Curves& curves, Said& said) {
    const Summary summary = summary_of(curves);
    std::vector<Paragraph> paragraphs{{summary.headline, true},
                                      {summary.cause_and_advice},
                                      {summary.has_answer ? summary.sentence : ""},
                                      {summary.winners},
                                      {summary.code_not_yet_said()},
                                      {summary.against_reference},
                                      {joined_parts({summary.no_gpu, summary.named_card, summary.caveat}, " ")}};
    for (const Transfer transfer : curves.transfers) {
        if (transfer != analysis::headline_transfer(curves) && !curves.gpu_best.empty()) {
            const analysis::Verdict verdict = analysis::verdict_of(curves, transfer);
            const std::string winners = winners_sentences(curves, verdict);
            paragraphs.push_back({joined_parts(
                {sentence_of(curves, verdict), winners == summary.winners ? "" : winners,
                 new_memory_sentence(curves, verdict),
                 replaced(sentence_of(verdict.doubt), "In doubt", fmt::format("In doubt, {}", situation_of(transfer)))},
                " ")});
        }
    }
    std::vector<Block> blocks;
    for (const Paragraph& paragraph : paragraphs) {
        if (std::string text = said.new_sentences_of(paragraph.text); !text.empty()) {
            blocks.emplace_back(Paragraph{std::move(text), paragraph.strong});
        }
    }
    return blocks;
}

} // namespace

std::vector<Block> answer_blocks(const analysis::Curves& curves) {
    Said said(curves);
    return answer_blocks(curves, said);
}

std::vector<Block> blocks_at(const analysis::Curves& curves, Index size) {
    Said said(curves);
    std::vector<Block> blocks;
    std::vector<std::string> lacking;
    for (const auto& [transfer, gpu] : curves.gpu_best) {
        if (analysis::at_size(gpu, size) != nullptr) {
            blocks.emplace_back(reasons_at(curves, transfer, size, said));
        } else {
            lacking.emplace_back(name_of(transfer));
        }
    }
    if (!blocks.empty() && !lacking.empty()) {
        blocks.emplace(blocks.begin(),
                       Paragraph{fmt::format("This size has no time for {}.", joined(lacking, " or "))});
    }
    if (blocks.empty() && analysis::at_size(curves.cpu_best, size) != nullptr) {
        blocks.emplace_back(reasons_at(curves, analysis::headline_transfer(curves), size, said));
    }
    return blocks;
}

std::vector<Block> detail_blocks(const analysis::Curves& curves) {
    std::vector<Block> blocks;
    bool doubtful = false;
    const auto add_table = [&](Table table) {
        if (!table.rows.empty() && table.columns.size() > 1) {
            doubtful = doubtful || table.has_doubt();
            blocks.emplace_back(std::move(table));
        }
    };
    if (curves.sizes.size() > 1) {
        add_table(times_table(curves));
    }
    if (lists_every_case(curves)) {
        add_table(cases_table(curves));
    }
    if (doubtful) {
        blocks.emplace_back(
            Paragraph{"A time marked ? is in doubt: its samples scatter widely, or the machine was disturbed."});
    }
    add_table(untimed_table(curves));
    Said said(curves);
    if (!curves.user_devices.empty()) {
        answer_blocks(curves, said);
    }
    for (const auto& [transfer, gpu] : curves.gpu_best) {
        const std::vector<analysis::Ratio> ratios = analysis::speedups(curves.cpu_best, gpu);
        blocks.emplace_back(
            reasons_at(curves, transfer, ratios.empty() ? gpu.back()->measured.size : ratios.back().size, said));
    }
    if (curves.gpu_best.empty() && !curves.cpu_best.empty()) {
        blocks.emplace_back(
            reasons_at(curves, analysis::headline_transfer(curves), curves.cpu_best.back()->measured.size, said));
    }
    if (Section teaching = teaching_reasons(curves);
        !teaching.rows.empty() && (curves.user_devices.empty() || lists_every_case(curves))) {
        blocks.emplace_back(std::move(teaching));
    }
    return blocks;
}

} // namespace breakeven::report
