# Gives a game the static libraries seq::seq and seq::runtime. The Makefile is the project's own
# build, with seqrun and the tests; docs/building.md describes both.
cmake_minimum_required(VERSION 3.21)

file(STRINGS include/seq.h version_line REGEX "define SEQ_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(seq VERSION ${version} LANGUAGES C)

option(SEQ_INSTALL "Install the libraries, the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})

# A release carries its generated sources. A checkout makes them with flex, bison and a small program.
set(gen ${PROJECT_SOURCE_DIR}/generated)
if(NOT EXISTS ${gen})
    set(gen ${PROJECT_BINARY_DIR}/generated)
    set(generate TRUE)
endif()

function(seq_compile_exactly target)
    target_include_directories(${target} PRIVATE include src ${gen})
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    # These follow the game's own flags, so that nothing there changes a result's bits.
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise /utf-8
            $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
        target_link_libraries(${target} PRIVATE m)
    endif()
endfunction()

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS
    src/base/*.c src/program/*.c src/motion/*.c src/vm/*.c)
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS src/compiler/*.c src/tools/*.c)
list(FILTER compiler_sources EXCLUDE REGEX "src/tools/editor/[^/]*$")
set(generator_source ${runtime_sources})
list(FILTER generator_source INCLUDE REGEX "ease_generate\\.c$")
list(REMOVE_ITEM runtime_sources ${generator_source})

if(generate)
    if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
        message(FATAL_ERROR "To cross-compile seq, use a release archive, which `make dist` writes.")
    endif()
    find_package(BISON 3.6 REQUIRED)
    find_package(FLEX REQUIRED)
    file(MAKE_DIRECTORY ${gen})
    bison_target(parser grammar/seq.y ${gen}/parser.c DEFINES_FILE ${gen}/parser.h)
    flex_target(scanner grammar/seq.l ${gen}/scanner.c DEFINES_FILE ${gen}/scanner.h)
    file(GLOB base_sources src/base/*.c)
    add_executable(seq_ease_generate ${generator_source} ${base_sources})
    seq_compile_exactly(seq_ease_generate)
    add_custom_command(OUTPUT ${gen}/ease_tables.c DEPENDS seq_ease_generate
        COMMAND seq_ease_generate > ${gen}/ease_tables.c)
endif()

# The runtime is compiled as one file, so that its hot paths need no link-time optimisation.
add_library(seq_objects OBJECT ${runtime_sources} ${gen}/ease_tables.c)
seq_compile_exactly(seq_objects)
set_target_properties(seq_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(seq_objects PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fno-tree-slp-vectorize>)
target_compile_definitions(seq_objects PRIVATE SEQ_NO_SLP_VECTORIZE)

add_library(seq STATIC $<TARGET_OBJECTS:seq_objects> ${compiler_sources} ${gen}/parser.c ${gen}/scanner.c)
add_library(seq_runtime STATIC $<TARGET_OBJECTS:seq_objects>)
set_target_properties(seq_runtime PROPERTIES OUTPUT_NAME seq-runtime EXPORT_NAME runtime)
add_library(seq::seq ALIAS seq)
add_library(seq::runtime ALIAS seq_runtime)

include(GNUInstallDirs)
foreach(library seq seq_runtime)
    seq_compile_exactly(${library})
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

if(SEQ_INSTALL)
    set(package ${CMAKE_INSTALL_LIBDIR}/cmake/seq)
    set(VERSION ${PROJECT_VERSION})
    configure_file(src/seqConfigVersion.cmake.in seqConfigVersion.cmake @ONLY)
    install(TARGETS seq seq_runtime EXPORT seqConfig)
    install(EXPORT seqConfig NAMESPACE seq:: DESTINATION ${package})
    install(FILES ${PROJECT_BINARY_DIR}/seqConfigVersion.cmake DESTINATION ${package})
    install(DIRECTORY include/ TYPE INCLUDE)
endif()
