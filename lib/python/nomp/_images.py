"""Images to features and to classes."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from nomp import _core
from nomp._calls import Floats, RandomState, call, to_array, to_rows, to_seed, to_threads
from nomp._inspection import LearnedParts
from nomp._settings import Attachments

Path = str | os.PathLike[str]
Pictures = ArrayLike | Path | Sequence[Path]
Layer = Mapping[str, Any]


def _to_pictures(pictures: Any) -> _core.Array | list[Path]:
    if isinstance(pictures, str | os.PathLike):
        return [pictures]
    is_column = isinstance(pictures, list | tuple) or getattr(pictures, "ndim", None) == 1
    if not is_column or not any(isinstance(item, str | os.PathLike) for item in pictures):
        return to_array("the array", pictures)
    for place, item in enumerate(pictures):
        if not isinstance(item, str | os.PathLike):
            raise ValueError(f"path {place} (counted from 0) is {item!r:.40}, which is not a path")
    return list(pictures)


@contextmanager
def _parameters_named() -> Iterator[None]:
    """Messages name a spec's keys, of which those under `data` are parameters here."""
    try:
        yield
    except ValueError as error:
        names = {"size": "size", "enlarge": "enlarge", "range": "range", "fit": "framing"}
        error.args = (re.sub(r"(?<![\w/.])data\.(size|enlarge|range|fit)\b", lambda key: names[key[1]], str(error)),)
        raise


def _settings(attachments: Attachments, layers: Sequence[Layer], seed: Any, **data: Any) -> dict[str, str]:
    if not isinstance(layers, Sequence) or not all(isinstance(layer, Mapping) for layer in layers):
        raise ValueError("layers must be a list with a dict of settings for each layer")
    if any(callable(layer.get("encoder")) or hasattr(layer.get("encoder"), "function") for layer in layers):
        raise ValueError("only nomp.run takes a function as an encoder")
    numbered = dict(enumerate(layers, 1))
    return attachments.texts({"depth": len(layers), "seed": seed, "layer": numbered, "data": data})


