#pragma once

#include "app/charts/scene.h"

namespace breakeven::charts {

/// With one size there are no curves, so each point gets a column: named under it if there is one series, and grouped
/// by series if there are several. Any other chart comes back as it is.
Chart in_columns_if_one_size(const Scene& scene, Chart chart);

} // namespace breakeven::charts
