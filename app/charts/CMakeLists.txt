breakeven_library(breakeven_charts . breakeven_report Qt6::Widgets)
target_link_libraries(breakeven_charts PRIVATE Qt6::PrintSupport Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)
