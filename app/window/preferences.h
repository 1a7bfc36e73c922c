#pragma once

#include <QByteArray>
#include <QStringList>
#include <filesystem>
#include <optional>

#include "app/charts/picture.h"
#include "engine/recording/typed_plan.h"

namespace breakeven {

/// What the window remembers from one start to the next. A damaged file gives the defaults.
struct Preferences {
    /// Empty until the user chooses; the desktop's theme is followed meanwhile.
    std::optional<bool> dark;
    std::optional<TypedPlan> plan;
    QByteArray geometry;
    PictureStyle picture;
    QString folder;
    QStringList recent_files;
    /// The last run was neither saved nor knowingly left, so the window must have been killed.
    bool run_at_risk = false;

    static Preferences load();
    void store() const;
};

/// Where each run is copied as it is measured.
std::filesystem::path journal_folder();

} // namespace breakeven
