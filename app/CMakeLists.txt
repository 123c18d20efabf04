find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp commands/*.cpp)
add_executable(seedreel $<TARGET_OBJECTS:seedreel_hot> ${sources})
seedreel_compile_as_unit(seedreel app ${sources})
seedreel_compile_as_cold(seedreel)
add_executable(seedreel::seedreel ALIAS seedreel)
set_target_properties(seedreel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                          INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(seedreel PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(seedreel PRIVATE SEEDREEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(seedreel PRIVATE seedreel_lib CLI11::CLI11)

if(PROJECT_IS_TOP_LEVEL)
  include(packaging/install.cmake)
endif()
