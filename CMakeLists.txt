cmake_minimum_required(VERSION 3.22)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

project(test65 VERSION 0.1.0 LANGUAGES CXX)

option(TEST65_WERROR "Treat compiler warnings in src/ as errors" OFF)
option(TEST65_TESTS "Configure the project's own tests" OFF)
set(TEST65_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")
option(TEST65_STATIC "Link statically where that is possible" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# Assertions guard verdicts, so they stay in optimised builds.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(TEST65_SANITIZE)
  add_compile_options(-fsanitize=${TEST65_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS TEST65_SANITIZED)
  add_link_options(-fsanitize=${TEST65_SANITIZE})
  set(TEST65_STATIC OFF)
endif()

include(cmake/dependencies.cmake)
add_subdirectory(src)

if(TEST65_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
