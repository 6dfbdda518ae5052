"""The page in headless Chromium: what is done there has to happen in the game."""

import os
import unittest

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from game import AWKWARD, GameTest, eventually


def open_browser():
    options = webdriver.ChromeOptions()
    for argument in (
        "--headless=new",
        "--no-sandbox",  # it can't have one as root, in a container
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1360,900",
    ):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(os.environ["CHROMEDRIVER"]), options=options)


class Page(GameTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = open_browser()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        super().setUp()
        self.aurora = self.ship("Aurora")
        self.browser.get(self.url)

    def tearDown(self):
        # A refusal is logged as a failed request. Anything else is a fault of the page's.
        log = self.browser.get_log("browser")
        self.browser.get("about:blank")
        self.assertEqual([entry for entry in log if entry["source"] != "network"], [])

    def use(self, path, action):
        def attempt():
            try:
                found = self.browser.find_elements(By.XPATH, path)
                return bool(found) and (action(found[0]) or True)
            except StaleElementReferenceException:
                return False

        eventually(attempt)

    def click(self, text):
        path = f"//*[self::a or self::button][@aria-label='{text}' or .='{text}' or span='{text}']"
        self.use(path, lambda element: element.click())

    def type(self, label, text):
        keys = (Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)
        self.use(f"//input[@aria-label='{label}']", lambda element: element.send_keys(*keys))

    def see(self, selector, text):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(e => e.value || e.textContent)"
        )
        eventually(
            lambda: any(text in one for one in self.browser.execute_script(script, selector))
        )

    def test_an_edit_changes_the_game(self):
        self.click(self.aurora)
        self.type("health", "7")
        eventually(lambda: self.printed(self.aurora)["health"] == "7")
        self.see("[aria-label=crippled]:checked", "on")
        self.use(
            "//select[@aria-label='mood']", lambda menu: Select(menu).select_by_value("fleeing")
        )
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
        choice = "Gravity, for the archetype"
        self.use(
            "//*[@aria-label='Add a share']",
            lambda menu: Select(menu).select_by_visible_text(choice),
        )
        eventually(lambda: "Gravity (archetype)" in self.printed(self.aurora))
        self.click("Resources")
        self.type("Score.points", "42")
        eventually(lambda: self.tell("score") == "42")

    def test_searches_and_pages(self):
        self.tell("rocks 500")
        self.see("#count", "1–50 of 503")
        self.click("Last page")
        self.see("#count", "501–503 of 503")
        self.type("Search", "ore >= 440")
        self.see("#count", "1–50 of 60")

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
