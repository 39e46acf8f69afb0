"""Checked access to parsed JSON."""

from __future__ import annotations

import math
from typing import Any, TypeVar

Object = dict[str, Any]
T = TypeVar("T")


def get(parent: object, name: str, kind: type[T], default: T | None = None) -> T:
    """Returns a property of the given type. Without a default, it must be there."""
    value = parent.get(name, default) if isinstance(parent, dict) else None
    if type(value) is not kind:
        raise ValueError(f'"{name}" is missing or of the wrong type')
    return value


def number(value: object, name: str) -> float:
    """Returns a value that must be a finite number."""
    if not isinstance(value, (int, float)) or not math.isfinite(value):
        raise ValueError(f'"{name}" is not a number')
    return value
