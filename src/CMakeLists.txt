# One library for each folder. A library names what it may use; see docs/architecture.md.
function(test65_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRIVATE")
  list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  add_library(test65_${name} STATIC ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND test65_)
  target_link_libraries(test65_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()

add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffunction-sections -fdata-sections
                    $<$<BOOL:${TEST65_WERROR}>:-Werror>)

test65_library(base SOURCES diagnostic.cpp files.cpp format.cpp heap.cpp source.cpp streams.cpp text.cpp)
target_include_directories(test65_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Only fmt's headers: format.cpp holds its code, and a shared library would slow every start.
target_include_directories(test65_base SYSTEM PUBLIC
                           $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)

test65_library(cpu USES base SOURCES disassembler.cpp interpreter.cpp interpreter_cmos.cpp meter.cpp state.cpp step.cpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # These passes merge the interpreter's copies of its dispatch, and pack its registers into vectors.
  target_compile_options(test65_cpu PRIVATE -fno-gcse -fno-crossjumping -fno-tree-slp-vectorize)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # This pass merges them too.
  target_compile_options(test65_cpu PRIVATE "SHELL:-mllvm -simplifycfg-sink-common=false")
endif()

test65_library(jit USES cpu
               SOURCES both_ways.cpp builder.cpp checks.cpp decimal_tables.cpp flow_graph.cpp guesses.cpp ir_text.cpp jit.cpp junction.cpp
                       jit_compiling.cpp jit_retiring.cpp
                       known_bytes.cpp loop_bytes.cpp loops.cpp memory_access.cpp metering.cpp simplify.cpp translating_core.cpp
                       translator.cpp verifier.cpp)
if(NOT TEST65_JIT_HOST STREQUAL none)
  file(GLOB host_sources CONFIGURE_DEPENDS jit/codegen/*.cpp jit/${TEST65_JIT_HOST}/*.cpp)
  target_sources(test65_jit PRIVATE ${host_sources})
  target_link_libraries(test65_jit PRIVATE asmjit::asmjit)
else()
  target_sources(test65_jit PRIVATE jit/no_host.cpp)
endif()
if(TEST65_TESTS AND TEST65_JIT_HOST STREQUAL x64)
  # Linked to nothing: it gives clang-tidy the commands for the AArch64 host.
  file(GLOB a64_sources CONFIGURE_DEPENDS jit/a64/*.cpp)
  add_library(test65_jit_a64 OBJECT EXCLUDE_FROM_ALL ${a64_sources})
  target_link_libraries(test65_jit_a64 PRIVATE test65_cpu asmjit::asmjit)
endif()

test65_library(nes USES base SOURCES mapper.cpp)

test65_library(machine USES jit nes SOURCES c64_map.cpp engine.cpp machine.cpp nes_map.cpp)

# Each file in these folders is one format. program/symbols/NAME.cpp defines NAME_symbols, and
# program/images/NAME.cpp defines NAME_image.
foreach(folder symbols images)
  file(GLOB ${folder} RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/program CONFIGURE_DEPENDS program/${folder}/*.cpp)
  list(TRANSFORM ${folder} REPLACE "^.*/(.*)\\.cpp$" "TEST65_FORMAT(\\1)" OUTPUT_VARIABLE listed)
  list(JOIN listed "\n" listed)
  file(CONFIGURE OUTPUT generated/${folder}_formats.inc CONTENT "${listed}\n")
endforeach()
file(GLOB program_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/program CONFIGURE_DEPENDS program/*.cpp)
test65_library(program USES nes SOURCES ${program_sources} ${symbols} ${images})
target_include_directories(test65_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

test65_library(model USES program SOURCES expression.cpp insight.cpp machine_setup.cpp selection.cpp sweep_inputs.cpp)

file(GLOB insight_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/insight CONFIGURE_DEPENDS insight/*.cpp)
test65_library(insight USES model cpu SOURCES ${insight_sources})

test65_library(formats USES model PRIVATE nlohmann_json::nlohmann_json
               SOURCES checks.cpp linked_program.cpp reading.cpp test_files.cpp cases/case_files.cpp text/procedure.cpp
                       json/config.cpp json/document.cpp json/expected.cpp json/project.cpp json/scenario.cpp
                       json/scope.cpp json/setup.cpp json/target.cpp json/values.cpp
                       suite/call_parser.cpp suite/expression_parser.cpp suite/lexer.cpp suite/lowering.cpp
                       suite/parser.cpp suite/paths.cpp suite/signatures.cpp suite/statement_lowering.cpp
                       suite/c_calls.cpp suite/program_loader.cpp suite/value_lowering.cpp)

file(GLOB lanes_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lanes CONFIGURE_DEPENDS lanes/*.cpp)
test65_library(lanes USES model jit SOURCES ${lanes_sources})
if(NOT TEST65_SANITIZE)
  # Their loops are left to the compiler to vectorise.
  set_source_files_properties(lanes/kernels.cpp lanes/index_lanes.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()

test65_library(backend USES insight lanes machine SOURCES sim/lane_start.cpp sim/monitor.cpp sim/sim.cpp sim/sim_call.cpp)

test65_library(run USES backend PRIVATE Threads::Threads
               SOURCES assertion.cpp c64_routines.cpp c_arguments.cpp
                       call_problems.cpp coverage.cpp describer.cpp evaluator.cpp
                       investigation.cpp ordered_results.cpp race.cpp register_use.cpp row_report.cpp runner.cpp
                       merge.cpp seat.cpp sharding.cpp test_run.cpp
                       sweep/input.cpp sweep/search.cpp sweep/sweep.cpp sweep/worker.cpp
                       diff/case_generator.cpp diff/case_runner.cpp
                       exec/exec.cpp exec/guest_files.cpp exec/llvm_mos_ports.cpp exec/sim65_calls.cpp
                       trace/trace_filter.cpp trace/trace_writer.cpp trace/tracer.cpp)

test65_library(report USES model PRIVATE ${TEST65_PUGIXML} nlohmann_json::nlohmann_json
               SOURCES console.cpp excerpt.cpp executor.cpp junit.cpp lcov.cpp plan_details.cpp recorded_cases.cpp
                       callgrind.cpp insight_summary.cpp measured_json.cpp
                       progress_bar.cpp results_file.cpp sim6502.cpp symbol_values.cpp terminal.cpp)

test65_library(cli USES formats report run PRIVATE CLI11::CLI11
               SOURCES command_text.cpp dialect.cpp diff_command.cpp engine_options.cpp exec_command.cpp
                       jit_reports.cpp merge_command.cpp parser.cpp run_command.cpp run_identity.cpp run_options.cpp
                       insight_options.cpp shard_options.cpp signals.cpp symbols_command.cpp trace_command.cpp)
set_property(SOURCE cli/parser.cpp PROPERTY COMPILE_DEFINITIONS TEST65_VERSION="${PROJECT_VERSION}")

add_executable(test65 cli/main.cpp)
target_link_libraries(test65 PRIVATE test65_cli)

# Loading shared libraries takes longer than running a small suite.
include(CheckLinkerFlag)
check_linker_flag(CXX -static TEST65_CAN_LINK_STATICALLY)
if(TEST65_STATIC AND TEST65_CAN_LINK_STATICALLY AND TARGET pugixml::static)
  target_link_options(test65 PRIVATE -static -Wl,--gc-sections)
endif()

# The name that it is started under picks the command line.
foreach(name sim6502 6502_tester)
  add_custom_command(TARGET test65 POST_BUILD WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                     COMMAND ${CMAKE_COMMAND} -E create_hardlink $<TARGET_FILE_NAME:test65> ${name}${CMAKE_EXECUTABLE_SUFFIX})
endforeach()
