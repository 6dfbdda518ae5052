"""Runs gdb on subject.cpp. Usage: printers_test.py GDB PRINTERS SUBJECT"""

import os
import re
import subprocess
import sys
import unittest

GDB, PRINTERS, SUBJECT = sys.argv[1:4]

GARBAGE = "<uninitialised or corrupt>"
REBORN = "entity 0x10300000000 (index 0, table 3, generation 1)"
TWO_POINTS = "table of 2 rows = {[entity 0x0] = {x = 0, y = 0}, [entity 0x1] = {x = 1, y = -1}}"

# What each command must print. A "…" stands for anything.
CASES = {
    "print null": "the null entity",
    "print zero": "entity 0x0 (index 0, generation 0)",
    "print reborn": REBORN,
    "print done": "success",
    "print failed": 'failure, io: "can\'t read \\"…\\""',
    "print number": "success = {value = 42}",
    "print text": "success = {value = …too long to be kept inline…}",
    "print point": "success = {value = {x = 1, y = 2}}",
    "print entity": f"success = {{value = {REBORN}}}",
    "print refused": 'failure, out_of_capacity: "insert into Point: …"',
    "print error": 'busy: "later"',
    "print moved_from": "cycle, without a message",
    "print monsters": "table of 2 rows = {"
    "[entity 0x10300000000] = {core = {health = 9}, at = {x = 1, y = 2}, name = …orc…, damage = …, "
    "target = the null entity, fragile = {value = 7}, marks = {3, 4}}, "
    "[entity 0x300000001] = {core = {health = 8}, at = {x = 5, y = 6}, name = …imp…, damage = …, "
    f"target = {REBORN}, fragile = {{value = 1}}, marks = {{0, 1}}}}}}",
    "print reference": "…: table of 2 rows = {[entity 0x10300000000] = …}",
    "print empty": "table of 0 rows",
    "print cleared": "table of 0 rows",
    "print hashed": TWO_POINTS,
    "print fixed": TWO_POINTS,
    "print paged": "table of 2 rows = "
    "{[entity 0x1] = {x = 1, y = -1}, [entity 0x12b] = {x = 299, y = -299}}",
    "print -elements 3 -- many": "table of 5000 rows = {…[entity 0x2] = {x = 2, y = -2}...}",
    "print *unbuilt_status.object": GARBAGE,
    "print *unbuilt_result.object": GARBAGE,
    "print *unbuilt_error.object": GARBAGE,
    "print *unbuilt_table.object": GARBAGE,
    "print *plausible_table.object": GARBAGE,
    "print *unbuilt_fixed.object": GARBAGE,
    "print *unbuilt_paged.object": GARBAGE,
    "print *zeroed_table.object": "table of 0 rows",
    "print -raw-values -- zero": "{…bits_ = 0}",
}


def debug(*commands: str, locale: str = "C.UTF-8") -> list[str]:
    """Gives what gdb printed for each command, without the number of a value."""
    script = [f"source {PRINTERS}", "set width 0", "set python print-stack full"]
    for command in commands:
        script += ["echo @@\\n", command]
    output = subprocess.run(
        [GDB, "-batch", "-nx", *(f"--eval-command={line}" for line in script), SUBJECT],
        env={**os.environ, "LC_ALL": locale, "DEBUGINFOD_URLS": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    ).stdout
    if "Traceback" in output or "Python Exception" in output:
        raise AssertionError(output)
    return [re.sub(r"^\$\d+ = ", "", part.strip()) for part in output.split("@@\n")[1:]]


def debug_at_the_end(*commands: str, locale: str = "C.UTF-8") -> list[str]:
    return debug("break look", "run", "up", *commands, locale=locale)[3:]


class Printers(unittest.TestCase):
    def test_each_value(self) -> None:
        printed = debug_at_the_end(*CASES)
        for (command, expected), found in zip(CASES.items(), printed, strict=True):
            with self.subTest(command):
                self.assertRegex(found, "^" + re.escape(expected).replace("…", ".*") + "$")

    def test_a_message_is_escaped_where_the_terminal_needs_it(self) -> None:
        (printed,) = debug_at_the_end("print failed", locale="C")
        self.assertEqual(printed, r'''failure, io: "can't read \"\303\251\""''')

    def test_variables_before_their_constructors(self) -> None:
        printed = debug("break main", "run", "info locals")[-1]
        for name in "null", "monsters", "failed", "number", "error", "paged":
            self.assertRegex(printed, rf"(?m)^{name} = .")
        self.assertNotRegex(printed, "store_|status_|text_")

    def test_loading_twice_and_disabling(self) -> None:
        _, listed, _, printed = debug_at_the_end(
            f"source {PRINTERS}",
            "info pretty-printer global ontic",
            "disable pretty-printer global ontic",
            "print zero",
        )
        self.assertEqual(listed.count("ontic"), 1)
        self.assertIn("bits_ = 0", printed)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
