cmake_minimum_required(VERSION 3.20)
project(corec VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Optimising native compiler for a lazy Haskell subset and explicit Core")

option(COREC_WERROR "Treat warnings as errors" OFF)
option(COREC_SANITIZE "Build the compiler with AddressSanitizer and UBSan" OFF)
option(COREC_FUZZ "Build the libFuzzer targets in tests/fuzz (needs clang; implies sanitizers)" OFF)
option(LLVMC_STATIC "Link LLVM into the compiler, which then starts sooner" ON)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(LLVMC 19 REQUIRED COMPONENTS x86codegen aarch64codegen passes bitreader bitwriter)
find_package(Threads REQUIRED)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
if(COREC_WERROR)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

# The library and the runtime are found relative to the executable, in this folder.
set(COREC_HOME lib/corec)

include(Compiler)
include(Runtime)
include(Package)
include(Tests)