class ImageFeatures(LearnedParts, TransformerMixin, BaseEstimator):
    """A stack of layers, which learns from images without labels and turns each into a row of features.

    Pictures are read like a spec's own. The features are not scaled, so put `MaxAbsScaler` before a classifier. A
    parameter that is None takes nomp's default.

    - `layers`: A dict for each layer, with the settings of a spec's `[layer.N]`. None is one layer with its defaults.
      There are no labels to choose by, so the pooling `"best"` means `"max"`.
    - `seed`: The number from which every random choice follows.
    - `random_state`: scikit-learn's way to give `seed`, as a number or a generator. With neither, the seed is 1.
    - `size`: The side to which pictures are resized, as a spec's `data.size`.
    - `enlarge`: How smaller pictures are enlarged, as a spec's `data.enlarge`: `"area"` or `"cubic"`.
    - `framing`: What is done to a picture of other proportions, as a spec's `data.fit`: `"stretch"`, `"pad"` or
      `"crop"`.
    - `range`: The values of black and white, as a spec's `data.range`.
    - `sparse_output`: Whether features are returned as SciPy's CSR, and not as a dense array.
    - `threads`: The number of threads. None is all cores.
    - `n_jobs`: scikit-learn's way to give `threads`. -1 is all cores, and so is None.
    - `device`: `"cpu"`, `"gpu"`, or a name from `nomp.devices()`. None is `NOMP_DEVICE`, or else the CPU.
    """

    # One that was pickled without these gets them from here.
    device: str | None = None
    random_state: RandomState = None
    n_jobs: int | None = None
    enlarge: str | None = None

    def __init__(
        self,
        layers: Sequence[Layer] | None = None,
        *,
        seed: int | None = None,
        random_state: RandomState = None,
        size: int | None = None,
        enlarge: str | None = None,
        framing: str | None = None,
        range: Sequence[float] | None = None,
        sparse_output: bool = False,
        threads: int | None = None,
        n_jobs: int | None = None,
        device: str | None = None,
    ) -> None:
        self.layers = layers
        self.seed = seed
        self.random_state = random_state
        self.size = size
        self.enlarge = enlarge
        self.framing = framing
        self.range = range
        self.sparse_output = sparse_output
        self.threads = threads
        self.n_jobs = n_jobs
        self.device = device

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from before there was a choice cropped its images, and must do so when it is fitted again.
        super().__setstate__({"framing": "crop", **state})

    def fit(self, X: Pictures, y: object = None) -> "ImageFeatures":
        """Learns the whitening and each layer's dictionary, and returns the stack.

        - `X`: An array of N × H × W or N × H × W × C, or one or more paths of files and folders.
        - `y`: Ignored.
        """
        attachments = Attachments()
        layers = [{}] if self.layers is None else self.layers
        seed, threads = to_seed(self.seed, self.random_state), to_threads(self.threads, self.n_jobs)
        settings = _settings(
            attachments, layers, seed, size=self.size, enlarge=self.enlarge, fit=self.framing, range=self.range
        )
        images = _to_pictures(X)
        with _parameters_named():
            self.stack_ = call(lambda handle: _core.learn_features(handle, images, settings), threads, self.device)
        return self

    def transform(self, X: Pictures) -> NDArray[Any] | csr_array:
        """Returns a row of features for each picture.

        The columns are ordered by layer, then grid, then region, then feature. They are float64 for an array of
        float64, and else float32.

        - `X`: Pictures, as in `fit`.
        """
        check_is_fitted(self)
        images, threads = _to_pictures(X), to_threads(self.threads, self.n_jobs)
        _, rows = call(lambda handle: _core.features(handle, self.stack_, images, [], 1), threads, self.device)
        return to_rows(rows, self.sparse_output, np.float64 if getattr(X, "dtype", None) == "f8" else np.float32)

    def _model_bytes(self) -> bytes:
        check_is_fitted(self)
        return self.stack_

    def codes(self, X: Pictures, layer: int = 1) -> Floats:
        """Returns one layer's codes before they are pooled, as pictures × rows × columns × atoms.

        - `X`: Pictures, as in `fit`.
        - `layer`: Which layer, counted from 1.
        """
        stack, given = self._model_bytes(), _to_pictures(X)
        threads = to_threads(self.threads, self.n_jobs)
        return call(lambda handle: _core.codes(handle, stack, given, [], 1, layer), threads, self.device)

    def evidence(self, X: Pictures, weights: ArrayLike) -> Floats:
        """Returns what each pixel adds to `transform(X) @ weights`, as pictures × height × width.

        - `X`: Pictures, as in `fit`.
        - `weights`: One for each feature. For a linear model behind a `MaxAbsScaler`, those of class `i` are
          `coef_[i] / scale_`.
        """
        stack, given, row = self._model_bytes(), _to_pictures(X), to_array("the weights", weights)
        threads = to_threads(self.threads, self.n_jobs)
        return call(lambda handle: _core.evidence_under(handle, stack, given, row), threads, self.device)[0]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def sample_patches(
    images: Pictures,
    *,
    seed: int | None = None,
    size: int | None = None,
    enlarge: str | None = None,
    framing: str | None = None,
    range: Sequence[float] | None = None,
    threads: int | None = None,
    **layer: Any,
) -> Floats:
    """Returns the patches that a first layer with these settings learns from, one in each row.

    They are normalised and whitened, and their signs are not split. Atoms for `layer.1.dictionary` must be learned from
    these. A patch's values are ordered by row, then column, then channel.

    - `images`: An array of N × H × W or N × H × W × C, or one or more paths of files and folders.
    - `seed`: The number from which every random choice follows. None is 1.
    - `size`: The side to which pictures are resized, as a spec's `data.size`.
    - `enlarge`: How smaller pictures are enlarged, as a spec's `data.enlarge`: `"area"` or `"cubic"`.
    - `framing`: What is done to a picture of other proportions, as a spec's `data.fit`: `"stretch"`, `"pad"` or
      `"crop"`.
    - `range`: The values of black and white, as a spec's `data.range`.
    - `threads`: The number of threads. None is all cores.
    - `**layer`: Those of a spec's `[layer.1]`, such as `patch` or `samples`.
    """
    attachments = Attachments()
    # Atoms that are never learned must not set a least number of samples.
    settings = _settings(
        attachments, [{"dictionary": "random", **layer}], seed, size=size, enlarge=enlarge, fit=framing, range=range
    )
    given = _to_pictures(images)
    with _parameters_named():
        return call(lambda handle: _core.sample_patches(handle, given, settings), threads)


