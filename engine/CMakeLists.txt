# Each folder includes only folders listed above it.
breakeven_library(breakeven_model model fmt::fmt)
breakeven_library(breakeven_operations operations breakeven_model)
breakeven_library(breakeven_recording recording breakeven_operations nlohmann_json::nlohmann_json)
breakeven_library(breakeven_measure measure breakeven_recording Threads::Threads)
breakeven_library(breakeven_analysis analysis breakeven_recording)
breakeven_library(breakeven_sweep sweep breakeven_analysis Threads::Threads)
breakeven_library(breakeven_report report breakeven_analysis)
breakeven_library(breakeven_lessons lessons breakeven_report)

# Only runners link OpenMP: with OMP_PROC_BIND set, merely loading it binds a program, and its children, to one core.
target_link_libraries(breakeven_measure PUBLIC OpenMP::OpenMP_CXX)
