# The Python tests start programs themselves. In a cross build they get a folder of the same layout, whose scripts start
# the emulator. Python is named by its path, because CTest would start Python3::Interpreter in the emulator too.
set(runnable_build ${PROJECT_BINARY_DIR})
set(runnable_bin $<TARGET_FILE_DIR:test65>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(runnable_build ${PROJECT_BINARY_DIR}/emulated)
  set(runnable_bin ${runnable_build}/bin)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  foreach(program bin/test65 bin/sim6502 bin/6502_tester tests/gates/gate_harness)
    configure_file(support/emulated.sh.in ${runnable_build}/${program} @ONLY)
  endforeach()
endif()

add_executable(unit_tests
  support/drive.cpp
  support/program_generator.cpp
  support/random_program.cpp
  unit/arithmetic_test.cpp
  unit/cpu_test.cpp
  unit/encoding_sweep_test.cpp
  unit/jit_test.cpp
  unit/lane_numbers_test.cpp
  unit/random_programs_test.cpp
  unit/safety_net_test.cpp
  unit/symbols_test.cpp
  unit/text_test.cpp)
target_include_directories(unit_tests PRIVATE .)
target_link_libraries(unit_tests PRIVATE test65_lanes test65_machine GTest::gtest_main)
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

include(GoogleTest)
gtest_discover_tests(unit_tests TEST_PREFIX unit. DISCOVERY_MODE PRE_TEST)

add_test(NAME long.random_programs COMMAND unit_tests --gtest_filter=RandomPrograms.*)
set_tests_properties(long.random_programs PROPERTIES LABELS slow ENVIRONMENT TEST65_RANDOM_SECONDS=1200)

set(engines interp)
if(NOT TEST65_JIT_HOST STREQUAL none)
  list(APPEND engines jit)
endif()

set(conformance_folders suite json text additions machines sweeps insight)
foreach(folder ${conformance_folders})
  foreach(engine auto ${engines})
    add_test(NAME conformance.${folder}.${engine} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/conformance
             COMMAND ${Python3_EXECUTABLE} run.py ${runnable_bin} ${folder} --engine ${engine})
  endforeach()
endforeach()

if(NOT TEST65_JIT_HOST STREQUAL none)
  add_test(NAME conformance.verified WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/conformance
           COMMAND ${Python3_EXECUTABLE} run.py ${runnable_bin} ${conformance_folders} --jit-verify)
endif()

add_subdirectory(gates)

add_test(NAME long.random_sweeps WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli
         COMMAND ${Python3_EXECUTABLE} -B -m unittest test_lanes)
set_tests_properties(long.random_sweeps PROPERTIES LABELS slow ENVIRONMENT
                     "TEST65_BIN=${runnable_bin};TEST65_JIT_HOST=${TEST65_JIT_HOST};TEST65_RANDOM_SWEEPS=10000")

file(GLOB command_tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli CONFIGURE_DEPENDS cli/test_*.py)
foreach(file ${command_tests})
  string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
  add_test(NAME cli.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli
           COMMAND ${Python3_EXECUTABLE} -B -m unittest test_${name})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT
                       "TEST65_BIN=${runnable_bin};TEST65_JIT_HOST=${TEST65_JIT_HOST}")
endforeach()
