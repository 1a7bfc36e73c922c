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
target_link_libraries(bare_cpu PRIVATE breakeven_openblas OpenMP::OpenMP_CXX)
target_compile_options(bare_cpu PRIVATE -O3)
add_dependencies(breakeven-benchmark bare_cpu breakeven-cli cpu_runners)
configure_file(references/frameworks.py ${PROJECT_BINARY_DIR}/tests/frameworks.py COPYONLY)

if(CUDAToolkit_FOUND)
    breakeven_benchmark_program(bare_cuda references/bare_cuda.cpp)
    target_link_libraries(bare_cuda PRIVATE CUDA::cudart_static CUDA::cublas)
    add_dependencies(breakeven-benchmark bare_cuda breakeven-runner-cuda)
endif()
