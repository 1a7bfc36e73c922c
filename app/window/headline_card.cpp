#include "app/window/headline_card.h"

#include <QBoxLayout>
#include <QLabel>

#include "app/window/parts.h"
#include "engine/report/labels.h"
#include "engine/report/phrases.h"
#include "engine/report/verdict_words.h"

namespace breakeven {

HeadlineCard::HeadlineCard()
    : text_(make_label("headline", {}, "headline")),
      detail_(make_label("muted", {}, "headline-detail")),
      caveat_(make_label("warning", {}, "caveat")),
      source_(make_label("note", {}, "source")),
      badge_(make_label("live", {}, "badge")) {
    set_role(this, "card");
    QBoxLayout* row = row_in(this, 0, 16);
    row->setContentsMargins(20, 12, 16, 12);
    QBoxLayout* words = column_in(nullptr, 0, 4);
    row->addLayout(words, 1);
    for (QLabel* label : {text_, detail_, caveat_, source_}) {
        words->addWidget(label);
    }
    badge_->setWordWrap(false);
    row->addWidget(badge_, 0, Qt::AlignTop);
}

void HeadlineCard::show_scene(const Scene& scene) {
    const Track& track = scene.tracks[scene.track];
    const Headline headline = headline_of(track.curves);
    set_text(text_, headline.text);
    set_role(text_, headline.text.size() > 90 ? "long-headline" : "headline");
    set_text(detail_, joined_parts({headline.other_modes, headline.against_eigen}, " "));
    // Why this machine has no GPU already stands above the page.
    const bool said = track.origin == Origin::live && headline.caveat == track.curves.recording->machine.no_gpu_reason;
    set_text(caveat_, said ? "" : headline.caveat);
    std::string source = label_of(track.curves.series);
    if (track.origin == Origin::modelled) {
        source += "  ·  Modelled with " + scene.supposition;
    } else if (track.origin == Origin::recorded) {
        source += "  ·  " + provenance_of(*track.curves.recording, track.origin);
    }
    set_text(source_, source);
    set_role(badge_, qt(name_of(track.origin)));
    set_text(badge_, capitalised(name_of(track.origin)));
}

} // namespace breakeven
