"""A memory of the last few files read, because a long one is asked for again and again."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

Result = TypeVar("Result")


class RecentFiles(Generic[Result]):
    """Wraps a reader. Unlike `functools.lru_cache`, it keeps a hash and not the file's bytes."""

    def __init__(self, read: Callable[[str, bytes], Result], most: int) -> None:
        self._read = read
        self._most = most
        self._results: OrderedDict[tuple[str, bytes], Result] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, name: str, data: bytes) -> Result:
        key = (name, hashlib.sha256(data).digest())
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = self._read(name, data)
        with self._lock:
            self._results[key] = result
            if len(self._results) > self._most:
                self._results.popitem(last=False)
        return result
