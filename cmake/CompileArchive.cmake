# Runs at installation, after a build with link-time optimisation. The archive then holds the compiler's own IR, which
# no other compiler can link. This optimises what the public functions reach, and leaves machine code in its place.
# It needs `archive`, `header`, `linker` and `archiver`.

message(STATUS "Optimising: ${archive}")
file(READ "${header}" declarations)
string(REGEX MATCHALL "aco_[a-z0-9_]+\\(" functions "${declarations}")
list(TRANSFORM functions REPLACE "(.*)\\(" "-Wl,--undefined=\\1")

set(object "${archive}.o")
execute_process(COMMAND ${linker} -r -nostdlib ${functions} "${archive}" -o "${object}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${archive}")
execute_process(COMMAND "${archiver}" rcsD "${archive}" "${object}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${object}")
