"""Driving the workbench by keys, and reading its screen."""

import asyncio
import os
import select
from contextlib import asynccontextmanager

from treelab.core.workbench.opening import Request
from treelab.tui.app import Treelab
from treelab.tui.runner import Runner

# Seconds that a test waits for what must come. Only a failing test uses them up.
PATIENCE = 120


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def is_busy(self):
        """The pilot takes a process that gets no CPU time for an idle one, so ask what is really left to do."""
        app, screen = self.app, self.app.screen
        return (
            any(runner.pending for runner in Runner.everyone)
            or any(not worker.is_finished for worker in app.workers)
            or any(node.message_queue_size for node in [app, *screen.walk_children(with_self=True)])
            or app._resize_event is not None
            or bool(screen._callbacks)
            # A word on progress stays until its widget's next tick.
            or any(widget._status for widget in screen.query("TitleBar, Waiting"))
        )

    async def settle(self):
        """Wait until the background work is done and drawn."""
        quiet_rounds = 0
        async with asyncio.timeout(PATIENCE):
            while quiet_rounds < 2:
                await self.pilot.pause()
                quiet_rounds = 0 if self.is_busy else quiet_rounds + 1

    async def until(self, words):
        """Wait for words that a timer puts on the screen."""
        async with asyncio.timeout(PATIENCE):
            while words not in self.text:
                await self.pilot.pause(0.02)
        return self.text

    async def press(self, keys):
        for key in keys.split():
            await self.pilot.press(key)
            await self.settle()
        return self.text

    async def enter(self, text):
        """Replace a prompt's text, and submit it."""
        await self.press("ctrl+shift+a backspace")
        self.app.focused.insert_text_at_cursor(str(text))
        return await self.press("enter")

    async def find(self, text):
        await self.press("slash")
        return await self.enter(text)

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips).replace("\u00a0", " ")

    @property
    def tree(self):
        return self.app.main.view.tree

    @property
    def notices(self):
        return " ".join(notification.message for notification in self.app._notifications)


def drop_leftover_work():
    """As a real run does when it ends. A job that a closing app submits is never delivered, and would never settle."""
    for runner in Runner.everyone:
        runner.cancel()


@asynccontextmanager
async def workbench(path=None, size=(120, 36), **given):
    drop_leftover_work()
    async with Treelab(path and Request(path, given)).run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver


def wait_for(terminal, text):
    seen = b""
    while text not in seen:
        assert select.select([terminal], [], [], PATIENCE)[0], seen
        seen += os.read(terminal, 65536)
