"""Containers in which a look-up that has worked goes on working, so that deleting art cannot crash a game."""

from __future__ import annotations

from typing import SupportsIndex, TypeVar, overload

T = TypeVar("T")


class Roster(dict[str, T]):
    """A dict in which `[]` still finds what has been retired."""

    def __init__(self) -> None:
        super().__init__()
        self._retired: dict[str, T] = {}

    def __missing__(self, key: str) -> T:
        return self._retired[key]

    def retire(self, key: str) -> None:
        if key in self:
            self._retired[key] = self.pop(key)

    def enlist(self, key: str, new: T) -> T:
        """Returns the item that the key has or once had, and otherwise adds the new one."""
        return self.setdefault(key, self._retired.pop(key, new))


class Reel(list[T]):
    """A list in which an index that was once valid gives the last item."""

    _longest = 0

    def refill(self, items: list[T]) -> None:
        self[:] = items
        self._longest = max(self._longest, len(items))

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> T | list[T]:
        if isinstance(index, int) and len(self) <= index < self._longest:
            index = -1
        return super().__getitem__(index)
