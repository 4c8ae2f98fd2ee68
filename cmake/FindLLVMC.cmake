# Finds LLVM's C interface, and defines the target LLVMC::LLVMC and the variable LLVMC_TOOLS.
#
# Distributions install several versions side by side, and the plain `llvm-config` is often an old
# one, so each candidate is asked for its version. -DLLVM_CONFIG=PATH chooses one outright.

function(ask_llvm_config program question answer)
  execute_process(COMMAND ${program} ${question}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${answer} "${output}" PARENT_SCOPE)
endfunction()

function(choose_llvm_config)
  math(EXPR newest "${LLVMC_FIND_VERSION_MAJOR} + 20")
  foreach(major RANGE ${LLVMC_FIND_VERSION_MAJOR} ${newest})
    list(APPEND names llvm-config-${major} llvm-config${major})
  endforeach()
  foreach(name IN LISTS names ITEMS llvm-config)
    find_program(candidate ${name})
    if(candidate)
      ask_llvm_config(${candidate} --version version)
      ask_llvm_config(${candidate} --includedir headers)
      if(version VERSION_GREATER_EQUAL LLVMC_FIND_VERSION AND EXISTS ${headers}/llvm-c/Core.h)
        set(LLVM_CONFIG ${candidate} CACHE FILEPATH "The llvm-config of the LLVM to use" FORCE)
      endif()
    endif()
    unset(candidate CACHE)
    if(LLVM_CONFIG)
      return()
    endif()
  endforeach()
endfunction()

if(NOT LLVM_CONFIG)
  choose_llvm_config()
endif()

if(LLVM_CONFIG)
  ask_llvm_config(${LLVM_CONFIG} --version LLVMC_VERSION)
  ask_llvm_config(${LLVM_CONFIG} --includedir LLVMC_HEADERS)
  ask_llvm_config(${LLVM_CONFIG} --bindir LLVMC_TOOLS)
  ask_llvm_config(${LLVM_CONFIG} "--link-shared;--libfiles" LLVMC_LIBRARY)
  string(REGEX MATCH "^[0-9.]+" LLVMC_VERSION "${LLVMC_VERSION}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LLVMC
  REQUIRED_VARS LLVMC_LIBRARY LLVMC_HEADERS
  VERSION_VAR LLVMC_VERSION
  REASON_FAILURE_MESSAGE "Install llvm-19-dev or later, or pass -DLLVM_CONFIG=PATH.")

# Loading and relocating the shared library takes 20 ms, a tenth of a small compilation. So the
# parts that corec uses are linked into it, at fixed addresses, if they are there as archives.
function(find_llvm_archives result)
  ask_llvm_config(${LLVM_CONFIG} "--link-static;--libfiles;${LLVMC_FIND_COMPONENTS}" archives)
  ask_llvm_config(${LLVM_CONFIG} "--link-static;--system-libs" others)
  separate_arguments(libraries UNIX_COMMAND "${archives} -Wl,--as-needed -lstdc++ ${others}")
  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES ${libraries})
  check_c_source_compiles("void LLVMShutdown(void); int main(void) { LLVMShutdown(); }"
    LLVMC_HAS_ARCHIVES)
  if(LLVMC_HAS_ARCHIVES)
    set(${result} -no-pie -Wl,--gc-sections ${libraries} PARENT_SCOPE)
  endif()
endfunction()

if(LLVMC_FOUND AND NOT TARGET LLVMC::LLVMC)
  # The links that lead to it may belong to a development package, which corec does not need to run.
  file(REAL_PATH ${LLVMC_LIBRARY} llvm_libraries)
  if(LLVMC_STATIC)
    find_llvm_archives(llvm_libraries)
  endif()
  add_library(LLVMC::LLVMC INTERFACE IMPORTED)
  target_include_directories(LLVMC::LLVMC INTERFACE ${LLVMC_HEADERS})
  target_link_libraries(LLVMC::LLVMC INTERFACE ${llvm_libraries})
endif()
