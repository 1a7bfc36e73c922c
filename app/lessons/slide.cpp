#include "app/lessons/slide.h"

#include "app/charts/views.h"
#include "engine/lessons/lesson_text.h"
#include "engine/report/labels.h"
#include "engine/report/phrases.h"
#include "engine/report/tables.h"

namespace breakeven {
namespace {

/// While results arrive, a conclusion from half of them would be taken back a moment later.
Answer settled_answer(const Lesson& lesson, const Step& step, const Measurements& measurements) {
    Answer answer = answer_of(lesson, step, measurements.recording);
    if (measurements.measuring && !answer.complete) {
        answer.right_guess.reset();
        answer.explanation = "Still measuring…";
        answer.notes.clear();
    }
    return answer;
}

Figure figure_for(const Answer& answer, const Measurements& measurements) {
    const Recording recording = in_focus(measurements.recording, answer.focus);
    Scene scene;
    add_tracks(scene, recording, measurements.origin, "");
    if (scene.tracks.empty()) {
        return {.charts = {{.absence = "Nothing to draw yet."}}};
    }
    focus_on(scene, answer.focus.transfer, answer.focus.size);
    for (const NamedCurve& line : named_curves(scene, scene.curves())) {
        // A step about one transfer mode sets the devices' best side by side; single implementations would crowd it.
        if (line.detail && line.shown && answer.focus.transfer) {
            scene.toggled_lines.insert(line.label);
        }
    }
    const View view = from_name<View>(name_of(answer.view)).value();
    Figure figure = figure_of(scene, view);
    if (figure.charts.size() > 1) {
        // At this size of type there is room for one.
        figure.charts.front().x.title = figure.charts.back().x.title;
        figure.charts.resize(1);
    }
    figure.subtitle = joined_parts({view == View::scoreboard ? "" : label_of(scene.curves().series),
                                    figure.table && figure.table->has_doubt() ? "A question mark means doubt" : ""},
                                   ". ");
    return figure;
}

std::vector<Row> findings_of(const Lesson& lesson, const Measurements& measurements) {
    std::vector<Row> findings;
    for (const Step& step : lesson.steps) {
        const std::optional<std::size_t> right = settled_answer(lesson, step, measurements).right_guess;
        findings.push_back({step.question, right ? step.guesses.at(*right) : ""});
    }
    return findings;
}

} // namespace

std::vector<SlideId> places_in(const Lesson& lesson) {
    std::vector<SlideId> places{{SlideKind::opening}};
    for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
        places.insert(places.end(),
                      {{SlideKind::question, step}, {SlideKind::measurement, step}, {SlideKind::explanation, step}});
    }
    places.push_back({SlideKind::closing, lesson.steps.size()});
    return places;
}

Slide slide_at(const Lesson& lesson, SlideId place, const Measurements& measurements) {
    const bool begun = !measurements.recording.plan.studies.empty();
    Slide slide{
        .place = place,
        .steps = lesson.steps.size(),
        .title = lesson.title,
        .text = introduction_of(lesson),
        .origin = measurements.origin,
        .measuring = measurements.measuring,
        .provenance = begun ? provenance_of(measurements.recording, measurements.origin) : "Nothing is measured yet"};
    if (place.kind == SlideKind::closing) {
        slide.findings = findings_of(lesson, measurements);
    } else if (place.kind != SlideKind::opening) {
        const Step& step = lesson.steps.at(place.step);
        slide.title = step.title;
        slide.text = step.question;
        slide.guesses = step.guesses;
        if (place.kind != SlideKind::question) {
            slide.answer = settled_answer(lesson, step, measurements);
            slide.figure = slide.answer.view == StepView::bars ? Figure{} : figure_for(slide.answer, measurements);
        }
    }
    return slide;
}

std::string letter_of(std::size_t guess) {
    return {static_cast<char>('A' + guess)};
}

} // namespace breakeven
