"""Headless Chromium, and a server with a private Dovecot for it to sign in to."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from servers import Machine, Web
from servers.dovecot import password_of

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--disable-dev-shm-usage", "--window-size=1280,1000"]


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


@pytest.fixture(scope="session")
def web():
    with Machine() as machine:
        yield Web(machine, [f"{name}@example.org" for name in ("ana", "bo", "cy")])
