# What `cmake --install` puts where, the Debian package that `cpack` makes of it, and the portable archive's launcher.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS seedreel EXPORT seedreel)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/seedreel)
install(EXPORT seedreel NAMESPACE seedreel:: FILE seedreelConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(seedreelConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/seedreelConfigVersion.cmake DESTINATION ${config_folder})
# Only the repository's README shows title.gif.
install(DIRECTORY manual/ DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN title.gif EXCLUDE)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/render-on-slurm TYPE BIN RENAME seedreel-on-slurm)

# Installs what the built program prints for these arguments.
function(install_printed folder name)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/printed/${name})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/printed)
  list(JOIN ARGN " " arguments)
  list(TRANSFORM CMAKE_CROSSCOMPILING_EMULATOR REPLACE ".+" "[[\\0]]" OUTPUT_VARIABLE emulator)
  list(JOIN emulator " " emulator)
  install(CODE "execute_process(COMMAND ${emulator} [[$<TARGET_FILE:seedreel>]] ${arguments}
                                OUTPUT_FILE [[${file}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()
install_printed(${CMAKE_INSTALL_MANDIR}/man1 seedreel.1 generate man)
install_printed(${CMAKE_INSTALL_DATADIR}/bash-completion/completions seedreel generate bash)
# zsh looks in vendor-completions under /usr, and in site-functions under any other prefix.
install(CODE [[
  set(zsh_functions site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "(^|/_CPack_Packages/.*)/usr/?$")
    set(zsh_functions vendor-completions)
  endif()]])
install_printed("${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_functions}" _seedreel generate zsh)
install_printed(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d seedreel.fish generate fish)
install_printed(${CMAKE_INSTALL_DATADIR}/seedreel scene.schema.json schema)

add_executable(launcher EXCLUDE_FROM_ALL packaging/launcher.cpp)
target_link_options(launcher PRIVATE -static -s)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The seedreel maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Draws through off-screen Mesa and writes PNG sequences or video, with the\nsame pixels on every machine.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Mesa, libav, librsvg and libheif are opened at run time, where dpkg-shlibdeps cannot see them.
# Mesa 25.1 and later have only EGL, which is three packages.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libosmesa6 | libegl1, libosmesa6 | libegl-mesa0, libosmesa6 | libgl1-mesa-dri")
foreach(library libavcodec libavformat libavfilter libavutil libswresample libswscale)
  string(REGEX MATCH "^[0-9]+" major ${LIBAV_${library}_VERSION})
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${library}${major}")
endforeach()
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", librsvg2-2, libheif1, fonts-open-sans, fonts-dejavu-core")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
