#include "app/window/state/exports.h"

#include <fmt/core.h>

#include <QByteArray>
#include <algorithm>

#include "engine/input/typed_values.h"
#include "engine/platform/write_file.h"
#include "engine/report/csv.h"
#include "engine/report/documents.h"

namespace breakeven {
namespace {

std::string html_report(const Scene& shown) {
    constexpr std::size_t most_series = 24;
    const Track& selected = shown.tracks[shown.track];
    const auto of_the_run = [&](const Track& track) {
        return track.curves.recording == selected.curves.recording && !track.curves.sizes.empty();
    };
    const bool brief = std::ranges::count_if(shown.tracks, of_the_run) > 2;
    Scene scene = shown;
    std::vector<ChartImage> images;
    for (std::size_t track = 0; track < scene.tracks.size() && images.size() < most_series; ++track) {
        if (!of_the_run(scene.tracks[track])) {
            continue;
        }
        scene.track = track;
        for (const View view : {View::time, View::speedup, View::throughput, View::roofline, View::reuse}) {
            const Figure figure = captioned(figure_of(scene, view), scene, view);
            if (!figure.charts.front().empty()) {
                const std::string png = figure_file(figure, PictureFormat::png, {.size = {1350, 900}});
                images.push_back(
                    {figure.subtitle, "image/png", QByteArray::fromStdString(png).toBase64().toStdString()});
            }
            if (brief) {
                break;
            }
        }
    }
    return to_html(*selected.curves.recording, selected.origin, images);
}

std::string bytes_for(const QString& ending, const Scene& scene, const Figure& figure, const PictureStyle& style) {
    for (const auto& [name, format] :
         {std::pair{".png", PictureFormat::png}, {".svg", PictureFormat::svg}, {".pdf", PictureFormat::pdf}}) {
        if (ending == name) {
            return figure_file(figure, format, style);
        }
    }
    if (ending == ".html" || ending == ".htm") {
        return html_report(scene);
    }
    if (ending == ".csv") {
        return to_csv(*scene.curves().recording);
    }
    if (ending == ".md") {
        return to_markdown(*scene.curves().recording, scene.tracks[scene.track].origin);
    }
    throw std::invalid_argument("The name of an export must end in .png, .svg, .pdf, .html, .csv or .md.");
}

} // namespace

void export_file(const std::filesystem::path& path, const Scene& scene, const Figure& figure,
                 const PictureStyle& style) {
    write_file(path, bytes_for(QString::fromStdString(path.extension()).toLower(), scene, figure, style));
}

QSize parse_picture_size(std::string_view text) {
    const Shape sides = parse_shape(text);
    if (sides.size() != 2 || !std::ranges::all_of(sides, [](Extent side) {
            return !side.swept && side.factor >= PictureStyle::least_side && side.factor <= PictureStyle::most_side;
        })) {
        throw std::invalid_argument(
            fmt::format("A picture's size is width × height in pixels, each from {} to {}, such as 1600x1100.",
                        PictureStyle::least_side, PictureStyle::most_side));
    }
    return {static_cast<int>(sides[0].factor), static_cast<int>(sides[1].factor)};
}

} // namespace breakeven
