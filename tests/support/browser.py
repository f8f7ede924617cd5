"""Drives a headless Chromium through its DevTools protocol, over pipes."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from itertools import count

# The browser acts on these keys itself, which it does only when it is given their codes.
_KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    """`errors` gathers uncaught exceptions and refusals by the page's policy; `requests` what it tried to fetch."""

    def __init__(self, process):
        self._process, self._ids, self._unread, self._session = process, count(1), b"", {}
        self.errors, self.requests = [], []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def _receive(self):
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read1()
            assert chunk, "Chromium has ended"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        if message.get("method") in ("Runtime.exceptionThrown", "Log.entryAdded"):
            self.errors.append(message["params"])
        if message.get("method") == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        return message

    def call(self, method, **params):
        number = next(self._ids)
        request = {"id": number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != number:
            pass
        return message["result"]

    def open(self, address):
        """Loads the page afresh, even if it is already on show."""
        self.call("Page.navigate", url="about:blank")
        self.wait_for("location.href === 'about:blank'")
        self.errors, self.requests = [], []
        self.call("Page.navigate", url=address)
        self.wait_for("document.readyState === 'complete' && location.protocol === 'file:'")

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while self.evaluate(condition) is not True:
            assert time.monotonic() < deadline, f"never true: {condition}"

    def imitate(self, width, height, *, touch=False, scheme="light"):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def each(self, selector, expression):
        """An expression's value for every element, which it knows as `each`."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => {expression})")

    def texts(self, selector):
        return self.each(selector, "each.textContent")

    def text(self, selector):
        [only] = self.texts(selector)
        return only

    def boxes(self, selector):
        return self.each(selector, "each.getBoundingClientRect().toJSON()")

    def press(self, *keys):
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": _KEY_CODES.get(key, 0)}
            text = key if len(key) == 1 else "\r" if key == "Enter" else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def point(self, selector, text="", across=0.5):
        """A point on the first element that holds the text, which is scrolled into view."""
        return self.evaluate(f"""{{
            const all = [...document.querySelectorAll({json.dumps(selector)})];
            const node = all.find(each => each.textContent.includes({json.dumps(text)}));
            node.scrollIntoView({{block: "nearest", inline: "nearest"}});
            const box = node.getBoundingClientRect();
            ({{x: box.x + {across} * box.width, y: box.y + box.height / 2}})
        }}""")

    def mouse(self, type, point, **more):
        self.call("Input.dispatchMouseEvent", type=type, button="left", clickCount=1, **point, **more)

    def click(self, selector, text="", across=0.5):
        point = self.point(selector, text, across)
        self.mouse("mousePressed", point)
        self.mouse("mouseReleased", point)

    def tap(self, selector, text=""):
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[self.point(selector, text)])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])


@contextmanager
def chromium(profile):
    flags = ["--headless", "--remote-debugging-pipe", "--disable-background-networking", f"--user-data-dir={profile}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    # Chromium reads the protocol from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
