# Finds the libraries, and names each missing one with how to get it.

function(test65_missing name debian homebrew vcpkg)
  message(SEND_ERROR "${name} was not found. Install it with one of:\n"
                     "  apt-get install ${debian}\n  brew install ${homebrew}\n  vcpkg install ${vcpkg}\n")
endfunction()

find_package(Threads REQUIRED)

find_package(fmt 8 QUIET)
if(NOT fmt_FOUND)
  test65_missing(fmt libfmt-dev fmt fmt)
endif()

find_package(CLI11 2 QUIET)
if(NOT CLI11_FOUND)
  test65_missing(CLI11 libcli11-dev cli11 cli11)
endif()

find_package(nlohmann_json 3.10 QUIET)
if(NOT nlohmann_json_FOUND)
  test65_missing("nlohmann JSON" nlohmann-json3-dev nlohmann-json nlohmann-json)
endif()

find_package(pugixml QUIET)
if(NOT pugixml_FOUND)
  test65_missing(pugixml libpugixml-dev pugixml pugixml)
elseif(TARGET pugixml::static)
  set(TEST65_PUGIXML pugixml::static)
else()
  set(TEST65_PUGIXML pugixml::pugixml)
endif()

find_package(asmjit QUIET)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(TEST65_JIT_HOST x64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  set(TEST65_JIT_HOST a64)
else()
  set(TEST65_JIT_HOST none)
  message(STATUS "There is no JIT for ${CMAKE_SYSTEM_PROCESSOR}: test65 will interpret.")
endif()
if(NOT TEST65_JIT_HOST STREQUAL none AND NOT asmjit_FOUND)
  set(TEST65_JIT_HOST none)
  message(WARNING "asmjit was not found, so test65 will interpret. For the JIT, install it with one of:\n"
                  "  apt-get install libasmjit-dev\n  vcpkg install asmjit\n")
endif()

if(TEST65_TESTS)
  find_package(GTest QUIET)
  if(NOT GTest_FOUND)
    test65_missing(GoogleTest libgtest-dev googletest gtest)
  endif()
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
endif()
