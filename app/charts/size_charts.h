#pragma once

#include "app/charts/scene.h"

// The charts of measured sizes. Each needs a scene with a track. The selected series has all its lines; each of the
// others has the CPU's best and the selected mode, so that many stay readable.

namespace breakeven::charts {

Chart time_chart(const Scene& scene);
Chart speedup_chart(const Scene& scene);
Chart throughput_chart(const Scene& scene);
Chart roofline_chart(const Scene& scene);
/// The selected series against its baseline.
Chart ratio_chart(const Scene& scene);

ChartAxis size_axis(const analysis::Curves& curves);
/// The unit of the throughput chart.
Unit rate_of(const Scene& scene);
/// Why the series has no GPU time to draw.
std::string gpu_absence(const analysis::Curves& curves);

} // namespace breakeven::charts
