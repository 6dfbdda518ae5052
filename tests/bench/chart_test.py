import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

CHART = Path(__file__).resolve().parents[2] / "bench" / "chart.py"


def heat(row, entities, verdict, **ratios):
    return {
        "row": row,
        "entities": entities,
        "ontic": {"nanoseconds": {"low": 1, "median": 2, "high": 3}},
        "others": {
            name: {"ratio": {"low": ratio - 0.1, "median": ratio, "high": ratio + 0.1}}
            for name, ratio in ratios.items()
        },
        "verdict": verdict,
    }


class Chart(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.figures = self.folder / "figures.json"
        race = [
            heat("spawn", 1000, "met", entt=12, floor=0.5),
            heat("spawn", 100000, "met", entt=2.5, flecs=1.5),
            heat("move", 100000, "missed", entt=0.3),
        ]
        self.figures.write_text(json.dumps({"race": race}))

    def chart(self, *arguments):
        command = [sys.executable, CHART, self.figures, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def test_the_table_has_every_row_and_marks_losses_to_peers(self):
        self.assertEqual(
            self.chart().stdout.splitlines()[2:],
            [
                "| `spawn` | 1,000 | 2.00 | 12.0 ±0.1 |  |  |  | 0.50 ±0.10 | met |",
                "|  | 100,000 | 2.00 | 2.50 ±0.10 | 1.50 ±0.10 |  |  |  | met |",
                "| `move` | 100,000 | 2.00 | **0.30** ±0.10 |  |  |  |  | missed |",
            ],
        )

    def test_the_picture_names_its_rows_and_only_the_peers_that_ran(self):
        picture = self.folder / "chart.svg"
        self.assertEqual(self.chart(picture).returncode, 0)
        words = {element.text for element in ElementTree.parse(picture).iter()}
        self.assertLessEqual({"spawn", "move", "EnTT", "Flecs"}, words)
        self.assertNotIn("Gaia", words)

    def test_bad_input_is_an_error_that_leaves_the_old_picture(self):
        picture = self.folder / "chart.svg"
        picture.write_text("old")
        self.assertIn("no row with 7 entities", self.chart(picture, "--entities", "7").stderr)
        for text in ["", "[]", '{"race": [{}]}']:
            self.figures.write_text(text)
            result = self.chart(picture)
            self.assertEqual(result.returncode, 1)
            self.assertIn("is not what ./dev bench --json writes", result.stderr)
        self.assertEqual(picture.read_text(), "old")


if __name__ == "__main__":
    unittest.main()
