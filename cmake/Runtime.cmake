# What corec needs beside itself: the runtime, its debug twin and its sources, the library, and
# `measure`. The build tree holds them under COREC_HOME, as an installation does.

find_path(GMP_HEADERS gmp.h)
if(NOT GMP_HEADERS)
  message(FATAL_ERROR "gmp.h was not found. Install libgmp-dev.")
endif()

# Always optimised, whatever the kind of build, and cut into sections that the linker can drop.
# corec itself compiles the runtime for other machines, with the same flags.
set(runtime_flags -O2 -ffunction-sections -fdata-sections -fno-plt -falign-functions=1
  -fno-stack-clash-protection) # runtime/stack.c moves the stack pointer far, and on purpose.
set(debug_runtime_flags -g -UNDEBUG -DCOREC_DEBUG_RUNTIME)
list(JOIN runtime_flags " " flags)
list(JOIN debug_runtime_flags " " debug_flags)
target_compile_definitions(corec_driver PRIVATE
  COREC_RUNTIME_FLAGS="${flags}" COREC_DEBUG_RUNTIME_FLAGS="${debug_flags}"
  COREC_GMP_HEADERS="${GMP_HEADERS}")

# Much of it is called only from Core, and so is declared in no header.
function(corec_runtime name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS runtime/*.c)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PRIVATE ${GMP_HEADERS})
  target_compile_options(${name} PRIVATE
    ${runtime_flags} -Wno-missing-prototypes ${ARGN}
    "$<$<C_COMPILER_ID:GNU>:-falign-jumps=1;-falign-labels=1>")
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${COREC_HOME})
  install(TARGETS ${name} ARCHIVE DESTINATION ${COREC_HOME})
endfunction()

corec_runtime(corec_runtime)
corec_runtime(corec_runtime_debug ${debug_runtime_flags})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${COREC_HOME})
foreach(folder IN ITEMS library runtime)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${COREC_HOME}/${folder}
    SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION ${COREC_HOME})
endforeach()

# The linker flags that keep executables small, as far as `cc` takes them without a word.
configure_file(cmake/installed/lean.ld ${COREC_HOME}/lean.ld COPYONLY)
install(FILES cmake/installed/lean.ld DESTINATION ${COREC_HOME})
file(WRITE ${PROJECT_BINARY_DIR}/probe.c "int main(void) { return 0; }\n")
set(trim_flags "")
foreach(flag IN ITEMS -Wl,-z,noseparate-code -Wl,-z,pack-relative-relocs)
  execute_process(COMMAND cc -Wl,--fatal-warnings -T ${COREC_HOME}/lean.ld ${flag} probe.c -o probe
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    string(APPEND trim_flags " ${flag}")
  endif()
endforeach()
target_compile_definitions(corec_driver PRIVATE COREC_TRIM_FLAGS="${trim_flags}")

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/driver/page/assets ${PROJECT_BINARY_DIR}/${COREC_HOME}/page
  SYMBOLIC)
install(DIRECTORY driver/page/assets/ DESTINATION ${COREC_HOME}/page PATTERN .eslintrc.json EXCLUDE)

add_executable(corec_measure driver/measure/main.c)
set_target_properties(corec_measure PROPERTIES
  OUTPUT_NAME measure RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${COREC_HOME})
install(TARGETS corec_measure RUNTIME DESTINATION ${COREC_HOME})
