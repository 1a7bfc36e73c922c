find_package(Eigen3 3.4 REQUIRED NO_MODULE)

# Debian installs each flavour of OpenBLAS in a folder of its own. Ours must share OpenMP's threads with Eigen.
find_library(OPENBLAS_LIBRARY openblas PATH_SUFFIXES openblas-openmp REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas-openmp openblas REQUIRED)
add_library(breakeven_openblas INTERFACE)
target_include_directories(breakeven_openblas SYSTEM INTERFACE ${OPENBLAS_INCLUDE_DIR})
target_link_libraries(breakeven_openblas INTERFACE ${OPENBLAS_LIBRARY})

add_library(breakeven_fftw_and_highway INTERFACE)
foreach(library fftw3_omp fftw3f_omp fftw3 fftw3f hwy_contrib hwy)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(breakeven_fftw_and_highway INTERFACE ${${library}_LIBRARY})
endforeach()

# What every CPU runner has, whichever libraries it links or loads.
breakeven_library(breakeven_cpu_common common breakeven_measure)
add_custom_target(cpu_runners)
breakeven_program(breakeven-runner-blas ${BREAKEVEN_RUNNER_DIR} blas/main.cpp)
target_link_libraries(breakeven-runner-blas PRIVATE breakeven_cpu_common)
breakeven_program(breakeven-runner-code ${BREAKEVEN_RUNNER_DIR} code/main.cpp)
target_link_libraries(breakeven-runner-code PRIVATE breakeven_cpu_common breakeven_code)
add_dependencies(cpu_runners breakeven-runner-blas breakeven-runner-code breakeven-python)

# Eigen fixes its instruction set when it is compiled, so there is one runner for each x86-64 level.
set(levels x86-64 x86-64-v3 x86-64-v4)
if(NOT BREAKEVEN_PORTABLE)
    include(CheckCXXSourceRuns)
    check_cxx_source_runs([[int main() { return !__builtin_cpu_supports("x86-64-v3"); }]] HOST_HAS_V3)
    check_cxx_source_runs([[int main() { return !__builtin_cpu_supports("x86-64-v4"); }]] HOST_HAS_V4)
    if(HOST_HAS_V4)
        set(levels x86-64-v4)
    elseif(HOST_HAS_V3)
        set(levels x86-64-v3)
    else()
        set(levels x86-64)
    endif()
endif()

breakeven_sources(sources .)
foreach(level IN LISTS levels)
    # File by file, since each takes a minute, and in one large file the compiler would inline less.
    # Not an archive, whose linker would leave out the files that only add rows to the table.
    add_library(breakeven_cpu_${level} OBJECT ${sources})
    target_link_libraries(breakeven_cpu_${level} PUBLIC
        breakeven_cpu_common Eigen3::Eigen breakeven_openblas breakeven_fftw_and_highway)
    # GCC 12 sees uninitialised values and overruns in Eigen's vector code that are not there.
    target_compile_options(breakeven_cpu_${level} PRIVATE
        -march=${level} -ffp-contract=fast -Wno-maybe-uninitialized -Wno-uninitialized -Wno-array-bounds)

    breakeven_program(breakeven-runner-${level} ${BREAKEVEN_RUNNER_DIR} main.cpp)
    target_link_libraries(breakeven-runner-${level} PRIVATE breakeven_cpu_${level})
    set_target_properties(breakeven-runner-${level} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(cpu_runners breakeven-runner-${level})
endforeach()

# For tests that call the routines in their own process.
list(GET levels 0 lowest_level)
add_library(breakeven_cpu ALIAS breakeven_cpu_${lowest_level})
