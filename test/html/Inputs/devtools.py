"""Drives headless Chromium through the DevTools protocol, on a pair of pipes."""

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--log-level=3",
]


class Tab:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self.commands, self.replies = commands, replies
        self.unread = b""
        self.last_id = 0
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)
        self.call("Emulation.setDeviceMetricsOverride", width=1800, height=1000, deviceScaleFactor=1, mobile=False)

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            chunk = os.read(self.replies.fileno(), 1 << 20)
            assert chunk, "the browser has ended"
            self.unread += chunk
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        self.commands.write(
            json.dumps({"id": self.last_id, "method": method, "params": params, **self.session}).encode()
        )
        self.commands.write(b"\0")
        self.commands.flush()
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def events_of(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def load(self, page: Path) -> None:
        self.events.clear()
        # The blank page may yet report that it has loaded.
        wanted = (self.call("Page.navigate", url=page.resolve().as_uri())["loaderId"], "load")
        while wanted not in ((event["loaderId"], event["name"]) for event in self.events_of("Page.lifecycleEvent")):
            self.receive()

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector: str) -> Any:
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.textContent)")

    def click(self, selector: str, text: str = "") -> None:
        """With the mouse, on the first such element whose text starts so."""
        x, y = self.evaluate(f"""{{
            const nodes = [...document.querySelectorAll({json.dumps(selector)})];
            const box = nodes.find(node => node.textContent.startsWith({json.dumps(text)})).getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]
        }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=key if len(key) == 1 else "")

    def problems(self) -> list[Any]:
        """Since the page began to load: exceptions, complaints of the browser, and requests for anything else."""
        requests = self.events_of("Network.requestWillBeSent")[1:]
        return self.events_of("Runtime.exceptionThrown") + self.events_of("Log.entryAdded") + requests


@contextmanager
def open_tab(chromium: str) -> Iterator[Tab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium refuses to start as root with its sandbox.
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # It reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", chromium, *flags]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        ) as browser:
            assert browser.stdin and browser.stdout
            try:
                yield Tab(browser.stdin, browser.stdout)
            finally:
                os.killpg(browser.pid, signal.SIGKILL)
