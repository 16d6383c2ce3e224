"""Debian's Chromium and Firefox behind one small interface, for the tests and the screenshots."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.remote.webelement import WebElement

from spacy_ds_wsd.errors import ConfigError

LAPTOP, PHONE = (1366, 660), (390, 760)
PATIENCE_SECONDS = 30
_PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
# Neither browser may reach out on its own.
_CHROMIUM_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
    "app.normandy.enabled": False,
}
_NOTE_FAULTS = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""
# Whether the element's middle and both its ends are on the screen, with nothing over them.
_IS_IN_VIEW = """(selector) => {
  const node = document.querySelector(selector);
  const { left, width, top, bottom } = node.getClientRects()[0] ?? {};
  return width > 0 && [top + 2, bottom - 2].every(
    (y) => node.contains(document.elementFromPoint(left + width / 2, y)));
}"""


@contextmanager
def open_browser(name: str) -> Iterator["Browser"]:
    program, driver = map(shutil.which, _PROGRAMS[name])
    if program is None or driver is None:
        raise ConfigError(f"needs {' and '.join(_PROGRAMS[name])} on the PATH")
    options: Any = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    if name == "chromium":
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options.arguments.extend([*_CHROMIUM_FLAGS, *(["--no-sandbox"] if as_root else [])])
        started: Any = webdriver.Chrome(options, webdriver.ChromeService(driver))
    else:
        options.add_argument("-headless")
        options.preferences.update(_FIREFOX_PREFERENCES)
        started = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    with started:
        started.script.add_preload_script(_NOTE_FAULTS)
        yield Browser(started)


class Browser:
    """Clicks and keys are real input. Selectors are CSS."""

    def __init__(self, driver: Any) -> None:
        self.driver = driver

    def open(self, address: str | Path, size: tuple[int, int] = LAPTOP) -> None:
        self.resize(size)
        self.driver.get(address.as_uri() if isinstance(address, Path) else address)

    def resize(self, size: tuple[int, int]) -> None:
        viewport = dict(zip(("width", "height"), size))
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport)

    def run(self, function: str, *arguments: Any) -> Any:
        """Call a JavaScript function in the page. A promise is awaited."""
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def each(self, selector: str, expression: str) -> list[Any]:
        """An expression's value for each element, which it calls `one`."""
        return self.run(
            f"(s) => [...document.querySelectorAll(s)].map((one) => {expression})", selector
        )

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are shown."""
        found = self.each(selector, "one.checkVisibility() ? one.textContent : null")
        # Firefox returns nothing from a script that a reload interrupts.
        return [text for text in found or () if text is not None]

    def text(self, selector: str) -> str:
        return "".join(self.texts(selector))

    def element(self, selector: str, containing: str = "") -> WebElement:
        pairs = self.until(lambda: self.each(selector, "[one, one.textContent]"))
        return next(one for one, text in pairs if containing in text)

    def click(self, selector: str, containing: str = "") -> None:
        self.element(selector, containing).click()

    def tap(self, selector: str, containing: str = "") -> None:
        finger = ActionBuilder(self.driver, mouse=PointerInput("touch", "finger"), duration=0)
        finger.pointer_action.move_to(self.element(selector, containing)).pointer_down()
        finger.pointer_action.pointer_up()
        finger.perform()

    def actions(self) -> ActionChains:
        return ActionChains(self.driver, duration=0)

    def type(self, *keys: str) -> None:
        self.actions().send_keys(*keys).perform()

    def in_view(self, selector: str) -> bool:
        return bool(self.run(_IS_IN_VIEW, selector))

    def until(self, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            if time.monotonic() > deadline:
                shown = self.run("() => document.body.innerText")
                raise TimeoutError(f"The page still says: {shown[:2000]}")
            time.sleep(0.03)
        return value

    def expect(self, selector: str, words: str) -> None:
        self.until(lambda: words in self.text(selector))

    def faults(self) -> list[str]:
        """Script errors, and whatever the page tried to load against its policy."""
        return self.run("() => window.faults")
