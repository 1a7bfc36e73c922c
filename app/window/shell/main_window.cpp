#include "app/window/shell/main_window.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>

#include "app/charts/figure_widget.h"
#include "app/window/forms/plan_form.h"
#include "app/window/forms/sidebar.h"
#include "app/window/forms/via_form.h"
#include "app/window/pages/check_page.h"
#include "app/window/pages/lessons_page.h"
#include "app/window/pages/machine_page.h"
#include "app/window/pages/replay_bar.h"
#include "app/window/pages/results_page.h"
#include "app/window/pages/scoreboard_page.h"
#include "app/window/pages/welcome_page.h"
#include "app/window/widgets/builders.h"
#include "app/window/widgets/notice.h"
#include "engine/report/labels.h"

namespace breakeven {
namespace {

QStringList files_in(const QMimeData& dropped) {
    QStringList paths;
    for (const QUrl& url : dropped.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Preferences preferences, const Folders& folders)
    : preferences_(std::move(preferences)),
      notice_(new Notice("notice")),
      interrupted_(new Notice("interrupted")),
      warnings_(new Notice("warnings")),
      no_gpu_(new Notice("no-gpu")),
      files_(this, workspace_, *notice_, preferences_),
      controller_(workspace_, folders, autosave_folder()),
      sidebar_(new Sidebar(workspace_, controller_)),
      page_tabs_(new QTabBar),
      stack_(new QStackedWidget),
      replay_bar_(new ReplayBar(workspace_)),
      machine_(make_label("note", {}, "machine")),
      activity_(make_label("note", {}, "activity")) {
    setWindowIcon(QIcon(":/icon.png"));
    setAcceptDrops(true);
    setMinimumSize(1190, 600);
    setCentralWidget(new QWidget);
    QBoxLayout* row = row_in(centralWidget(), 0, 0);
    QBoxLayout* column = column_in(nullptr, 14, 10);
    row->addWidget(sidebar_);
    row->addLayout(column, 1);
    column->addWidget(no_gpu_);
    column->addWidget(warnings_);
    column->addWidget(interrupted_);
    column->addWidget(notice_);
    column->addWidget(stack_, 1);
    column->addWidget(replay_bar_);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->setContentsMargins(12, 2, 12, 2);
    statusBar()->addWidget(machine_, 1);
    statusBar()->addPermanentWidget(activity_);
    machine_->setWordWrap(false);
    machine_->setMinimumWidth(1); // A long command must not widen the window.
    activity_->setWordWrap(false);

    add_pages();
    add_menus();
    connect_parts();
    if (preferences_.plan) {
        sidebar_->form().fill(*preferences_.plan);
    }
    sidebar_->via().fill(preferences_.via);
    if (!restoreGeometry(preferences_.geometry)) {
        // The title bar is not part of the size, and its height is unknown until the window is shown.
        constexpr QSize frame(0, 40);
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() - frame));
    }
    offer_interrupted_run();
    show_run();
    // After the first paint, which starting the runners would slow.
    QTimer::singleShot(0, this, [this] { controller_.survey_this_machine(); });
}

MainWindow::~MainWindow() {
    // The parts refer to the members, so they must go first.
    delete centralWidget();
}

void MainWindow::add_pages() {
    const RunActions::Handlers actions{[this] { replay(); }, [this] { add_own_cpu(); }};
    results_ = new ResultsPage(workspace_, [this] { export_picture(); }, actions);
    machine_pages_ = {new MachinePage(workspace_, controller_), new CheckPage(workspace_, controller_)};
    lessons_ = new LessonsPage(workspace_, controller_, files_,
                               [this](View view) { show_view(view == View::scoreboard ? View::time : view); });
    stack_->addWidget(results_);
    stack_->addWidget(new ScoreboardPage(workspace_, {.run = [this](Precision precision) { run_scoreboard(precision); },
                                                      .show_results = [this] { show_view(View::time); },
                                                      .open_recorded = files_.opener_of("scoreboard"),
                                                      .actions = actions}));
    for (Page* page : machine_pages_) {
        stack_->addWidget(page);
    }
    stack_->addWidget(lessons_);
    stack_->addWidget(new WelcomePage({.run = [this] { sidebar_->run(); },
                                       .run_scoreboard = [this] { run_scoreboard(Precision::f64); },
                                       .open = [this] { files_.open(files_.ask_for_recordings("Open")); },
                                       .show_lessons = [this] { show_page(PageId::lessons); },
                                       .open_example = files_.opener_of("gemm")}));
    page_tabs_->setObjectName("pages");
    page_tabs_->setAccessibleName("Pages");
    page_tabs_->setUsesScrollButtons(false);
    for (const char* title : page_titles) {
        page_tabs_->addTab(title);
    }
    menuBar()->setCornerWidget(page_tabs_);
    connect(page_tabs_, &QTabBar::currentChanged, this, [this] { show_stack(); });
}

void MainWindow::connect_parts() {
    controller_.on_survey = [this] { show_survey(); };
    controller_.on_activity = [this] { show_activity(); };
    controller_.on_notice = [this](const std::string& text, bool failure) {
        warnings_->say(text, failure ? Tone::failure : Tone::advice);
    };
    sidebar_->on_run = [this] {
        notice_->hide();
        remember_settings();
        show_page(PageId::results);
    };
    files_.on_opened = [this] {
        const bool several = workspace_.current() == workspace_.scoreboard();
        show_page(several ? PageId::scoreboard : PageId::results);
        if (!workspace_.empty() && baseline_of(workspace_.scene()) != nullptr && !several) {
            show_view(View::compare);
        }
        stack_->currentWidget() == results_ ? results_->chart().setFocus() : stack_->setFocus();
    };
    files_.on_lesson = [this](LoadedLesson loaded) {
        show_page(PageId::lessons);
        lessons_->open(std::move(loaded));
    };
    workspace_.listen([this](Change change) {
        if (change == Change::results) {
            show_run();
        }
    });
}

void MainWindow::offer_interrupted_run() {
    if (const std::optional<std::filesystem::path> run = Autosave::take_abandoned(autosave_folder())) {
        interrupted_->say("Breakeven ended before the last run was saved. Its results were kept.", Tone::advice,
                          "Open it", [this, path = qt(run->string())] { files_.open({path}); });
    }
}

void MainWindow::show_page(PageId page) {
    page_tabs_->setCurrentIndex(static_cast<int>(page));
}

void MainWindow::show_view(View view) {
    results_->show_view(view);
    show_page(view == View::scoreboard ? PageId::scoreboard : PageId::results);
    results_->chart().setFocus();
}

void MainWindow::show_stack() {
    const auto page = static_cast<PageId>(page_tabs_->currentIndex());
    const bool welcome = page == PageId::results && workspace_.empty();
    stack_->setCurrentIndex(welcome ? stack_->count() - 1 : page_tabs_->currentIndex());
    // A lesson has its own controls, needs the room, and needs no GPU.
    const bool in_class = page == PageId::lessons;
    // The check has a form of its own, which the run's would be mistaken for.
    sidebar_->setHidden(in_class || page == PageId::check);
    replay_bar_->set_wanted(page == PageId::results || page == PageId::scoreboard);
    if (in_class) {
        no_gpu_->hide();
    }
}

void MainWindow::show_survey() {
    const Machine& machine = controller_.survey()->machine;
    sidebar_->form().offer(*controller_.survey());
    const std::string& via = controller_.surveyed_via();
    set_text(machine_, (via.empty() ? "This machine: " : "Via " + via + ": ") + label_of(machine));
    if (machine.gpu || stack_->currentWidget() == lessons_) {
        no_gpu_->hide();
    } else if (std::exchange(said_no_gpu_via_, via) != via) {
        no_gpu_->say(machine.no_gpu_reason, Tone::advice, "See a run recorded on a GPU", files_.opener_of("gemm"));
    }
}

void MainWindow::show_activity() {
    sidebar_->show_activity();
    activity_->setText(qt(controller_.busy() ? controller_.progress().activity : controller_.summary()));
    std::ranges::for_each(machine_pages_, &Page::invalidate);
    lessons_->follow_controller();
}

void MainWindow::show_run() {
    const Run* run = workspace_.current().get();
    setWindowTitle(run != nullptr ? qt(run->name + (run->unsaved ? " (not saved)" : "") + " – Breakeven")
                                  : "Breakeven");
    for (QAction* action : need_a_run_) {
        action->setEnabled(!workspace_.empty());
    }
    show_stack();
    if (!controller_.running() && workspace_.unsaved_runs().empty()) {
        controller_.release_autosave();
    }
}

void MainWindow::remember_settings() {
    if (sidebar_->form().plan()) {
        preferences_.plan = sidebar_->form().typed();
    }
    preferences_.via = sidebar_->via().command();
    preferences_.geometry = saveGeometry();
    preferences_.store();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!files_.confirm_leaving()) {
        event->ignore();
        return;
    }
    controller_.stop();
    controller_.release_autosave();
    remember_settings();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!files_in(*event->mimeData()).empty()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    files_.open(files_in(*event->mimeData()));
}

} // namespace breakeven
