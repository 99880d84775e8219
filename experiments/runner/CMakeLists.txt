find_at_least(CLI11 2.1)

add_library(nomp_main OBJECT main.cc)
target_include_directories(nomp_main PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(nomp_main PUBLIC CLI11::CLI11)

add_executable(nomp_program)
set_target_properties(nomp_program PROPERTIES OUTPUT_NAME nomp)
target_link_libraries(nomp_program PRIVATE nomp_main nomp_harness)
# shipped_specs.cc looks here until the program is installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/experiments ${PROJECT_BINARY_DIR}/specs SYMBOLIC)
# Nothing here is hot, and CLI11 takes a minute to optimise.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)
# To Ninja the target "nomp" is this program's file, so nothing else would ask for the library of that name.
add_dependencies(nomp_program nomp)
