# Builds the C libraries with cargo, and installs them with the header, the Fortran module, a CMake package and
# a pkg-config file.
cmake_minimum_required(VERSION 3.20)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH crates)
cmake_path(GET crates PARENT_PATH workspace)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(xc-integrate VERSION ${version} DESCRIPTION "Exchange-correlation integration on CPUs and GPUs" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_program(CARGO cargo REQUIRED)
set(CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(CARGO_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(CARGO_SELECTION "--package;xc-integrate-c" CACHE STRING "What cargo builds; it must include xc-integrate-c")

add_custom_target(libraries ALL USES_TERMINAL VERBATIM WORKING_DIRECTORY "${workspace}"
  COMMAND "${CARGO}" build --locked --profile ${CARGO_PROFILE} --target-dir "${CARGO_TARGET_DIR}" ${CARGO_SELECTION})

string(REGEX REPLACE "^dev$" debug folder ${CARGO_PROFILE})
set(built "${CARGO_TARGET_DIR}/${folder}")
install(FILES "${built}/libxci.a" TYPE LIB)
if(APPLE)
  set(shared_name libxci.dylib)
  set(system_libraries -lobjc -Wl,-framework,Foundation,-framework,Metal,-framework,QuartzCore,-framework,CoreGraphics)
  install(PROGRAMS "${built}/${shared_name}" TYPE LIB)
else()
  # build.rs records this name in the library.
  set(shared_name libxci.so.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  set(system_libraries -lutil -lrt -lpthread -lm -ldl)
  install(PROGRAMS "${built}/libxci.so" TYPE LIB RENAME ${shared_name})
  file(CREATE_LINK ${shared_name} "${PROJECT_BINARY_DIR}/libxci.so" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/libxci.so" TYPE LIB)
endif()
# The module is installed as source, since a compiled one suits only one compiler.
install(FILES include/xc_integrate.h fortran/xc_integrate.f90 TYPE INCLUDE)

# Both descriptions find the rest from their own place, so the prefix can be chosen late, or moved.
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/xc-integrate")
configure_package_config_file(cmake/xc-integrate-config.cmake.in xc-integrate-config.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(xc-integrate-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/xc-integrate-config.cmake"
  "${PROJECT_BINARY_DIR}/xc-integrate-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH headers_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " " system_flags)
configure_file(cmake/xc-integrate.pc.in xc-integrate.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/xc-integrate.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
