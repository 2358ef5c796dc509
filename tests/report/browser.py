"""Headless Chromium with the network off."""

import json
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1366,900"
)
OFFLINE = {"offline": True, "latency": 0, "downloadThroughput": 0, "uploadThroughput": 0}


class Browser:
    def __init__(self):
        chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
        if not (chromium and driver):
            pytest.skip("chromium and chromedriver are not on PATH")
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        for flag in [*FLAGS.split(), *["--no-sandbox"] * (os.geteuid() == 0)]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(driver))
        self.driver.execute_cdp_cmd("Network.emulateNetworkConditions", OFFLINE)
        self.driver.get("about:blank")
        self.complaints()

    def open(self, path):
        self.driver.get(path.as_uri())
        self.wait_for("body[data-drawn]")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector
        )

    def wait_until(self, condition):
        return WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def wait_for(self, selector):
        return self.wait_until(lambda: self.all(selector))

    def click(self, element):
        """With the pointer, so that whatever covers the element gets the click, as it would a user's."""
        self.run("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", element)
        webdriver.ActionChains(self.driver, duration=0).move_to_element(element).click().perform()

    def click_mark(self, figure, **datum):
        script = """
            const [figure, datum] = arguments;
            return [...document.querySelectorAll(`#figure-${figure} .role-mark > path`)]
                .find(mark => Object.keys(datum).every(key => mark.__data__.datum[key] === datum[key]));
        """
        self.click(self.run(script, figure, datum))

    def examples(self):
        """The caption of the open dialog, and the sentence and position of each word that it shows."""
        shown = self.wait_for("dialog[open] .example")
        words = [
            tuple(int(each.get_attribute(f"data-{key}")) for key in ("sentence", "position"))
            for each in shown
        ]
        return self.texts("#examples-body > p")[0], words

    def complaints(self):
        """Console messages, and requests for anything but local files, since the last call."""
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        urls = [
            each["params"]["request"]["url"]
            for each in events
            if each["method"] == "Network.requestWillBeSent"
        ]
        outside = [url for url in urls if not url.startswith(("file:", "data:", "blob:"))]
        return outside + [entry["message"] for entry in self.driver.get_log("browser")]
