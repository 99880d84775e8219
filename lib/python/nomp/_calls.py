"""How arrays and calls cross into the compiled module."""

import atexit
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse
from sklearn.exceptions import ConvergenceWarning

from nomp import _core

Floats = NDArray[np.float32]
Result = TypeVar("Result")


def _show(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


@cache
def _pool() -> ThreadPoolExecutor:
    """Threads start as they are needed, and keep their scratch memory from call to call."""
    return ThreadPoolExecutor(1024, "nomp")


_late_calls: set[_core.Call] = set()
_is_ending = threading.Event()

os.register_at_fork(after_in_child=_pool.cache_clear)
os.register_at_fork(after_in_child=_late_calls.clear)


def _call_late(work: Callable[[_core.Call], Result], handle: _core.Call) -> Result:
    """Runs `work` on this thread. Python closes every pool when the main thread returns, though others may go on."""
    _late_calls.add(handle)
    try:
        if _is_ending.is_set() and threading.current_thread() is not threading.main_thread():
            raise SystemExit
        return work(handle)
    finally:
        _late_calls.discard(handle)


@atexit.register
def _wait_for_late_calls() -> None:
    """Python does not wait for a daemon thread, and the process would crash if it ended around that thread's call."""
    _is_ending.set()
    while _late_calls:
        time.sleep(0.01)


def call(work: Callable[[_core.Call], Result], threads: int | None, device: str | None = "cpu") -> Result:
    """Runs `work` on a thread of its own, since only the main one sees Ctrl-C, and only between Python's own steps."""
    redraws = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    handle = _core.Call(
        None if threads is None else str(threads), "" if device is None else str(device), _show, redraws
    )
    try:
        future = _pool().submit(work, handle)
    except RuntimeError:
        future = None
    try:
        if future is None:
            result = _call_late(work, handle)
        else:
            while not wait([future], timeout=0.1).done:
                pass
            result = future.result()
    finally:
        handle.stop()
    for text, is_of_solver in handle.remarks():
        warnings.warn(text.decode(errors="replace"), ConvergenceWarning if is_of_solver else UserWarning, 3)
    return result


def to_array(name: str, values: ArrayLike) -> _core.Array:
    """Without a copy, if they lie in C order. Messages call them `name`."""
    dense: Any = values
    array = np.asarray(dense.toarray() if issparse(values) else values, order="C")
    # The module refuses objects by their type, and NumPy would not show their bytes.
    plain = np.empty(0) if array.dtype.hasobject else array
    return _core.Array(name, array.dtype.str, array.shape, plain.reshape(-1).view(np.uint8))


def to_rows(parts: tuple[Floats, NDArray[np.uint32], NDArray[np.uint64], int], sparse: bool) -> Floats | csr_array:
    values, indices, starts, columns = parts
    # Much of scikit-learn takes 32-bit indices only.
    index = np.int32 if max(len(values), columns) <= np.iinfo(np.int32).max else np.int64
    rows = csr_array(
        (values, indices.view(index) if index is np.int32 else indices.astype(index), starts.astype(index)),
        shape=(len(starts) - 1, columns),
    )
    return rows if sparse else rows.toarray()
