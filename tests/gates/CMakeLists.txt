add_executable(gate_harness harness/decimal.cpp harness/interrupts.cpp harness/lorenz.cpp harness/main.cpp
                            harness/nestest.cpp harness/running.cpp)
target_link_libraries(gate_harness PRIVATE test65_machine)
set_target_properties(gate_harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME gates.own COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${runnable_build}
                                --only own/)
set_tests_properties(gates.own PROPERTIES ENVIRONMENT TEST65_JIT_HOST=${TEST65_JIT_HOST})
