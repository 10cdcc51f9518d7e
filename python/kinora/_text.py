"""Python's values as scene text."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import SupportsFloat

import numpy as np


@dataclass(frozen=True)
class Raw:
    """Scene text, where a plain string would be taken for a string.

    >>> kinora.Scene("film.pov", declare={"Paint": kinora.Raw("pigment { rgb x }")})
    """

    text: str


_ESCAPES = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n"}
_ESCAPES |= {code: f"\\u{code:04x}" for code in [*range(10), *range(11, 32), 127]}


def string(text: str) -> str:
    """A string that holds just this text."""
    quoted = f'"{text.translate(_ESCAPES)}"'
    # `math` reads the escapes of a literal as TeX, but takes a computed string as it is.
    return f'concat({quoted}, "")' if "\\" in quoted else quoted


def number(value: SupportsFloat, name: str) -> str:
    """A float in the fewest digits that keep it. `name` is what a message calls it."""
    if not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value}")
    return repr(float(value) + 0.0).removesuffix(".0")


def vector(values: Iterable[SupportsFloat], name: str) -> str:
    """A vector of any length."""
    return f"<{', '.join(number(value, name) for value in values)}>"


def literal(value: object, name: str) -> str | None:
    """The text of a declared value, or None for what has to be an array."""
    match value:
        case Raw():
            return value.text
        case str() | os.PathLike():
            return string(os.fsdecode(value))
        case Real() | np.bool_():
            return number(value, name)
        case tuple() if 2 <= len(value) <= 5 and all(isinstance(part, Real) for part in value):
            return vector(value, name)
    return None
