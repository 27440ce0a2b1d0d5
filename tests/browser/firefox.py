"""Driving the machine's Firefox by WebDriver BiDi, since Playwright needs a build of its own.

A `Tab` has a few of the methods of Playwright's page, so one test can run in both browsers.
"""

import base64
import json
import os
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager

import pytest
import websocket

from tests.waiting import comes_true

PATH = shutil.which("firefox-esr") or shutil.which("firefox")
SECONDS = 120
KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Escape": "\ue00c",
    "ArrowLeft": "\ue012",
    "ArrowRight": "\ue014",
}
# A page can move after it is scrolled: in the frame after a key, Firefox goes back to the caret.
STAYS_UNDER_THE_MOUSE = """async (selector) => {
    const element = document.querySelector(selector);
    element.scrollIntoView({ block: "center", behavior: "instant" });
    const box = element.getClientRects()[0];
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return element.contains(hit) && element.getClientRects()[0].y === box.y;
}"""


@contextmanager
def launch(folder):
    """The profile is in `folder`, so a second launch finds what the first one stored."""
    if PATH is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox on PATH")
    profile, downloads = folder / "profile", folder / "downloads"
    for made in (profile, downloads):
        made.mkdir(parents=True, exist_ok=True)
    preferences = {
        "network.dns.disabled": True,  # so it reaches only 127.0.0.1 and the disk
        "security.fileuri.strict_origin_policy": True,  # as users have it; automation turns it off
        "browser.download.dir": str(downloads),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        "dom.ipc.processPrelaunch.enabled": False,
    }
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines), "utf-8")
    address = profile / "WebDriverBiDiServer.json"
    address.unlink(missing_ok=True)
    process = subprocess.Popen(
        [PATH, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"],
        env=os.environ | {"HOME": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        assert comes_true(lambda: address.exists() and address.read_bytes(), SECONDS)
        browser = Firefox(json.loads(address.read_bytes())["ws_port"], downloads)
        yield browser
        browser.send("browser.close")
        process.wait(SECONDS)
    finally:
        process.kill()
        process.wait()


class Firefox:
    def __init__(self, port, downloads):
        url = f"ws://127.0.0.1:{port}/session"
        self.socket = websocket.create_connection(
            url, SECONDS, suppress_origin=True, http_no_proxy=["127.0.0.1"]
        )
        self.downloads, self.sent = downloads, 0
        self.errors = []  # those that no script caught
        self.loads = Counter()  # how many pages each tab has loaded
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "browsingContext.load"])

    def send(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (reply := self.receive()).get("id") != self.sent:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def receive(self):
        """The next reply or event."""
        message = json.loads(self.socket.recv())
        if message.get("method") == "browsingContext.load":
            self.loads[message["params"]["context"]] += 1
        elif message.get("params", {}).get("type") == "javascript":
            self.errors.append(message["params"]["text"])
        return message

    def new_page(self):
        return Tab(self, self.send("browsingContext.create", type="tab")["context"])


class Tab:
    def __init__(self, browser, context):
        self.browser, self.context, self.keyboard = browser, context, self

    def _send(self, method, **params):
        return self.browser.send(method, context=self.context, **params)

    def _run(self, expression):
        target = {"context": self.context}
        done = self.browser.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done
        return done["result"]

    def _element(self, selector):
        found = self._run(f"document.querySelector({json.dumps(selector)})")
        assert found["type"] == "node", selector
        return {"sharedId": found["sharedId"]}

    def goto(self, url):
        self._send("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", wait="complete")

    def close(self):
        self._send("browsingContext.close")

    def evaluate(self, expression):
        """The value of a JavaScript expression or promise, as far as JSON can hold it."""
        wrapped = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        return json.loads(self._run(wrapped)["value"])

    def press(self, keys):
        """Such as "a", "Enter" or "Control+z"."""
        held = [KEYS.get(key, key) for key in (keys.split("+") if len(keys) > 1 else [keys])]
        steps = [{"type": "keyDown", "value": key} for key in held]
        steps += [{"type": "keyUp", "value": key} for key in reversed(held)]
        self._send("input.performActions", actions=[{"type": "key", "id": "k", "actions": steps}])

    def click(self, selector):
        """By a CSS selector. The element must be there; the click waits until it keeps still."""
        origin = {"type": "element", "element": self._element(selector)}
        self._send("browsingContext.activate")  # a tab that is behind another draws few frames
        is_ready = f"({STAYS_UNDER_THE_MOUSE})({json.dumps(selector)})"
        assert comes_true(lambda: self.evaluate(is_ready), SECONDS), (
            f"{selector} moves or is covered"
        )
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "m", "actions": steps}
        self._send("input.performActions", actions=[mouse])

    def follow(self, selector):
        """Click a link and wait for its page. A question put on the way may get no answer."""
        before = self.browser.loads[self.context]
        self.click(selector)
        while self.browser.loads[self.context] == before:
            self.browser.receive()

    def set_input_files(self, selector, path):
        self._send("input.setFiles", element=self._element(selector), files=[str(path)])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self._send("browsingContext.captureScreenshot")["data"]))
