"""The page in headless Chromium: what is done there has to happen in the game."""

import unittest

from selenium.webdriver.common.by import By

from browser import PageTest
from game import AWKWARD, eventually


class Page(PageTest):
    def test_an_edit_changes_the_game(self):
        self.click(self.aurora)
        self.type("health", "7")
        eventually(lambda: self.printed(self.aurora)["health"] == "7")
        self.see("[aria-label=crippled]:checked", "on")
        self.choose("mood", "fleeing")
        eventually(lambda: self.printed(self.aurora)["mood"] == "fleeing")
        self.type("health", "0")
        self.see(".details", "there is no entity")  # the game's own system has scuttled it

    def test_a_bad_edit_is_explained_and_taken_back(self):
        self.click(self.aurora)
        self.type("position.x", "far")
        self.see("#error", 'Ship.position.x: expected a number, found "far"')
        self.see("[aria-label='position.x']", "12.5")

    def test_spawns_adopts_and_destroys(self):
        self.click("Rock")
        self.click("Spawn Rock")
        self.see(".details h2", "Rock")
        self.type("parent", self.aurora)
        eventually(lambda: len(self.printed(self.aurora)["(children)"].split()) == 2)
        self.click("Destroy")
        eventually(lambda: len(self.printed(self.aurora)["(children)"].split()) == 1)

    def test_adds_components_and_shares(self):
        self.click(self.aurora)
        self.click("add booster")
        self.see("[aria-label='booster.thrust']", "2.0")
        self.choose("Add a share", "Gravity, for the archetype")
        eventually(lambda: "Gravity (archetype)" in self.printed(self.aurora))
        self.click("Resources")
        self.type("Score.points", "42")
        eventually(lambda: self.tell("score") == "42")

    def test_searches_and_pages(self):
        self.tell("rocks 500")
        self.see("#count", "1–50 of 503")
        self.click("Last page")
        self.see("#count", "501–503 of 503")
        self.type("Page", "2")
        self.see("#count", "51–100 of 503")
        self.type("Search", "ore >= 440")
        self.see("#count", "1–50 of 60")

    def test_says_what_a_search_without_matches_looked_for(self):
        self.tell("rocks 300")
        self.click("Ship")
        self.type("Search", "ore > 100 and ore < 200")
        self.see(".list .notice", "No Ship matches: ore > 100 and ore < 200")
        self.click("Search all kinds")
        self.see("#count", "1–50 of 99")
        self.type("Search", "health 15")
        self.see(".list .notice", 'No entity matches: has health and has the text "15"')
        self.type("Search", "Ship.helth < 20")
        self.see(".list .notice", 'did you mean "health"')

    def test_lists_a_large_family(self):
        self.tell("rocks 150")
        self.tell(f"adopt {self.aurora}")
        self.click("Ship")
        self.click(self.aurora)
        self.click("List all")
        self.see("#count", "1–50 of 151")

    def test_pauses_and_steps(self):
        self.click("Pause")
        self.see(".state", "paused")
        before = int(self.tell("frames"))
        self.click("Step")
        self.see(".state", f"frame {before + 1:,}")
        self.assertEqual(int(self.tell("frames")), before + 1)

    def test_draws_charts_graphs_and_memory(self):
        self.tell("rocks 300")
        self.click("Systems")
        self.see(".chart path", "move")
        self.see(".group", "ran together")
        self.see(".edge.conflict", "drag → move: Velocity")
        self.click("Kinds")
        self.see(".edge.input", "health → crippled")
        self.see(".edge.needs", "shield → booster")
        self.see(".edge.event", "Hit → health")
        self.click("Memory")
        self.see("tr.pool", "paint {color: 2}")

    def test_the_games_strings_stay_text(self):
        self.click(self.ship("img"))
        self.see("[aria-label=name]", AWKWARD)
        self.see("td", "<img src=x")
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.click("Systems")
        self.see(".node", AWKWARD)
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertEqual(self.browser.title, "Ontic inspector")

    def test_follows_the_game_to_another_backend_and_says_when_it_ends(self):
        self.see("#backend", "World")
        self.tell("on Tables")
        self.see("#backend", "Tables")
        aurora = self.ship("Aurora")
        self.click(aurora)
        self.type("name", "Borealis")
        eventually(lambda: self.printed(aurora)["name"] == '"Borealis"')
        self.tell("off")
        self.see(".notice", "No backend is attached")
        self.stop()
        self.see(".state", "can't be reached")


if __name__ == "__main__":
    unittest.main()
