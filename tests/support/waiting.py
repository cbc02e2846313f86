"""Waiting for something to become true, with a guard against hanging."""

import asyncio
import time

PATIENCE_SECONDS = 30


def until(condition, what="a condition", seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.03)
    return result


async def soon(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (result := condition()):
            await asyncio.sleep(0.01)
    return result


def skip_ahead(seconds):
    """Runs out the event loop's time limits, at a moment that the test chooses."""
    loop = asyncio.get_running_loop()
    clock = loop.time
    loop.time = lambda: clock() + seconds
