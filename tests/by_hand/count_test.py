"""Holds docs/by-hand.md to the count, and the counted structs to the arena's."""

import re
import unittest
from pathlib import Path

import count


def structs(*paths: Path) -> dict[str, list[str]]:
    """The names of the fields of each struct, or each variant of a Rust enum."""
    found = {}
    for path in paths:
        source = re.sub(r"//.*|#\[.*|.*\bstatic\b.*", "", path.read_text(encoding="utf-8"))
        if path.suffix == ".rs":
            source = source[: source.find("pub fn")]
            struct, field = r"(\w+) \{([^{}]*)\}", r"(\w+): "
        else:
            struct, field = r"(?s)struct (\w+) \{\n(.*?)\n\};", r"(\w+)(?:\[\d+\])?(?: = .*)?;"
        for name, body in re.findall(struct, source):
            found[name] = re.findall(field, body)
    return found


class Count(unittest.TestCase):
    def test_the_page_has_the_counted_figures(self) -> None:
        page = (count.HERE.parents[1] / "docs/by-hand.md").read_text(encoding="utf-8")
        for table in count.savings_table(), count.lines_table():
            self.assertTrue(f"\n\n{table}\n" in page, f"docs/by-hand.md should have:\n{table}")

    def test_only_code_is_counted_and_under_its_part(self) -> None:
        source = """
            #include <x>
            /// Says what it is.

            auto schema =
                make();
            struct A {}; // after code
            // Read
            void read() {
                // Read it twice.
            }
        """
        self.assertEqual(count.count(source), {"Declarations": 2, "Save and load": 2, "Read": 2})
        self.assertRaises(ValueError, count.count, "/* not code */")

    def test_a_saving_is_rounded_down(self) -> None:
        self.assertEqual(count.fewer(1000, 51), "94%")

    def test_each_engine_has_the_arenas_structs(self) -> None:
        arena = structs(count.ARENA)
        self.assertEqual(arena["Knight"], ["unit", "weapon", "shield"])
        for engine in "EnTT", "Flecs", "Bevy", "Legion":
            path = count.BY_HAND[engine]
            own = structs(count.RUST_SHARED if path.suffix == ".rs" else count.CPP_SHARED, path)
            with self.subTest(engine):
                self.assertEqual({name: own.get(name) for name in arena}, arena)


if __name__ == "__main__":
    unittest.main()
