cmake_minimum_required(VERSION 3.20)
project(water LANGUAGES C Fortran)
find_package(xc-integrate 0.1 REQUIRED)

foreach(linkage shared static)
  add_executable(c-${linkage} water.c)
  target_link_libraries(c-${linkage} PRIVATE xc-integrate::${linkage} m)

  add_executable(fortran-${linkage} water.f90)
  target_link_libraries(fortran-${linkage} PRIVATE xc-integrate::fortran xc-integrate::${linkage})
  # Each of the two builds compiles the example's own module.
  set_target_properties(fortran-${linkage} PROPERTIES Fortran_MODULE_DIRECTORY ${linkage})
endforeach()
