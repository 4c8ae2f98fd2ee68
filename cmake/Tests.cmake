# Hands the tests to CTest. tests/run.py finds them each time CTest starts, so adding one needs no
# change here.

enable_testing()
find_package(Python3 3.9 COMPONENTS Interpreter)
file(CREATE_LINK ${LLVMC_TOOLS} ${PROJECT_BINARY_DIR}/llvm-tools SYMBOLIC)

if(NOT Python3_FOUND)
  add_test(NAME python-3.9-is-installed COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()

# What was found may be a version manager's wrapper, which is slow to start.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable)"
  OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE)

# -S leaves out the site's packages, which no test needs.
file(CONFIGURE OUTPUT FindTests.cmake @ONLY CONTENT [[
set(run "@python@" -S "@PROJECT_SOURCE_DIR@/tests/run.py" --corec "@PROJECT_BINARY_DIR@/corec")
execute_process(COMMAND ${run} --list OUTPUT_VARIABLE paths COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" paths "${paths}")
foreach(path IN LISTS paths)
  add_test("${path}" ${run} "@PROJECT_SOURCE_DIR@/${path}")
  set_tests_properties("${path}" PROPERTIES SKIP_RETURN_CODE 77)
  if(path MATCHES "\\.py$")
    set_tests_properties("${path}" PROPERTIES COST 10) # The long ones start first.
  endif()
endforeach()
]])
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/FindTests.cmake)
