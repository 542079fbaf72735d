# Uses the library as a user's project would, with both sanitizers.
cmake_minimum_required(VERSION 3.20)
project(mutate LANGUAGES C CXX)

add_compile_options(-O1 -Werror -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
set(CMAKE_BUILD_TYPE Debug)
set(CMAKE_C_FLAGS_DEBUG "")
set(CMAKE_CXX_FLAGS_DEBUG "")
set(GHTT_SHARED OFF CACHE BOOL "")
add_subdirectory(../../ros2_ws/src/gh_tinytrack gh_tinytrack)

add_executable(mutate mutate.c)
target_link_libraries(mutate PRIVATE gh_tinytrack::gh_tinytrack)
