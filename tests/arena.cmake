# Runs the arena at ARENA as a user would.

function(expect status pattern)
  execute_process(COMMAND ${EMULATOR} ${ARENA} ${ARGN}
                  RESULT_VARIABLE got OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(NOT got STREQUAL status OR NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "arena ${ARGN}: wanted status ${status} and '${pattern}', got ${got}:\n${text}")
  endif()
endfunction()

# The hash and the deaths are the same from every compiler and in every build type.
expect(0 "world .* 282  80cc8313fd0a154f\ntables [^\n]* 80cc8313fd0a154f\n.*custom .* 282  80cc8313fd0a154f\n\nAll backends agree" --size 300 --frames 40)
expect(0 "seed 2\n\nbackend[^\n]*\nworld [^\n]* 10350f4aee7d85df\n$" --size=300 --frames=40 --seed=2 --backend=world --threads=2)
expect(0 "world +8 .*custom +8 .*All backends agree" --size 7000 --frames 4 --threads 1 --threads 2 --threads 8)
expect(0 "world .*rollback +1 [^\n]* 282  80cc8313fd0a154f\nrollback +2 [^\n]* 282  80cc8313fd0a154f\n\nAll backends agree" --size 300 --frames 40 --rollback --backend world --threads 1 --threads 2)
expect(2 "--rollback takes no value" --rollback=4)
expect(2 "--threads takes a whole number from 0 to 255" --threads 256)
expect(0 "All backends agree" --size 0)
expect(0 "All backends agree" --size 1 --frames 0)
expect(0 "--backend NAME" --help)
expect(2 "--size takes a whole number .* not '-5'" --size -5)
expect(2 "--size takes a whole number .* not '4294967296'" --size 4294967296)
expect(2 "--frames takes a whole number .* not ''" --frames)
expect(2 "no backend 'unity'; it has: all, world" --backend unity)
expect(2 "unknown option '--fast'" --fast)
