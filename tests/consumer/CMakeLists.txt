# Another project that uses seedreel: an installed one, or one fetched from SEEDREEL_URL.
cmake_minimum_required(VERSION 3.21)
project(consumer NONE)

if(SEEDREEL_URL)
  include(FetchContent)
  FetchContent_Declare(seedreel GIT_REPOSITORY ${SEEDREEL_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(seedreel)
else()
  find_package(seedreel 1.0 REQUIRED)
endif()

add_custom_target(video ALL COMMAND seedreel::seedreel render pipes --size 360p --duration 1s -o pipes.mp4)
