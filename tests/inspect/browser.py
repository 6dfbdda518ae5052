"""Drives the inspector's page in headless Chromium, with the browser's own input events."""

import os

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from game import GameTest, eventually

# Notes the page's requests, and keeps back the game's replies to the verbs in `delayed`.
WIRETAP = """
    const send = fetch;
    Object.assign(window, {sent: [], delayed: [], late: []});
    window.fetch = async (url, options) => {
        const verb = url.split("/")[1];
        sent.push(verb);
        const response = await send(url, options);
        if (delayed.includes(verb)) await new Promise((resolve) => late.push(resolve));
        return response;
    };
"""
WRITES = ("set", "add", "erase", "spawn", "destroy", "parent", "pause", "step")
NOT_YET = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)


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


def control(name):
    named = f"@aria-label='{name}' or .='{name}' or span='{name}'"
    return f"//*[self::a or self::button or self::input][{named}][not(ancestor::*[@inert])]"


class PageTest(GameTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = open_browser()
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WIRETAP})

    def setUp(self):
        super().setUp()
        self.aurora, self.brisk = self.ship("Aurora"), self.ship("Brisk")
        self.browser.get(self.url)
        self.point_away()

    def tearDown(self):
        # A refusal is logged as a failed request. Anything else is a fault of the page's.
        log = self.browser.get_log("browser")
        self.browser.get("about:blank")
        self.assertEqual([entry for entry in log if entry["source"] != "network"], [])

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def use(self, name, action):
        """Waits for the control of this name, and gives what `action` does with it."""

        def attempt():
            try:
                found = self.browser.find_elements(By.XPATH, control(name))
                return found and [action(found[0])]
            except NOT_YET:
                return False

        return eventually(attempt)[0]

    def click(self, name):
        self.use(name, lambda element: element.click())

    def select(self, entity):
        self.click(entity)
        self.see(".details:not([inert]) h2", entity)
        self.point_away()

    def choose(self, menu, item):
        self.click(menu)
        self.browser.find_element(By.XPATH, f"//*[@role='menu']/*[.='{item}']").click()

    def draft(self, name, text):
        self.use(name, lambda element: element.send_keys(Keys.CONTROL, "a", Keys.NULL, text))

    def type(self, name, text):
        self.draft(name, text + Keys.ENTER)

    def focus(self, name):
        self.use(name, lambda element: self.script("arguments[0].focus()", element))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def key_event(self, sort, key, code, **more):
        event = {"type": sort, "key": key, "windowsVirtualKeyCode": code, **more}
        self.browser.execute_cdp_cmd("Input.dispatchKeyEvent", event)

    def hold_enter(self):
        """Lets the page draw between the key's repeats."""
        for repeat in (False, True, True):
            self.key_event("keyDown", "Enter", 13, text="\r", autoRepeat=repeat)
            self.settle()
        self.key_event("keyUp", "Enter", 13)

    def mouse(self, sort, at, **more):
        event = {"type": sort, "x": at[0], "y": at[1], **more}
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)

    def point_at(self, name):
        middle = """const box = arguments[0].getBoundingClientRect();
                    return [box.x + box.width / 2, box.y + box.height / 2]"""
        at = self.use(name, lambda element: self.script(middle, element))
        self.mouse("mouseMoved", at)
        return at

    def point_away(self):
        self.mouse("mouseMoved", (1, 1))

    def click_at(self, at, count=1):
        for sort in ("mousePressed", "mouseReleased"):
            self.mouse(sort, at, button="left", clickCount=count)

    def double_click(self, name):
        """The worst case: the page has drawn the first click's result ahead of the second."""
        at = self.point_at(name)
        self.click_at(at)
        self.settle()
        self.click_at(at, count=2)

    def texts(self, selector):
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.script(f"return {found}.map((e) => e.value || e.textContent)", selector)

    def see(self, selector, text):
        eventually(lambda: any(text in one for one in self.texts(selector)))

    def see_value(self, name, text):
        eventually(lambda: self.texts(f"[aria-label='{name}']") == [text])

    def settle(self):
        """Waits until the page has had its edits answered, and has drawn what came of them."""
        count = "return sent.filter((verb) => verb === 'status').length"
        before = self.script(count)
        eventually(
            lambda: (
                self.script("import('./api.js').then((api) => api.refresh());" + count)
                >= before + 2
            )
        )

    def writes(self):
        self.settle()
        return [verb for verb in self.script("return sent") if verb in WRITES]

    def delay(self, verb):
        self.script("delayed.push(arguments[0])", verb)

    def wait_for_late_reply(self):
        eventually(lambda: self.script("return late.length"))

    def deliver(self):
        self.script("delayed.length = 0; for (const go of late.splice(0)) go()")