class Model(LearnedParts):
    """A model that `nomp train` saved, which classifies new pictures. `nomp.load` opens one.

    Its methods take an array of images, or one or more paths as `nomp predict` takes them. For a path or a list of
    paths, the predictions, scores and features come as a Series or a DataFrame with the files as its index. A Series of
    files keeps its own index, so `df["label"] = model.predict(df.path)` works. Any array gives an array.

    `classes_` has the names of the classes. If all are whole numbers, it has them as numbers.

    - `path`: The model's file.
    - `threads`: The number of threads. None is all cores.
    - `device`: `"cpu"`, `"gpu"`, or a name from `nomp.devices()`. None is `NOMP_DEVICE`, or else the CPU.
    """

    # One that was pickled without a device gets this.
    device: str | None = None

    def __init__(self, path: Path, *, threads: int | None = None, device: str | None = None) -> None:
        self._bytes, names, change = _core.open_model(path)
        if change:
            warnings.warn(f"The results may differ from those of the run that made {path}: {change}.", stacklevel=3)
        are_numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names)
        self.classes_: NDArray[Any] = np.array(names, dtype=int if are_numbers else str)
        self.threads = threads
        self.device = device

    def _predict(self, pictures: Pictures, range: Sequence[float], wanted: str) -> Any:
        given = _to_pictures(pictures)
        names, labels, values = call(
            lambda handle: _core.predict(handle, self._bytes, given, range, wanted == "probabilities"),
            self.threads,
            self.device,
        )
        if wanted == "label":
            values = self.classes_[labels]
        elif wanted == "score" and len(self.classes_) == 2:
            values = values[:, 1]
        indexed = _indexed(values, pictures, given, names, self.classes_)
        return indexed.rename(wanted) if isinstance(indexed, pd.Series) else indexed

    def predict(self, pictures: Pictures, *, range: Sequence[float] = ()) -> Any:
        """Returns the class of each picture, as one of `classes_`.

        - `pictures`: An array of images, or one or more paths.
        - `range`: The values of black and white, if they are not the model's.
        """
        return self._predict(pictures, range, "label")

    def decision_function(self, pictures: Pictures, *, range: Sequence[float] = ()) -> Any:
        """Returns each class's score against the rest, with a row for each picture and a column for each class.

        For a vote, it is the mean over its stacks. With two classes it is the second's score alone, as in scikit-learn.

        - `pictures`: An array of images, or one or more paths.
        - `range`: The values of black and white, if they are not the model's.
        """
        return self._predict(pictures, range, "score")

    def predict_proba(self, pictures: Pictures, *, range: Sequence[float] = ()) -> Any:
        """Returns the probabilities, with a row for each picture and a column for each class.

        Only a model whose `classifier.method` is `"logistic"` has them.

        - `pictures`: An array of images, or one or more paths.
        - `range`: The values of black and white, if they are not the model's.
        """
        return self._predict(pictures, range, "probabilities")

    def transform(self, pictures: Pictures, *, range: Sequence[float] = (), stack: int = 1) -> Any:
        """Returns the scaled features that the classifier sees, as `nomp features` writes them.

        - `pictures`: An array of images, or one or more paths.
        - `range`: The values of black and white, if they are not the model's.
        - `stack`: Which stack of a vote, counted from 1.
        """
        given = _to_pictures(pictures)
        names, rows = call(
            lambda handle: _core.features(handle, self._bytes, given, range, stack), self.threads, self.device
        )
        return _indexed(to_rows(rows, sparse=False), pictures, given, names, None)

    def _model_bytes(self) -> bytes:
        return self._bytes

    def weights(self, *, stack: int = 1) -> tuple[Floats, Floats]:
        """Returns a linear classifier's weights, with a row for each class, and its biases.

        They apply to the rows that `transform` returns.

        - `stack`: Which stack of a vote, counted from 1.
        """
        stored = _core.weights(self._bytes, stack)
        return stored[:-1].T, stored[-1]

    def codes(self, pictures: Pictures, layer: int = 1, *, range: Sequence[float] = (), stack: int = 1) -> Floats:
        """Returns one layer's codes before they are pooled, as pictures × rows × columns × atoms.

        A layer that the classifier does not see gives what it hands to the next.

        - `pictures`: An array of images, or one or more paths.
        - `layer`: Which layer, counted from 1.
        - `range`: The values of black and white, if they are not the model's.
        - `stack`: Which stack of a vote, counted from 1.
        """
        given = _to_pictures(pictures)
        return call(
            lambda handle: _core.codes(handle, self._bytes, given, range, stack, layer), self.threads, self.device
        )

    def evidence(self, pictures: Pictures, label: Any = None, *, range: Sequence[float] = ()) -> tuple[Floats, Floats]:
        """Returns what each pixel adds to a class's score, as pictures × height × width, and the baselines.

        A picture's score is its baseline plus the sum of its evidence.

        - `pictures`: An array of images, or one or more paths.
        - `label`: One of `classes_`, or one for each picture. None is the predicted class.
        - `range`: The values of black and white, if they are not the model's.
        """
        given = _to_pictures(pictures)
        places = {name: place for place, name in enumerate(self.classes_.tolist())}
        try:
            labels = None if label is None else [places[name] for name in np.ravel(label).tolist()]
        except KeyError as error:
            raise ValueError(f"label has {error.args[0]!r:.40}, which is not in classes_") from None
        return call(lambda handle: _core.evidence(handle, self._bytes, given, range, labels), self.threads, self.device)


def _indexed(
    values: Any, pictures: Any, given: _core.Array | list[Path], names: list[bytes], columns: NDArray[Any] | None
) -> Any:
    if isinstance(given, _core.Array):
        return values
    # A folder among the paths stands for many pictures, which only their own names can tell apart.
    if len(names) != len(given) or isinstance(pictures, str | os.PathLike | list | tuple):
        index = pd.Index(map(os.fsdecode, names), dtype=object, name="path")
    elif isinstance(pictures, pd.Series):
        index = pictures.index
    else:
        return values
    return pd.Series(values, index, name="label") if values.ndim == 1 else pd.DataFrame(values, index, columns)


def load(path: Path, *, threads: int | None = None, device: str | None = None) -> Model:
    """Opens a model's file, and returns its `Model`.

    - `path`: A file that `nomp train` or the C++ library saved.
    - `threads`: The number of threads. None is all cores.
    - `device`: `"cpu"`, `"gpu"`, or a name from `nomp.devices()`. None is `NOMP_DEVICE`, or else the CPU.
    """
    return Model(path, threads=threads, device=device)
