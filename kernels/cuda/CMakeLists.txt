# CMake 3.25.1 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

# The only program that links CUDA. It never links libcuda, so that it starts without a driver and can say so.
breakeven_sources(sources . routines)
# Not an archive, whose linker would leave out the files that only add rows to the table.
add_library(breakeven_cuda OBJECT ${sources})
# cuSOLVER loads cuSPARSE anyway, so linking that costs no time. cuFFT is loaded when it is first used.
target_link_libraries(breakeven_cuda PUBLIC
    breakeven_code CUDA::cudart_static CUDA::cublas CUDA::cusolver CUDA::cusparse ${CMAKE_DL_LIBS})
target_include_directories(breakeven_cuda SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
target_compile_options(breakeven_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr>")
breakeven_program(breakeven-runner-cuda ${BREAKEVEN_RUNNER_DIR} runner/main.cpp)
target_link_libraries(breakeven-runner-cuda PRIVATE breakeven_cuda)
set_target_properties(breakeven-runner-cuda PROPERTIES INSTALL_RPATH "/usr/local/cuda/lib64")

# The runner of the user's Python on a GPU. It links none of CUDA's libraries, since Python's bring their own.
breakeven_python_runner(breakeven-python-cuda python/main.cpp check.cpp cupti.cpp monitor.cpp timeline.cpp tracer.cpp)
target_link_libraries(breakeven-python-cuda PRIVATE CUDA::cudart_static)
target_include_directories(breakeven-python-cuda SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
add_dependencies(breakeven-runner-cuda breakeven-python-cuda)
