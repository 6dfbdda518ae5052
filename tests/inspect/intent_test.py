"""The page writes what the user means, once, and nothing else."""

import unittest

from selenium.webdriver.common.keys import Keys

from browser import PageTest
from game import eventually


class Intent(PageTest):
    def setUp(self):
        super().setUp()
        self.select(self.aurora)

    def value(self, name):
        self.settle()
        return self.printed(self.aurora)[name]

    def add_shares(self):
        for scope in ("pool", "archetype"):
            self.ask("add", share="Gravity", scope=scope, entity=self.aurora)
        eventually(lambda: len(self.texts("[aria-label='erase Gravity']")) == 3)

    def scopes_with_gravity(self):
        self.settle()
        shares = self.ask("entity", entity=self.aurora)["shares"]
        return [share["note"] for share in shares if share["present"]]

    def is_alive(self, entity):
        self.settle()
        return self.post("entity", entity=entity)[0] == 200

    # Boxes of text

    def test_escape_cancels_an_edit(self):
        for name, shown in {"health": "100", "cargo": "[3, 5]", "parent": "null"}.items():
            self.draft(name, "7")
            self.press(Keys.ESCAPE)
            self.see_value(name, shown)
            self.press(Keys.ENTER, Keys.TAB)
        self.assertEqual(self.writes(), [])

    def test_enter_and_tab_write_once(self):
        self.draft("position.x", "1")
        self.press(Keys.TAB, "2", Keys.ENTER, Keys.ENTER)
        self.hold_enter()
        self.press(Keys.TAB)
        self.assertEqual(self.writes(), ["set", "set"])
        self.assertEqual(self.value("position"), "{x: 1.0, y: 2.0}")

    def test_a_click_elsewhere_neither_writes_nor_loses_a_draft(self):
        self.draft("health", "7")
        self.click("position.x")
        self.settle()
        self.see_value("health", "7")
        self.assertTrue(self.script("return document.getElementById('hint').checkVisibility()"))
        self.click("health")
        self.press(Keys.TAB)
        self.assertEqual(self.writes(), [])
        self.press(Keys.ESCAPE)
        self.see_value("health", "100")

    def test_another_window_leaves_a_draft_as_it_is(self):
        self.draft("health", "7")
        self.key_event("rawKeyDown", "Tab", 9, modifiers=1)  # with Alt
        self.script("addEventListener('blur', () => window.blurred = true)")
        first = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        self.browser.close()
        self.browser.switch_to.window(first)
        eventually(lambda: self.script("return window.blurred"))
        self.assertEqual(self.writes(), [])
        self.press("5", Keys.ENTER)
        self.assertEqual(self.value("health"), "75")

    def test_a_draft_that_goes_with_its_box_is_shown_and_not_written(self):
        self.draft("Page", "3")
        self.draft("health", "7")
        self.select(self.brisk)
        self.see_value("health", "15")
        self.assertEqual(self.texts("#error"), ["Not written to health: 7"])
        self.draft("health", "8")
        self.tell(f"kill {self.brisk}")
        self.see(".details", "there is no entity")
        self.press(Keys.ENTER)
        self.click("Resources")
        self.draft("Score.points", "9")
        self.tell("on Tables")
        self.see_value("Score.points", "0")
        self.draft("Score.points", "9")
        self.browser.back()
        self.see(".side", "Kinds")
        self.assertEqual(self.writes(), [])
        lost = ["health: 7", "health: 8", "Score.points: 9", "Score.points: 9"]
        self.assertEqual(self.texts("#error div"), [f"Not written to {one}" for one in lost])

    def test_an_escape_that_closes_something_leaves_a_draft_elsewhere(self):
        self.draft("health", "7")
        self.click("mood")
        self.press(Keys.ESCAPE)
        self.click("Destroy")
        self.see(".question", "child")
        self.press(Keys.ESCAPE)
        self.settle()
        self.assertEqual(self.texts(":popover-open, .question, [data-draft]"), ["7"])
        self.press(Keys.ESCAPE)
        self.see_value("health", "100")

    def test_an_input_method_keeps_its_own_enter_and_escape(self):
        self.draft("name", Keys.DELETE)
        composition = {"text": "ふね", "selectionStart": 2, "selectionEnd": 2}
        self.browser.execute_cdp_cmd("Input.imeSetComposition", composition)
        self.key_event("rawKeyDown", "Enter", 229)
        self.key_event("rawKeyDown", "Escape", 229)
        self.assertEqual(self.writes(), [])
        self.see_value("name", "ふね")
        self.browser.execute_cdp_cmd("Input.insertText", {"text": "船"})
        self.press(Keys.ENTER)
        self.assertEqual(self.value("name"), '"船"')

    def test_the_wheel_and_the_arrows_change_no_value(self):
        for name in ("health", "mood", "Add a share"):
            self.focus(name)
            self.mouse("mouseWheel", self.point_at(name), deltaX=0, deltaY=120)
        self.focus("health")
        self.press(Keys.UP, Keys.PAGE_DOWN, Keys.ENTER)
        self.assertEqual(self.writes(), [])

    def test_a_focused_box_follows_the_game_until_it_is_typed_in(self):
        self.draft("health", "")
        self.tell(f"hit {self.aurora}")
        self.see_value("health", "99")
        self.press("99")  # it replaces the selection, which has outlasted the change
        self.tell(f"hit {self.aurora}")
        self.assertEqual(self.value("health"), "98")
        self.see_value("health", "99")
        self.press(Keys.ENTER)
        self.assertEqual(self.value("health"), "99")

    def test_retyping_the_shown_value_writes_it(self):
        self.delay("entity")
        self.wait_for_late_reply()
        self.tell(f"hit {self.aurora}")
        self.type("health", "100")
        self.deliver()
        self.assertEqual(self.value("health"), "100")

    def test_a_list_that_the_game_has_changed_is_replaced_only_knowingly(self):
        self.draft("cargo", "[3, 6")
        self.tell(f"load {self.aurora}")
        self.press(Keys.ENTER)
        self.see("#error", "Ship.cargo")
        self.press(Keys.END, "]", Keys.ENTER)
        self.see("#error", "the game changed it while you typed")
        self.assertEqual(self.value("cargo"), "[3, 5, 9]")
        self.press(Keys.ENTER)
        self.assertEqual(self.value("cargo"), "[3, 6]")

    def test_flags_are_typed_so_that_one_does_not_replace_the_others(self):
        self.choose("Add a component", "Log")
        self.type("Log.faults", "leak|jam")
        self.settle()
        self.assertIn("faults: leak|jam", self.tell(f"print {self.aurora}"))

    # Menus

    def test_moving_in_a_menu_chooses_nothing(self):
        for name in ("mood", "Add a component", "Add a share"):
            self.focus(name)
            self.press("f", Keys.DOWN, Keys.DOWN, Keys.END, "d", Keys.ESCAPE)
            self.press(Keys.DOWN, Keys.DOWN, Keys.TAB)
            self.click(name)
            self.press(Keys.DOWN)
            self.click_at((600, 500))
        self.focus("Add a component")
        self.hold_enter()
        self.press(Keys.ENTER, Keys.ESCAPE)
        self.assertEqual(self.writes(), [])
        self.focus("mood")
        self.press(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.ENTER)
        self.assertEqual((self.writes(), self.value("mood")), (["set"], "fleeing"))

    def test_a_menus_item_stays_the_same_when_the_others_change(self):
        self.focus("Add a share")
        self.press(Keys.DOWN, "g", "g")
        self.assertEqual(self.texts("button:focus"), ["Gravity, for the archetype"])
        self.ask("add", share="Gravity", scope="pool", entity=self.aurora)
        eventually(lambda: len(self.texts("[aria-label='erase Gravity']")) == 2)
        self.press(Keys.ENTER)
        self.assertEqual(self.scopes_with_gravity(), ["pool", "archetype", "world"])

    # Buttons

    def test_a_double_click_counts_once(self):
        self.add_shares()
        self.double_click("erase Gravity")
        self.assertEqual(self.scopes_with_gravity(), ["archetype", "world"])
        self.double_click("add booster")
        self.assertEqual(self.value("booster"), "{thrust: 2.0}")
        self.double_click("Pause")
        self.click("Rock")
        self.double_click("Spawn Rock")
        self.assertEqual(self.writes(), ["erase", "add", "pause", "spawn"])

    def test_a_held_enter_counts_once(self):
        self.add_shares()
        self.focus("erase Gravity")
        self.hold_enter()
        self.press(Keys.ENTER)
        self.click("Rock")
        self.focus("Spawn Rock")
        self.hold_enter()
        self.assertEqual(self.writes(), ["erase", "spawn"])

    def test_destroy_asks_before_it_takes_descendants(self):
        self.tell("rocks 3")
        self.tell(f"adopt {self.brisk}")
        self.double_click("Destroy")
        self.see(".question", "This also destroys its 4 descendants.")
        self.press(Keys.ENTER, Keys.ESCAPE)
        self.assertTrue(self.is_alive(self.aurora))
        self.assertEqual(self.texts(".question"), [])
        self.click("Destroy")
        self.click("Destroy all 5")
        self.assertFalse(self.is_alive(self.brisk))

    def test_destroy_asks_about_children_that_the_page_has_not_shown_yet(self):
        self.select(self.brisk)
        self.delay("entity")
        self.wait_for_late_reply()
        self.tell("rocks 1")
        self.tell(f"adopt {self.brisk}")
        self.click("Destroy")
        self.deliver()
        self.see(".question", "This also destroys its child.")
        self.assertTrue(self.is_alive(self.brisk))

    # What moves

    def test_rows_stay_under_the_pointer(self):
        self.tell("rocks 5")
        self.click("Rock")
        self.see("#count", "of 5")
        rocks = self.texts("tr.pick button")
        at = self.point_at(rocks[1])
        self.tell(f"kill {rocks[0]}")
        self.ask("set", entity=rocks[1], component="paint", path=["color"], text="77")
        self.see("#count", "of 4")
        self.see("tr.pick", "77")
        self.assertEqual(self.texts("tr.pick button"), rocks)
        self.assertEqual(self.texts("tr.gone button"), rocks[:1])
        self.click_at(at)
        self.see(".details h2", rocks[1])
        self.point_away()
        eventually(lambda: sorted(self.texts("tr.pick button")) == sorted(rocks[1:]))

    def test_a_held_row_stays_alive_when_it_leaves_the_search(self):
        self.type("Search", "health = 15")
        self.see("#count", "of 1")
        self.point_at(self.brisk)
        self.tell(f"hit {self.brisk}")
        self.see("#count", "No entities")
        self.see("tr.pick:not(.gone)", "health 14")

    def test_no_other_share_slides_under_the_pointer(self):
        self.add_shares()
        at = self.point_at("erase Gravity")
        self.ask("erase", share="Gravity", scope="pool", entity=self.aurora)
        self.see(".piece.gone", "pool")
        self.settle()
        self.click_at(at)
        self.assertEqual(self.writes(), [])
        self.point_away()
        eventually(lambda: self.texts(".gone") == [])

    def test_a_draft_stays_with_its_share_when_the_rows_move(self):
        self.draft("Gravity.pull", "4")
        self.add_shares()
        self.press(Keys.ENTER)
        self.settle()
        self.assertEqual(self.texts("[aria-label='Gravity.pull']"), ["1.0", "1.0", "4.0"])

    def test_a_share_is_not_written_to_the_entitys_next_pool(self):
        self.add_shares()
        self.draft("Gravity.pull", "4")
        self.delay("entity")
        self.wait_for_late_reply()
        self.tell(f"dock {self.aurora}")
        self.ask("add", share="Gravity", scope="pool", entity=self.aurora)
        self.press(Keys.ENTER)
        self.see("#error", "the entity has moved to another pool")
        self.deliver()
        self.assertEqual(self.value("Gravity (pool)"), "{pull: 1.0}")

    # Replies that come late

    def test_the_earlier_entitys_panel_takes_no_edit(self):
        at = self.point_at("erase shield")
        self.delay("entity")
        self.click(self.brisk)
        self.wait_for_late_reply()
        self.click_at(at)
        self.deliver()
        self.see(".details h2", self.brisk)
        self.assertEqual(self.writes(), [])

    def test_a_reply_from_before_an_edit_is_not_shown(self):
        self.delay("entity")
        self.wait_for_late_reply()
        self.type("health", "7")
        self.script("late.shift()()")
        self.wait_for_late_reply()
        self.assertEqual(self.texts("[aria-label=health]"), ["7"])

    def test_edits_wait_for_each_other(self):
        self.delay("set")
        self.type("health", "7")
        self.type("health", "8")
        self.wait_for_late_reply()
        self.assertEqual(self.script("return sent").count("set"), 1)
        self.deliver()
        self.assertEqual(self.value("health"), "8")

    def test_a_slow_spawn_is_not_repeated_and_takes_no_selection_away(self):
        self.click("Ship")
        self.delay("spawn")
        self.click("Spawn Ship")
        self.wait_for_late_reply()
        self.click("Spawn Ship")
        self.click(self.brisk)
        self.deliver()
        self.assertEqual(self.writes(), ["spawn"])
        self.see(".details h2", self.brisk)


if __name__ == "__main__":
    unittest.main()
