# Each folder includes only folders listed above it.
breakeven_library(breakeven_platform platform fmt::fmt Threads::Threads PkgConfig::hwloc ${CMAKE_DL_LIBS})
breakeven_library(breakeven_model model breakeven_platform)
breakeven_library(breakeven_catalogue catalogue breakeven_model)
breakeven_library(breakeven_operations operations breakeven_catalogue)
breakeven_library(breakeven_recording recording breakeven_operations nlohmann_json::nlohmann_json)
breakeven_library(breakeven_protocol protocol breakeven_recording)
breakeven_library(breakeven_input input breakeven_recording)
breakeven_library(breakeven_measure measure breakeven_protocol)
breakeven_library(breakeven_predict predict breakeven_recording)
breakeven_library(breakeven_analysis analysis breakeven_predict)
breakeven_library(breakeven_runners runners breakeven_protocol)
breakeven_library(breakeven_schedule schedule breakeven_runners breakeven_analysis breakeven_input)
breakeven_library(breakeven_remote remote breakeven_schedule)
breakeven_library(breakeven_report report breakeven_analysis breakeven_input)
breakeven_library(breakeven_lessons lessons breakeven_report)

# Only runners link OpenMP: with OMP_PROC_BIND set, merely loading it binds a program, and its children, to one core.
target_link_libraries(breakeven_measure PUBLIC OpenMP::OpenMP_CXX)
