find_package(GTest REQUIRED)
# The system's own Python comes first, since that is the one its packages are installed for.
find_program(SEEDREEL_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.cpp)
add_library(readers OBJECT fuzz/readers.cpp)
target_link_libraries(readers PUBLIC seedreel_lib)
seedreel_compile_as_cold(readers)
target_include_directories(readers PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(unit_tests $<TARGET_OBJECTS:seedreel_hot> ${sources})
seedreel_compile_as_unit(unit_tests unit ${sources})
seedreel_compile_as_cold(unit_tests)
target_link_libraries(unit_tests PRIVATE readers GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE SEEDREEL_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")

add_library(fuzz_entry OBJECT fuzz/entry.cpp)
target_link_libraries(fuzz_entry PUBLIC readers)
if(SEEDREEL_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer $<TARGET_OBJECTS:seedreel_hot>)
  target_link_libraries(fuzzer PRIVATE fuzz_entry readers)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# Libraries that the command-line tests preload, to stand in for other machines.
file(GLOB mocks CONFIGURE_DEPENDS cli/mocks/*.cpp)
foreach(source IN LISTS mocks)
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

add_test(NAME unit COMMAND unit_tests --gtest_brief=1)
add_test(NAME goldens COMMAND seedreel check ${CMAKE_CURRENT_SOURCE_DIR}/goldens/suite.toml
                              --report ${PROJECT_BINARY_DIR}/report)
add_test(NAME cli COMMAND ${SEEDREEL_PYTHON} -m pytest -q -rfEs -n auto -p no:cacheprovider
                          ${CMAKE_CURRENT_SOURCE_DIR}/cli)

get_property(names DIRECTORY PROPERTY TESTS)
set(environment
    SEEDREEL=$<TARGET_FILE:seedreel>
    PYTHONPYCACHEPREFIX=${CMAKE_CURRENT_BINARY_DIR}/python-cache
    OPENBLAS_NUM_THREADS=1
    SEEDREEL_SANITIZE=${SEEDREEL_SANITIZE}
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0
    TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/threads.supp:ignore_noninstrumented_modules=1)
set_tests_properties(${names} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 10800)
