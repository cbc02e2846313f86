# How llama.cpp is built for the installers. CMake reads this inside llama.cpp's own project(), where
# a plain variable outranks the cache entries that llama-cpp-python forces.

# The default suits only the machine that compiles it. These are in Intel processors since 2013 and
# AMD's since 2015, and are ignored on Arm.
set(GGML_NATIVE OFF)
foreach(instructions SSE42 AVX AVX2 BMI2 FMA F16C)
    set(GGML_${instructions} ON)
endforeach()

# Two thirds of the compile, and nothing loads it.
set(LLAMA_BUILD_COMMON OFF)

# Elsewhere OpenMP's runtime is not something that a package can depend on.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(GGML_OPENMP OFF)
endif()
