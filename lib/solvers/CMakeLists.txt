# solvers.h says why these are a module.
pkg_check_modules(clp REQUIRED IMPORTED_TARGET clp>=1.17 coinutils)
find_library(NOMP_DSDP dsdp REQUIRED)
find_path(NOMP_DSDP_INCLUDE dsdp5.h PATH_SUFFIXES dsdp REQUIRED)
find_library(NOMP_OPENBLAS openblas REQUIRED)

add_library(nomp_solvers MODULE semidefinite.cc solvers.cc sparsest_row.cc)
target_include_directories(nomp_solvers PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(nomp_solvers SYSTEM PRIVATE ${NOMP_DSDP_INCLUDE})
target_link_libraries(nomp_solvers PRIVATE ${NOMP_DSDP} ${NOMP_OPENBLAS} PkgConfig::clp)
export_listed(nomp_solvers)
# A module has no soname, so its name holds the version.
set_property(TARGET nomp_solvers PROPERTY SOVERSION)
set_property(TARGET nomp_solvers PROPERTY OUTPUT_NAME nomp_solvers-${PROJECT_VERSION})
