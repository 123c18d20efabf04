find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
# The versions of FFmpeg 5.1.
pkg_check_modules(LIBAV REQUIRED libavcodec>=59.37 libavformat>=59.27 libavfilter>=8.44 libavutil>=57.28
                  libswresample>=4.7 libswscale>=6.7)
pkg_check_modules(RSVG REQUIRED librsvg-2.0>=2.54 fontconfig)
# One at a time: a single call looks for each library in the folders of all, and may pair one copy's headers with
# another copy's code.
foreach(module libisal spng>=0.7 libxxhash zlib pugixml libjpeg>=2.1 libexif harfbuzz>=4 fribidi>=1 gumbo zimg>=3
               lcms2 libwebp libwebpdemux OpenEXR>=3)
  string(REGEX MATCH "^[A-Za-z]+" name ${module})
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${module})
  list(APPEND pkg_config_libraries PkgConfig::${name})
endforeach()
find_library(NOISE_LIBRARY noise REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(GIF_LIBRARY gif REQUIRED)
# Mesa, libav, librsvg and libheif are opened at run time, and Highway and TinyGLTF are compiled from their
# headers, so only the headers are needed here.
foreach(header libnoise/noise.h stb/stb_image_write.h utf8.h csv.h gif_lib.h libheif/heif.h hwy/highway.h tiny_gltf.h
               GL/glcorearb.h EGL/egl.h)
  string(MAKE_C_IDENTIFIER "INCLUDE_${header}" folder)
  find_path(${folder} ${header} PATH_SUFFIXES utf8cpp REQUIRED)
  list(APPEND header_folders ${${folder}})
endforeach()

# Built-in scenes, shaders and the report's page become string literals.
file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/scenes/*.toml ${PROJECT_SOURCE_DIR}/scenes/*.csv draw/gl/shaders/*.glsl
     check/report/*.html)
set(EMBEDDED_FILES "")
foreach(path IN LISTS embedded)
  file(READ ${PROJECT_SOURCE_DIR}/${path} text)
  string(APPEND EMBEDDED_FILES "        {\"${path}\", R\"embedded(${text})embedded\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
endforeach()
configure_file(core/base/embedded.cpp.in embedded.cpp @ONLY)

# What all of the sources need to compile. They share it so that they can share a precompiled header.
add_library(seedreel_dependencies INTERFACE)
target_include_directories(seedreel_dependencies INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(seedreel_dependencies SYSTEM INTERFACE
                           ${header_folders} ${LIBAV_INCLUDE_DIRS} ${RSVG_INCLUDE_DIRS})
target_compile_definitions(seedreel_dependencies INTERFACE EGL_NO_X11)
if(SEEDREEL_HEADER_ONLY)
  set(fmt_library fmt::fmt-header-only)
else()
  set(fmt_library fmt::fmt)
  target_link_libraries(seedreel_dependencies INTERFACE tomlplusplus::tomlplusplus)
endif()
target_link_libraries(seedreel_dependencies INTERFACE ${fmt_library} nlohmann_json::nlohmann_json
                      ${pkg_config_libraries} ${NOISE_LIBRARY} ${CSV_LIBRARY} ${GIF_LIBRARY} ${CMAKE_DL_LIBS})

# These sources read scenes, plan work and write reports, so their speed does not matter. All others are hot.
set(cold_patterns
    "(core/system|scene|run|post/text|io/image/svg|check/report|check/golden|kinds/tiled|kinds/gltf)/.*"
    "core/base/(error|text)" "core/params/(asset|decode_text|document|fields|json|keys|palette|track|units)"
    "post/layers/layer_keys" "post/lens/lens"
    "io/([a-z_]+|image/(svg|picture)|video/(encoder_options|libav|segment_file|splice|video_file|video_format))"
    "io/(decode/(frame_folder|libav_reader|packet_scan|rung_reader|truncation)|audio/sound_encoder|video/gif_palette)"
    "kinds/(registry|.*/(events|kind|limits|options))"
    "render/(frame_renderer|selection|sequence_source|stages/layer_stack)"
    "check/compare/(case_results|folder_comparison|tolerance|video_comparison)"
    "check/verify/(faults|frame_order|pipeline_inputs|playlist/.*|sound/tone_faults|timestamps|verdict_report|verify)")
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(hot_sources ${cold_sources})
foreach(pattern IN LISTS cold_patterns)
  list(FILTER hot_sources EXCLUDE REGEX "^${pattern}\\.cpp$")
endforeach()
list(REMOVE_ITEM cold_sources ${hot_sources})

add_library(seedreel_hot OBJECT ${hot_sources})
target_link_libraries(seedreel_hot PRIVATE seedreel_dependencies)

# A program that links this must list $<TARGET_OBJECTS:seedreel_hot> among its sources. The linker keeps the first
# copy of each inline function that it sees, and those objects come first, so it keeps the optimised copy.
add_library(seedreel_lib STATIC ${cold_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
seedreel_compile_as_cold(seedreel_lib)
target_precompile_headers(seedreel_lib PRIVATE <chrono> <condition_variable> <deque> <mutex> <numeric> <set> <thread>
                          <fmt/format.h> scene/scene.hpp)
target_link_libraries(seedreel_lib PUBLIC Threads::Threads seedreel_dependencies)

# Each of the nine folders is one unit of hot code and one of cold code.
foreach(source IN LISTS hot_sources cold_sources)
  string(REGEX MATCH "^[a-z]+" folder ${source})
  if(source IN_LIST hot_sources)
    seedreel_compile_as_unit(seedreel_hot hot_${folder} ${source})
  else()
    seedreel_compile_as_unit(seedreel_lib cold_${folder} ${source})
  endif()
endforeach()

# Highway compiles each of these once for every instruction set, so they cannot share a unit.
set_source_files_properties(draw/gl/raster/sample_shader.cpp draw/light/occlusion.cpp post/lens/disc_blur.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# This file is all TinyGLTF's code, most of which is never called.
set_source_files_properties(kinds/gltf/tiny_gltf.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS -O0)

# OpenEXR's interface is C++, and Debian builds it with libstdc++. The one file that uses it must be built so too.
if(CMAKE_CXX_FLAGS MATCHES "-stdlib=libc\\+\\+")
  set_source_files_properties(io/image/openexr.cpp PROPERTIES COMPILE_OPTIONS -stdlib=libstdc++
                              SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(seedreel_lib PRIVATE -l:libstdc++.so.6)
endif()

# This puts an FFmpeg outside the system, such as conda-forge's, on the run path. It brings a newer C++ library
# that it needs, and GNU libiconv, whose header hides the C library's.
target_link_directories(seedreel_lib PUBLIC ${LIBAV_LIBRARY_DIRS})
find_library(ICONV_LIBRARY iconv HINTS ${LIBAV_LIBRARY_DIRS})
if(ICONV_LIBRARY)
  target_link_libraries(seedreel_lib PRIVATE ${ICONV_LIBRARY})
endif()
