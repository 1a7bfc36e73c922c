#include "app/window/state/preferences.h"

#include <QSettings>
#include <QStandardPaths>

#include "app/window/widgets/builders.h"

namespace breakeven::window {
namespace {

constexpr auto plan_fields = std::to_array<std::pair<const char*, std::string input::TypedPlan::*>>({
    {"plan/operation", &input::TypedPlan::operation},
    {"plan/shape", &input::TypedPlan::shape},
    {"plan/batch", &input::TypedPlan::batch},
    {"plan/precision", &input::TypedPlan::precision},
    {"plan/transpose", &input::TypedPlan::transpose},
    {"plan/transfer", &input::TypedPlan::transfer},
    {"plan/device", &input::TypedPlan::device},
    {"plan/threads", &input::TypedPlan::threads},
    {"plan/budget", &input::TypedPlan::budget},
    {"plan/tolerance", &input::TypedPlan::tolerance},
    {"plan/case-limit", &input::TypedPlan::case_limit},
});

QString settings_file() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/breakeven/window.ini";
}

std::optional<input::TypedPlan> read_plan(const QSettings& settings) {
    input::TypedPlan typed{.cold = settings.value("plan/cold").toBool()};
    for (const auto& [key, field] : plan_fields) {
        typed.*field = settings.value(key).toString().toStdString();
    }
    if (settings.contains("plan/size")) {
        typed.size = settings.value("plan/size").toString().toStdString();
    }
    try {
        input::parse_plan(typed);
        return typed;
    } catch (const FieldError&) {
        return std::nullopt;
    }
}

} // namespace

Preferences Preferences::load() {
    const QSettings settings(settings_file(), QSettings::IniFormat);
    Preferences loaded{.plan = read_plan(settings),
                       .geometry = settings.value("geometry").toByteArray(),
                       .folder = settings.value("folder").toString(),
                       .recent_files = settings.value("recent").toStringList(),
                       .via = settings.value("via").toString()};
    if (settings.contains("dark")) {
        loaded.dark = settings.value("dark").toBool();
    }
    const QSize least(charts::PictureStyle::least_side, charts::PictureStyle::least_side);
    const QSize most(charts::PictureStyle::most_side, charts::PictureStyle::most_side);
    loaded.picture = {
        settings.value("picture/size", charts::PictureStyle{}.size).toSize().expandedTo(least).boundedTo(most),
        settings.value("picture/dark").toBool()};
    return loaded;
}

void Preferences::store() const {
    QSettings settings(settings_file(), QSettings::IniFormat);
    settings.clear();
    if (dark) {
        settings.setValue("dark", *dark);
    }
    if (plan) {
        for (const auto& [key, field] : plan_fields) {
            settings.setValue(key, qt((*plan).*field));
        }
        if (plan->size) {
            settings.setValue("plan/size", qt(*plan->size));
        }
        settings.setValue("plan/cold", plan->cold);
    }
    settings.setValue("geometry", geometry);
    settings.setValue("picture/size", picture.size);
    settings.setValue("picture/dark", picture.dark);
    settings.setValue("folder", folder);
    settings.setValue("recent", recent_files);
    settings.setValue("via", via);
}

std::filesystem::path autosave_folder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() + "/breakeven/runs";
}

} // namespace breakeven::window
