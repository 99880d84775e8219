cmake_minimum_required(VERSION 3.25)
project(nomp VERSION 0.2.0 LANGUAGES CXX)

option(NOMP_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(NOMP_UNITY "Compile the files of a folder together, which halves a cold build" ON)
option(NOMP_WERROR "Treat warnings as errors" OFF)
option(NOMP_SANITIZE "Build under AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Unoptimised kernels are far slower, which a project with no build type would not expect of a library.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O3)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CMake pads a path that it will rewrite on installing with empty entries, which the loader takes for the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
# The program finds its library beside it, and the libraries find the solvers' module. So a copy of those goes on running
# while the checkout is rebuilt.
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra -Wshadow -Wnon-virtual-dtor $<$<BOOL:${NOMP_WERROR}>:-Werror>)
# A multiply-add is fused only where a kernel says so, whichever compiler builds it.
add_compile_options(-ffp-contract=off -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies inside std::string's own operators.
  add_compile_options(-Wno-restrict)
endif()

if(NOMP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1 -D_GLIBCXX_ASSERTIONS)
  # libFuzzer comes with Clang.
  string(COMPARE EQUAL ${CMAKE_CXX_COMPILER_ID} Clang NOMP_FUZZ)
  add_link_options(-fsanitize=address,undefined)
endif()

# These are the lowest versions that are tested. A library without a CMake package is found by pkg-config.
if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19))
  message(FATAL_ERROR "nomp needs GCC 12 or Clang 19, or a later one. environment.yml brings one.")
endif()
# Eigen, oneTBB and others would take no later major version than the one asked for.
macro(find_at_least package version)
  find_package(${package} REQUIRED ${ARGN})
  if(${package}_VERSION VERSION_LESS ${version})
    message(FATAL_ERROR "nomp needs ${package} ${version} or later, but found ${${package}_VERSION}.")
  endif()
endmacro()
# In an environment from environment.yml, the system's headers must not meet its libraries.
if(EXISTS "$ENV{CONDA_PREFIX}/lib/pkgconfig/vips.pc")
  list(PREPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
  list(APPEND CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
endif()
find_package(PkgConfig REQUIRED)
find_at_least(fmt 9.1)
find_at_least(Eigen3 3.4 NO_MODULE)
find_at_least(TBB 2021.8)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Otherwise its core.h has no fmt::format. format.h would slow the build with earlier versions.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

# A shared library exports what its folder's exports.map lists. Its soname holds the whole version, because the public
# structs change between releases, and a program must never load a release that it was not built against.
function(export_listed library)
  set(list ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(${library} PRIVATE LINKER:--version-script=${list})
  set_target_properties(${library} PROPERTIES LINK_DEPENDS ${list} SOVERSION ${PROJECT_VERSION})
endfunction()

# Most of a build's time goes into the standard library's and Eigen's templates, once for each file. So the files of a
# folder are compiled as one, and so are all that use Eigen. Their private names must therefore differ. A file that
# Highway includes once for each instruction set, or that has options of its own, stays alone.
function(compile_by_folder library)
  set_target_properties(${library} PROPERTIES UNITY_BUILD ${NOMP_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    string(REGEX MATCH "^[a-z_]+" group ${path})
    file(STRINGS ${source} includes REGEX "^#include")
    if(includes MATCHES "Eigen/|linalg/eigen.h")
      set(group eigen)
    endif()
    if(NOT includes MATCHES "foreach_target")
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

add_subdirectory(lib/solvers)
add_subdirectory(lib/nomp)
# A project that fetches nomp gets the numerics alone.
if(PROJECT_IS_TOP_LEVEL OR NOMP_TESTS)
  add_subdirectory(lib/harness)
  add_subdirectory(experiments/runner)
  if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
    add_subdirectory(lib/python)
  else()
    include(cmake/install.cmake)
  endif()
endif()
if(NOMP_TESTS)
  add_subdirectory(tests)
endif()
