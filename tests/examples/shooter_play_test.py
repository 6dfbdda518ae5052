"""Plays the shooter with real key events. CTest sets SHOOTER, SHOOTER_LEVEL and SHOOTER_ENGINES."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest

from shooter_session import FIELD_HEIGHT, PATIENCE, WIDTH, Display, Session, until

PROGRAM = os.environ["SHOOTER"]
SHIPPED_LEVEL = os.environ["SHOOTER_LEVEL"]
ENGINES = os.environ["SHOOTER_ENGINES"].split(",")


def block(x, y):
    return {"kind": "Block", "fields": {"place": {"at": {"x": x, "y": y}}}}


def gate(x, y, period=1000, speed=0):
    """Unless told otherwise, it hatches one enemy, which stands still."""
    enemy = {"health": {"left": 2}, "hunter": {"speed": speed, "points": 7}}
    brood = {"period": period, "enemy": enemy}
    return {"kind": "Gate", "fields": {"place": {"at": {"x": x, "y": y}}, "brood": brood}}


def level(*entities, **rules):
    """The player starts at 640, 320."""
    return json.dumps({"ontic": 1, "resources": {"Rules": rules}, "entities": entities}, indent=1)


def hash_in(line):
    return line.split()[-1]


def is_lit(field, x, y):
    """Whether something is drawn near this point: the floor is darker in every channel."""
    rows = (field[(row * WIDTH + x - 20) * 4 :][: 40 * 4] for row in range(y - 20, y + 20))
    return any(max(row[channel::4]) > 128 for row in rows for channel in range(3))


def reddish(pixels):
    return sum(
        red > 200 and green < 128 for green, red in zip(pixels[1::4], pixels[2::4], strict=True)
    )


class Play(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.level = self.folder / "level.json"
        self.save = self.folder / "save.json"
        self.display = Display(self.folder)
        self.addCleanup(self.display.close)

    def edit(self, text):
        draft = self.folder / "draft"
        draft.write_text(text)
        draft.replace(self.level)

    def start(self, text=None):
        if text:
            self.edit(text)
        self.game = Session(PROGRAM, self.display, text and self.level, self.save)
        self.addCleanup(self.game.kill)
        self.game.wait_until_open()
        return self.game

    def quit(self):
        """A sanitizer's finding, or a leak, shows in the exit code."""
        self.game.press("Escape", "(the game has ended)")
        self.assertEqual(self.game.process.wait(PATIENCE), 0)

    def assert_same_picture(self, got, wanted):
        self.assertTrue(got == wanted, "the picture has changed")  # Too long to print.

    def assert_block_moves_to(self, x, y):
        self.assertFalse(is_lit(self.game.screen()[0], x, y))
        self.edit(level(block(x, y)))
        self.game.hear("reloaded")
        self.assertEqual([b["place"]["at"] for b in self.game.all("Block")], [{"x": x, "y": y}])
        self.assertTrue(is_lit(self.game.screen()[0], x, y))

    def test_the_player_moves_until_something_is_in_the_way(self):
        game = self.start(level(block(800, 320)))

        def stands_at_the_block():
            (player,) = game.all("Player")
            return player["place"]["at"]["x"] > 750 and player["motion"]["velocity"]["x"] == 0

        game.hold("d", "the block stops the player", stands_at_the_block)
        self.assertLessEqual(game.position()["x"], 800 - 20 - 20)
        self.assertEqual(game.position()["y"], 320)
        game.hold("w", "the player has gone up", lambda: game.position()["y"] < 200)
        game.hold("a", "the player has gone left", lambda: game.position()["x"] < 500)
        game.hold("s", "the player is at the edge", lambda: game.position()["y"] > 610)
        game.press("p", "paused")
        at = game.position()
        self.assertLessEqual(at["y"], FIELD_HEIGHT - 20)
        field, _ = game.screen()
        self.assertTrue(is_lit(field, round(at["x"]), min(round(at["y"]), FIELD_HEIGHT - 20)))
        self.assertFalse(is_lit(field, 640, 320))
        self.quit()

    def test_shooting_scores(self):
        game = self.start(level(gate(900, 320), gate(640, 120), gate(400, 500)))
        until("three enemies have hatched", lambda: len(game.all("Enemy")) == 3)
        self.assertEqual(game.points(), 0)
        game.hold("Right", "one has fallen", lambda: game.points() == 7)
        game.hold("Up", "two have fallen", lambda: game.points() == 14)
        self.display.xdotool("mousemove", 400, 500, "mousedown", 1)
        until("the one under the pointer has fallen", lambda: game.points() == 21)
        self.display.xdotool("mouseup", 1)
        self.assertEqual(game.all("Enemy"), [])
        until("the shots have burnt out", lambda: not game.all("Bullet") + game.all("Spark"))
        self.quit()

    def test_enemies_end_the_game_and_enter_starts_another(self):
        game = self.start(level(gate(700, 320, period=0.1, speed=200)))
        until("the player has fallen", lambda: not game.all("Player"))
        until("the sparks are out", lambda: not game.all("Spark"))
        self.assertGreater(reddish(game.screen()[0]), 5000, "no GAME OVER")
        self.edit(level(start={"x": 100, "y": 200}))
        game.hear("reloaded")
        game.press("Return", "started")
        self.assertEqual(game.position(), {"x": 100, "y": 200})
        self.assertEqual(game.all("Enemy"), [])
        self.assertEqual(reddish(game.screen()[0]), 0)
        self.quit()

    def test_a_load_brings_back_the_game(self):
        game = self.start(level(block(200, 200), gate(900, 320), gate(640, 120)))
        game.hold("Right", "one has fallen", lambda: game.points() == 7)
        game.press("p", "paused")
        field, _ = game.screen()
        state = hash_in(game.press("F5", "saved"))
        kept = self.save.read_bytes()

        game.press("p", "resumed")
        game.hold("Up", "two have fallen", lambda: game.points() == 14)
        game.hold("a", "the player has moved", lambda: game.position()["x"] < 600)
        self.assertNotEqual(hash_in(game.press("p", "paused")), state)
        self.save.write_bytes(kept)
        self.assertEqual(hash_in(game.press("F9", "loaded")), state)
        self.assertEqual((game.points(), game.position()), (7, {"x": 640, "y": 320}))
        # What moves is drawn part of a step back, and that part isn't saved: look at the score.
        self.assert_same_picture(game.screen()[0][: WIDTH * 60 * 4], field[: WIDTH * 60 * 4])
        self.assertTrue(is_lit(game.screen()[0], 640, 320))
        self.quit()

        game = self.start(self.level.read_text())
        game.press("p", "paused")
        game.press("Tab", "switched: Tables")
        self.assertEqual(hash_in(game.press("F9", "loaded: Tables")), state)
        self.quit()

    def test_a_bad_save_is_reported_and_loses_nothing(self):
        game = self.start(level(gate(900, 320)))
        state = hash_in(game.press("p", "paused"))
        self.assertIn("save.json", game.press("F9", "not loaded"))
        game.press("F5", "saved")
        good = self.save.read_text()
        self.save.write_text(good.replace('"gun"', '"gum"'))
        self.assertIn('did you mean "gun"', game.press("F9", "not loaded"))
        until("the bar shows the error", lambda: reddish(self.display.pixels()) > 500)
        self.save.write_text(good[:200])
        self.assertIn("save.json:", game.press("F9", "not loaded"))
        self.save.unlink()
        self.save.mkdir()
        self.assertIn("save.json", game.press("F5", "not saved"))
        self.assertEqual(hash_in(game.press("p", "resumed")), state)
        self.quit()

    def test_the_level_reloads_on_each_backend_and_after_a_load(self):
        game = self.start(level(block(100, 100)))
        game.hold("s", "the player has moved", lambda: game.position()["y"] > 340)
        for column, engine in enumerate(ENGINES[1:] + ENGINES[:1]):
            game.press("Tab", f"switched: {engine}")
            self.assert_block_moves_to(200 + 100 * column, 100)
            game.press("F9", "loaded")
            self.assert_block_moves_to(200 + 100 * column, 200)
        self.assertGreater(game.position()["y"], 340)

        self.edit(level(speed=42))
        game.hear("reloaded")
        game.press("F9", "loaded")  # The save still has a block, and the usual speed.
        self.assertEqual(game.all("Block"), [])
        self.assertEqual(game.state()["resources"]["Rules"]["speed"], 42)
        self.quit()

    def test_a_broken_level_is_reported_while_the_game_goes_on(self):
        good = level(block(100, 100))
        game = self.start(good)
        for text, fault in [
            (good[:60], "level.json:"),
            (good.replace('"place"', '"plase"'), 'did you mean "place"'),
            (good.replace("100", '"far"'), "expected a number"),
            (good.replace("Block", "Bullet"), "Bullet"),
            (level(block(100, 100) | {"without": ["tiles"]}), "Tiles"),
            (level(block(100, 100) | {"components": {"Brood": {}}}), "Brood"),
            (level(block(100, 100), {"components": {"Place": {}}}), "level.json"),
        ]:
            self.assertEqual(reddish(game.screen()[0]), 0)
            self.edit(text)
            self.assertIn(fault, game.hear("not reloaded"))
            game.press("F9", "loaded")
            self.assertEqual([b["place"]["at"]["x"] for b in game.all("Block")], [100])
            self.assertGreater(reddish(game.screen()[0]), 500, "other notices hide the error")
            self.edit(good)
            game.hear("reloaded")
        self.level.unlink()
        game.hear("not reloaded")
        game.ask("destroy", entity=game.player())
        game.screen()
        game.press("Return", "started")
        game.press("Tab", "switched")
        game.hold("d", "the player has moved", lambda: game.position()["x"] > 660)
        self.assert_block_moves_to(300, 100)
        self.quit()

    def test_no_backend_changes_the_state_or_the_picture(self):
        game = self.start()
        self.assertEqual(game.level, SHIPPED_LEVEL)
        everything = {"Player", "Enemy", "Bullet", "Spark", "Block", "Gate"}

        def pauses_on_every_kind():
            game.press("p", "paused")
            kinds = {entity["kind"] for entity in game.state()["entities"]}
            if kinds != everything:
                game.press("p", "resumed")
            if "Player" not in kinds:
                game.press("Return", "started")
            return kinds == everything

        game.hold("Up", "every kind is on the field", pauses_on_every_kind)
        state = hash_in(game.press("F5", "saved"))
        field, bar = game.screen()
        self.assertTrue(is_lit(field, 640, 320))
        for engine in ENGINES[1:] + ENGINES[:1]:
            self.assertEqual(hash_in(game.press("Tab", f"switched: {engine},")), state)
            new_field, new_bar = game.screen()
            self.assert_same_picture(new_field, field)
            self.assertTrue(new_bar != bar, "the bar doesn't name the new backend")
            bar = new_bar

        steps = game.steps()
        game.press("p", "resumed")
        until("the game goes on", lambda: game.steps() > steps)
        self.assertTrue(game.screen()[0] != field, "the picture stands still")
        self.quit()

    def test_the_inspector_follows_the_game_and_edits_pauses_and_steps_it(self):
        game = self.start(level(block(100, 100)))
        game.ask("pause", paused=True)
        game.hear("paused")
        for column, engine in enumerate(ENGINES[1:] + ENGINES[:1]):
            game.press("Tab", f"switched: {engine},")
            x = 200 + 100 * column
            game.ask("set", entity=game.player(), component="place", path=["at", "x"], json=str(x))
            self.assertEqual(game.position(), {"x": x, "y": 320})
            self.assertTrue(is_lit(game.screen()[0], x, 320))

            game.press("F9", "loaded")
            steps = game.steps()
            game.ask("step")
            self.assertEqual(game.steps(), steps + 1)
        game.press("p", "resumed")
        self.assertFalse(game.ask("status")["paused"])
        game.press("p", "paused")
        game.ask("pause", paused=False)
        game.hear("resumed")
        self.quit()

    def test_tab_goes_on_past_a_backend_that_refuses_the_game(self):
        game = self.start(level())
        game.press("p", "paused")
        game.ask("add", entity=game.player(), component="Fuse")
        state = hash_in(game.press("F5", "saved"))
        self.assertIn("Fuse", game.press("Tab", "not switched"))
        self.assertEqual(hash_in(game.press("F5", "saved: World,")), state)
        for engine in ENGINES[2:] + ENGINES[:1]:
            self.assertEqual(hash_in(game.press("Tab", f"switched: {engine},")), state)
        game.ask("erase", entity=game.player(), component="Fuse")
        game.press("Tab", "switched: Tables,")
        self.quit()

    def test_it_says_why_it_cannot_start(self):
        self.edit(level())
        no_display = self.display.environment | {"SDL_VIDEODRIVER": "none"}
        for words, environment, code, reason in [
            (["--level", self.folder / "absent.json"], self.display.environment, 1, "absent.json"),
            (["--level", self.level], no_display, 1, "can't open a window"),
            (["--level"], self.display.environment, 2, "Usage"),
            (["--lever", "x"], self.display.environment, 2, "Usage"),
        ]:
            ran = subprocess.run(
                [PROGRAM, *words],
                env=environment,
                capture_output=True,
                text=True,
                timeout=PATIENCE,
                check=False,
            )
            self.assertIn(reason, ran.stderr)
            self.assertNotIn("Sanitizer", ran.stderr)
            self.assertEqual(ran.returncode, code)


if __name__ == "__main__":
    unittest.main(verbosity=2)
