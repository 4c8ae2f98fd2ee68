# The compiler: a library for each folder, the executable, and the fuzzing targets.

# Flags for the compiler alone. The runtime is linked into users' programs, so it gets none of them.
add_library(corec_checks INTERFACE)
if(COREC_SANITIZE OR COREC_FUZZ)
  target_compile_options(corec_checks INTERFACE
    -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(corec_checks INTERFACE -fsanitize=address,undefined)
endif()
if(COREC_FUZZ)
  # Tracing comparisons takes a third of the time, and the dictionary already has the keywords.
  target_compile_options(corec_checks INTERFACE
    -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  target_link_options(corec_checks INTERFACE -fsanitize=fuzzer-no-link)
endif()

# Each folder links only to the folders that it may include.
function(corec_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(corec_${name} STATIC ${sources})
  target_link_libraries(corec_${name} PUBLIC ${ARGN})
endfunction()

corec_folder(support corec_checks m)
corec_folder(core corec_support)
corec_folder(frontend corec_core)
corec_folder(passes corec_core)
corec_folder(codegen corec_core PRIVATE LLVMC::LLVMC)
corec_folder(driver corec_frontend corec_passes corec_codegen Threads::Threads)

target_compile_definitions(corec_driver PRIVATE
  COREC_VERSION="${PROJECT_VERSION}" COREC_HOME="${COREC_HOME}")

add_executable(corec driver/main.c)
target_link_libraries(corec PRIVATE corec_driver)
set_target_properties(corec PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# With LLVM's archives, the default linker takes three times as long.
include(CheckLinkerFlag)
check_linker_flag(C "-fuse-ld=gold;-Wl,--fatal-warnings" COREC_HAS_GOLD)
if(COREC_HAS_GOLD AND NOT (COREC_SANITIZE OR COREC_FUZZ))
  target_link_options(corec PRIVATE -fuse-ld=gold)
endif()

# Without COREC_FUZZ the targets are still compiled, so that they cannot fall behind.
file(GLOB fuzzers CONFIGURE_DEPENDS tests/fuzz/*.c)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  if(COREC_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_compile_definitions(${name} PRIVATE COREC_LIBRARY="${PROJECT_SOURCE_DIR}/library")
  target_link_libraries(${name} PRIVATE corec_frontend corec_passes)
endforeach()
