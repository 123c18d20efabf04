cmake_minimum_required(VERSION 3.21)
project(seedreel VERSION 1.2.0 LANGUAGES CXX
        DESCRIPTION "Headless renderer of seeded worms, pipes and platform scenes")

option(SEEDREEL_TESTS "Build the tests" OFF)
option(SEEDREEL_WERROR "Treat warnings as errors" OFF)
option(SEEDREEL_HEADER_ONLY "Use fmt and toml++ without their compiled libraries, as libc++ needs on Debian" OFF)
set(SEEDREEL_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The same pixels everywhere: no fused multiply-add and no reordering, whatever flags come from outside.
add_compile_options(-fno-fast-math -ffp-contract=off)
# These change no result, and let loops with roots and comparisons become vector code.
add_compile_options(-fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
                    -Wnon-virtual-dtor $<$<BOOL:${SEEDREEL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlapping copies inside std::string's own operators (GCC bug 105329).
  add_compile_options(-Wno-restrict)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # It finds libstdc++ 12's own std::stable_sort calling a deprecated function.
  add_compile_options(-Wno-deprecated-declarations)
  # Otherwise Clang 19 leaves out the constructors that a SEEDREEL_VECTOR_CODE function calls, and the link fails.
  add_compile_options("SHELL:-Xclang -mno-constructor-aliases")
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

# Compiles sources as one unit, so that their headers are read once and their templates are instantiated once. In return,
# names in anonymous namespaces must differ within a unit.
function(seedreel_compile_as_unit target unit)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${unit})
endfunction()

# Sets a target up for cold code, which runs once for a scene or a frame and never for each pixel or sample. An optimised
# build compiles it with -Og, in half the time that -O3 takes. All such targets share the library's precompiled header.
function(seedreel_compile_as_cold target)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
  if(NOT target STREQUAL seedreel_lib)
    target_precompile_headers(${target} REUSE_FROM seedreel_lib)
  endif()
endfunction()

# ccache can cache a unit that uses a precompiled header only with these settings.
find_program(SEEDREEL_CCACHE ccache)
if(SEEDREEL_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${SEEDREEL_CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>"
                      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

add_subdirectory(lib)
add_subdirectory(app)
if(SEEDREEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
