cmake_minimum_required(VERSION 3.21)
project(seedreel VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Headless renderer of seeded worms, pipes and platform scenes")

option(SEEDREEL_TESTS "Build the tests" OFF)
option(SEEDREEL_WERROR "Treat warnings as errors" OFF)
set(SEEDREEL_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The same pixels everywhere: no fused multiply-add and no reordering, whatever flags come from outside.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
                    -Wnon-virtual-dtor $<$<BOOL:${SEEDREEL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlapping copies inside std::string's own operators (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # A parent project with no build type still gets a renderer that is fast enough to use.
  add_compile_options(-O3)
endif()
if(SEEDREEL_SANITIZE)
  add_compile_options(-fsanitize=${SEEDREEL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(SEEDREEL_NO_CLONES _GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SEEDREEL_SANITIZE})
endif()

add_subdirectory(lib)
add_subdirectory(app)
if(SEEDREEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
