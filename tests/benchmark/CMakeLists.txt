function(breakeven_benchmark_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE breakeven_settings)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

breakeven_sources(sources .)
breakeven_benchmark_program(breakeven-benchmark main.cpp ${sources})
target_link_libraries(breakeven-benchmark PRIVATE breakeven_remote)
breakeven_compile_together(breakeven-benchmark)

# The references link nothing of ours, and each is a process of its own, as a user's program would be.
breakeven_benchmark_program(bare_cpu references/bare_cpu.cpp)
find_library(LAPACKE_LIBRARY lapacke REQUIRED)
# OpenBLAS first, and kept even if only LAPACKE calls it, so that LAPACKE's calls find it before any other LAPACK.
target_link_libraries(bare_cpu PRIVATE -Wl,--no-as-needed breakeven_openblas ${OPENBLAS_LIBRARY} ${LAPACKE_LIBRARY} OpenMP::OpenMP_CXX)
target_compile_options(bare_cpu PRIVATE -O3)
add_dependencies(breakeven-benchmark bare_cpu breakeven-cli cpu_runners)
configure_file(references/frameworks.py ${PROJECT_BINARY_DIR}/tests/frameworks.py COPYONLY)

if(CUDAToolkit_FOUND)
    breakeven_benchmark_program(bare_cuda references/bare_cuda.cpp)
    target_link_libraries(bare_cuda PRIVATE CUDA::cudart_static CUDA::cublas)
    breakeven_benchmark_program(bare_timestamps references/bare_timestamps.cpp)
    find_library(CUPTI_LIBRARY cupti HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUPTI_INCLUDE_DIR}/../lib64 REQUIRED)
    target_include_directories(bare_timestamps SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
    target_link_libraries(bare_timestamps PRIVATE CUDA::cudart_static CUDA::cublas ${CUPTI_LIBRARY})
    add_dependencies(breakeven-benchmark bare_cuda bare_timestamps breakeven-runner-cuda)
endif()
