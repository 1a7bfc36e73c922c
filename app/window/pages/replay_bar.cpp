#include "app/window/pages/replay_bar.h"

#include <fmt/core.h>

#include <QSlider>

namespace breakeven::window {

ReplayBar::ReplayBar(Workspace& workspace)
    : workspace_(workspace),
      replay_(workspace),
      play_(make_button({}, "quiet", "replay-play", [this] { replay_.playing() ? replay_.pause() : replay_.play(); })),
      slider_(new QSlider(Qt::Horizontal)),
      position_(make_label("", {}, "replay-position")) {
    set_role(this, "news");
    play_->setFixedWidth(60);
    slider_->setObjectName("replay-slider");
    slider_->setAccessibleName("Results shown");
    position_->setWordWrap(false);
    position_->setMinimumWidth(190);
    QComboBox* speed = make_combo("Speed of the replay", "replay-speed");
    set_role(speed, "quiet");
    speed->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (const double factor : {0.25, 0.5, 1.0, 2.0, 4.0, 16.0}) {
        speed->addItem(qt(fmt::format("{}× speed", factor)), factor);
    }
    speed->setCurrentIndex(speed->findData(1.0));

    QBoxLayout* row = row_in(this, 0, 8);
    row->setContentsMargins(18, 7, 10, 7);
    row->addWidget(position_);
    row->addWidget(play_);
    row->addWidget(make_button("Back", "quiet", "replay-back", [this] { replay_.step(-1); }));
    row->addWidget(make_button("Step", "quiet", "replay-step", [this] { replay_.step(1); }));
    row->addWidget(slider_, 1);
    row->addWidget(speed);
    row->addWidget(make_button("End the replay", "quiet", "replay-end", [this] { workspace_.replay_to({}); }));

    connect(speed, &QComboBox::activated, this, [this, speed] { replay_.set_speed(speed->currentData().toDouble()); });
    connect(slider_, &QSlider::valueChanged, this, [this](int results) {
        replay_.pause();
        workspace_.replay_to(results);
    });
    connect(&replay_, &Replay::changed, this, &ReplayBar::refresh);
    hide();
}

void ReplayBar::start() {
    workspace_.replay_to(0);
    replay_.play();
}

void ReplayBar::set_wanted(bool wanted) {
    wanted_ = wanted;
    setVisible(wanted_ && workspace_.replayed());
}

void ReplayBar::refresh() {
    const std::optional<std::size_t> shown = workspace_.replayed();
    setVisible(wanted_ && shown);
    if (shown) {
        const std::size_t all = workspace_.current()->recording.results.size();
        const QSignalBlocker quiet(slider_);
        slider_->setMaximum(static_cast<int>(all));
        slider_->setValue(static_cast<int>(*shown));
        play_->setText(replay_.playing() ? "Pause" : "Play");
        set_text(position_, fmt::format("Replay: {} of {} results", *shown, all));
    }
}

} // namespace breakeven::window
