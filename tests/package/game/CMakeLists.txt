# A game that gets seq in the way that its variables choose.
cmake_minimum_required(VERSION 3.24)
project(game CXX)
set(CMAKE_CXX_STANDARD 17)

include(FetchContent)
if(GIT_URL)
    FetchContent_Declare(seq GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(seq)
elseif(FOLDER)
    add_subdirectory(${FOLDER} seq)
else()
    find_package(seq ${VERSION} REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE seq::seq)

add_executable(bytecode_only game.cpp)
target_compile_definitions(bytecode_only PRIVATE RUNTIME_ONLY)
target_link_libraries(bytecode_only PRIVATE seq::runtime)
