# What corec needs beside itself: the runtime, its debug twin, the library, and `measure`.
# The build tree holds them under COREC_HOME, as an installation does.

find_path(GMP_HEADERS gmp.h)
if(NOT GMP_HEADERS)
  message(FATAL_ERROR "gmp.h was not found. Install libgmp-dev.")
endif()

# Always optimised, whatever the kind of build, and cut into sections that the linker can drop.
# Much of it is called only from Core, and so is declared in no header.
function(corec_runtime name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS runtime/*.c)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PRIVATE ${GMP_HEADERS})
  target_compile_options(${name} PRIVATE
    -O2 -ffunction-sections -fdata-sections -Wno-missing-prototypes ${ARGN})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${COREC_HOME})
  install(TARGETS ${name} ARCHIVE DESTINATION ${COREC_HOME})
endfunction()

corec_runtime(corec_runtime)
corec_runtime(corec_runtime_debug -g -UNDEBUG -DCOREC_DEBUG_RUNTIME)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${COREC_HOME})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/library ${PROJECT_BINARY_DIR}/${COREC_HOME}/library SYMBOLIC)
install(DIRECTORY library DESTINATION ${COREC_HOME})

add_executable(corec_measure driver/measure/main.c)
set_target_properties(corec_measure PROPERTIES
  OUTPUT_NAME measure RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${COREC_HOME})
install(TARGETS corec_measure RUNTIME DESTINATION ${COREC_HOME})
