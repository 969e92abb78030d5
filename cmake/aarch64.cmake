# A toolchain file: builds for AArch64 Linux against what tools/sysroot.sh unpacked, and runs the programs in qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
# qemu then needs no loader and no libraries.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# This is not CMAKE_SYSROOT, because the C and C++ libraries come with the compiler.
get_filename_component(CMAKE_FIND_ROOT_PATH ../build/sysroot-aarch64 ABSOLUTE BASE_DIR ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
