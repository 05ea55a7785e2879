"""Pickles a classifier so that it still loads after our classes have been moved or renamed.

Our objects become tuples that name their class by its key in `alcore._moved`, so the only name of ours that the pickle
imports is `unpack`. Never move or rename that function. Arrays and scikit-learn's objects are left to pickle.
"""

from functools import partial
from types import FunctionType
from typing import Any

from alcore import _moved

_KEYS = {home: released for released, home in _moved.HOMES.items()}
_OURS = ("alcore.", "active_labeller.")


def pack(value: Any) -> Any:
    """Replaces each of our functions with `(..., key)`, and each of our instances with `(..., key, attributes)`."""
    if type(value) is dict:
        return {key: pack(one) for key, one in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(pack, value))
    if type(value) is partial:
        return ..., "partial", pack([value.func, value.args, value.keywords])
    named = value if isinstance(value, FunctionType) else type(value)
    if not named.__module__.startswith(_OURS):
        return value
    key = _KEYS[named.__module__, named.__qualname__]
    return (..., key) if named is value else (..., key, pack(value.__getstate__() or {}))


def unpack(packed: Any) -> Any:
    if type(packed) is dict:
        return {key: unpack(one) for key, one in packed.items()}
    if type(packed) not in (list, tuple):
        return packed
    if not packed or packed[0] is not ...:
        return type(packed)(map(unpack, packed))
    key, *state = unpack(packed[1:])
    if key == "partial":
        function, arguments, keywords = state[0]
        return partial(function, *arguments, **keywords)
    if not state:
        return _moved.find(key)
    instance = object.__new__(_moved.find(key))
    _moved.restore(instance, key, state[0])
    return instance
