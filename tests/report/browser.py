"""Headless Chromium with the network off."""

import json
import os
import shutil
from base64 import b64decode

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
DESKTOP, PHONE, HEIGHT = 1366, 390, 800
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
        self._width = self._drawn_at = None
        self.complaints()

    def open(self, path, *, afresh=False):
        """Drawing a page takes a second or two, so one that is already open is only put back to its top."""
        is_open = self.driver.current_url.partition("#")[0] == path.as_uri()
        if is_open and self._drawn_at == self._width and not afresh:
            self.run("location.hash = ''; scrollTo(0, 0)")
            self.wait_until(lambda: not self.all("dialog[open]"))
        else:
            self.driver.get("about:blank")
            self.driver.get(path.as_uri())
        self._drawn_at = self._width
        self.wait_for("body[data-drawn]")

    def resize(self, width):
        self._width = width
        size = {"width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": width < DESKTOP}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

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
        """The number that the open dialog states, and the sentence and position of each marked word."""
        self.wait_for("dialog[open] .example")
        script = """
            const more = document.querySelector("#examples-body > button");
            while (!more.hidden) more.click();
            return [...document.querySelectorAll("dialog .example")].flatMap(({dataset}) =>
                dataset.positions.split(" ").filter(Boolean).map(position => [+dataset.sentence, +position]));
        """
        stated = self.texts("dialog .count")[0].split()[0].replace(",", "")
        return int(stated), set(map(tuple, self.run(script)))

    def counts(self, addresses):
        """What each address of examples would state."""
        script = """
            const count = async address => Object.values((await examples.search(address)).groups)[0].count;
            return Promise.all(arguments[0].map(count));
        """
        return self.run(script, addresses)

    def save(self, selector, file):
        """Click what saves `file`, and return its bytes."""
        place = {"behavior": "allow", "downloadPath": str(file.parent)}
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", place)
        self.click(self.all(selector)[0])
        self.wait_until(file.exists)
        return file.read_bytes()

    def pixels(self, svg, height, width):
        """A drawing as an array of red, green and blue."""
        script = """
            const [svg, height, width] = arguments, image = new Image();
            image.src = URL.createObjectURL(new Blob([svg], {type: "image/svg+xml"}));
            return image.decode().then(() => {
                const context = new OffscreenCanvas(width, height).getContext("2d");
                context.fillStyle = "white";
                context.fillRect(0, 0, width, height);
                context.drawImage(image, 0, 0);
                const {data} = context.getImageData(0, 0, width, height);
                return btoa(Array.from(data, byte => String.fromCharCode(byte)).join(""));
            });
        """
        colours = np.frombuffer(b64decode(self.run(script, svg, height, width)), np.uint8)
        return colours.reshape(height, width, 4)[..., :3]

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
