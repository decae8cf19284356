"""Headless Chromium, and a server with a private Dovecot for it to sign in to."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from servers import Machine, Web
from servers.dovecot import password_of

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--window-size=1280,1000"]

# The place on the screen of a phrase within the message's text, which marks may have split.
LOCATE = """
const area = document.querySelector(".text"), start = area.textContent.indexOf(arguments[0]);
area.scrollIntoView({block: "nearest"});
const range = new Range();
range.setStart(...pointAt(area, start));
range.setEnd(...pointAt(area, start + arguments[0].length));
return range.getBoundingClientRect();
"""


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def until(self, condition):
        return WebDriverWait(self, 60, 0.05, [WebDriverException]).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.find_element(By.CSS_SELECTOR, selector))

    def shows(self, text):
        self.until(lambda: text in self.find_element(By.TAG_NAME, "main").text)

    def leave(self, action):
        """Does something that leads to another page, and waits for that."""
        self.execute_script("window.left = true")
        action()
        self.until(lambda: self.execute_script(
            "return !window.left && document.readyState == 'complete'"))

    def press(self, selector):
        self.leave(self.find(selector).click)

    def tap(self, selector):
        """Scrolls only if the element is out of reach, as a person would."""
        element = self.find(selector)
        self.execute_script("""const box = arguments[0].getBoundingClientRect();
            if (box.top < 0 || box.bottom > innerHeight * 0.75)
                arguments[0].scrollIntoView({block: "center"})""", element)
        element.click()

    def touch(self, selector, when, wait=False):
        """A finger's tap, dated `when`. With `wait`, it must not lead to another page."""
        x, y = self.execute_script("""const box = arguments[0].getBoundingClientRect();
            window.lifted = false;
            addEventListener("mouseup", () => setTimeout(() => (window.lifted = true)), true);
            return [box.x + box.width / 2, box.y + box.height / 2]""", self.find(selector))
        for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            self.execute_cdp_cmd("Input.dispatchTouchEvent",
                                 {"type": kind, "touchPoints": points, "timestamp": when})
        if wait:
            self.until(lambda: self.execute_script("return window.lifted !== false"))

    def drag(self, phrase, start, end):
        """From one fraction of the width of a phrase in the message's text to another."""
        box = self.execute_script(LOCATE, phrase)
        actions = ActionChains(self, duration=0)
        pointer = actions.w3c_actions.pointer_action
        for fraction, press in ((start, pointer.pointer_down), (end, pointer.pointer_up)):
            pointer.move_to_location(int(box["x"] + fraction * box["width"]), int(box["y"] + 8))
            press()
        actions.perform()

    def texts(self, selector):
        """Of those that are shown."""
        return self.execute_script("""return [...document.querySelectorAll(arguments[0])]
            .filter((one) => one.checkVisibility()).map((one) => one.innerText)""", selector)

    def sign_in(self, web, user):
        self.get(web.url + "sign-in")
        self.find("#user").send_keys(user)
        self.leave(lambda: self.find("#password").send_keys(password_of(user) + "\n"))


@pytest.fixture(scope="session")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """A script's error, or anything that the Content-Security-Policy blocks, fails the test."""
    yield chromium
    assert [entry for entry in chromium.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def screen():
    """The size of `phone`, which a file may override."""
    return {"width": 390, "height": 844}


@pytest.fixture
def phone(browser, screen):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {**screen, "deviceScaleFactor": 1, "mobile": False})
    yield browser
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.fixture(scope="session")
def web():
    with Machine() as machine:
        yield Web(machine, [f"{name}@example.org" for name in ("ana", "bo", "cy", "dee")])
