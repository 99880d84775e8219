"""Specs and data sets."""

import os
import pathlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from nomp import _core
from nomp._calls import call
from nomp._settings import Attachments, flatten

Path = str | os.PathLike[str]
Settings = Mapping[str, Any]

# The shipped specs lie beside it.
PROGRAM = pathlib.Path(__file__).parent / "bin" / "nomp"


def _places(**given: Path | int | None) -> dict[str, str]:
    return {name: os.path.expanduser(str(value)) for name, value in given.items() if value is not None}


def _globs(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _swept(attachments: Attachments, key: str, values: Any) -> str:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ValueError(f"{key} is {values!r}, but in sweep it must be a list of values")
    return f"{key}={','.join(map(attachments.text, values))}"


def _to_frame(cells: Sequence[tuple[dict[Any, Any], Mapping[str, Any]]]) -> pd.DataFrame:
    numbers = {"value": float, "spread": float, "paper": float, "paper_spread": float, "n": "Int64"}
    table = pd.DataFrame([line for line, _ in cells])
    table = table.astype({name: kind for name, kind in numbers.items() if name in table})
    settings = pd.DataFrame(
        [{key: tuple(value) if isinstance(value, list) else value for key, value in each.items()} for _, each in cells]
    )
    varied = [key for key in sorted(settings) if settings[key].nunique() > 1 and not key.endswith("fingerprint")]
    return table.join(settings[varied])


def run(
    spec: Path,
    *,
    set: Settings | None = None,
    sweep: Settings | None = None,
    add: Mapping[str, Settings] | None = None,
    row: str | Iterable[str] = (),
    column: str | Iterable[str] = (),
    quick: bool = False,
    fetch: bool = False,
    out: Path | None = None,
    name: str | None = None,
    data: Path | None = None,
    cache: Path | None = None,
    cache_limit: str | int | None = None,
    memory: str | int | None = None,
    threads: int | None = None,
    device: str | None = None,
) -> pd.DataFrame:
    """`nomp run` of a file or a shipped spec, with the same flags, cache and results folder.

    `add` puts rows under the spec's own: a label, and its settings. There and in `set` and `sweep`, an array may stand
    for an .npy file, a list for `ready_made.paths`, and a function or an `Encoder` for an encoder.

    The result has a line for each cell: the columns of table.csv, unrounded, and each setting that varies. If a cell
    fails, the others run and are stored before its error is raised.
    """
    attachments = Attachments()

    def assignments(settings: Settings) -> list[str]:
        return [f"{key}={text}" for key, text in attachments.texts(settings).items()]

    added = [(label, assignments(settings)) for label, settings in (add or {}).items()]
    sweeps = [_swept(attachments, key, values) for key, values in flatten(sweep or {})]
    overrides = _core.Overrides(quick, assignments(set or {}), sweeps, added)
    rows, columns = _globs(row), _globs(column)
    places = _places(out=out, name=name, data=data, cache=cache, cache_limit=cache_limit, memory=memory, device=device)
    path = os.path.expanduser(spec)
    try:
        cells = call(lambda handle: _core.run(handle, path, PROGRAM, overrides, rows, columns, places, fetch), threads)
    except ValueError:
        if attachments.errors:
            raise attachments.errors[0] from None
        raise
    finally:
        # Their tracebacks lead back to this list through the module, where Python's collector cannot follow.
        attachments.errors.clear()
    return _to_frame(cells)


def devices() -> pd.DataFrame:
    """What `nomp devices` lists, by the names that `device=` takes. `obstacle` says why one cannot be used."""
    listed = call(_core.devices, None)
    return pd.DataFrame(listed, columns=["name", "description", "is_gpu", "obstacle"]).set_index("name")


def load_dataset(name: str | None = None, *, data: Path | None = None, fetch: bool = False, **settings: Any) -> Bunch:
    """A published data set, or with `path=` your own, as a run reads it. `settings` are those of a spec's [data].

    It has `train_images`, `train_labels`, `train_paths` and `train_groups`, and the same for `validation` and `test`.
    It also has `class_names`, the official `folds`, and the `unlabeled_images` that dictionaries learn from if there
    are any. Images are N × H × W, with × C unless they are grey. They run from 0 to 255, as uint8 if that holds them,
    and come in nomp's order, which is not that of the files. The pictures of one group, such as a patient or the copies
    of one picture, must stay together in any further split.
    """
    texts = Attachments().texts({"data": {"name": name, **settings}})
    arrays = call(lambda handle: _core.load_dataset(handle, texts, _places(data=data), fetch), None)
    for key in arrays:
        if key.endswith(("_names", "_paths", "_groups")):
            arrays[key] = np.array([os.fsdecode(text) for text in arrays[key]], str)
    return Bunch(**arrays | {"folds": np.array(arrays["folds"], int)})
