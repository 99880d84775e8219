"""Signals to codes, and to a dictionary."""

import inspect
import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from nomp import _core
from nomp._calls import Floats, call, to_array, to_rows
from nomp._settings import to_texts

Option = bool | int | float | str | Sequence[float] | None
Estimator = TypeVar("Estimator", bound=type[Any])

ENCODER_OPTIONS = dict(_core.encoder_options())
LEARNER_OPTIONS = dict(_core.learner_options())


def _takes(options: Mapping[str, str]) -> Callable[[Estimator], Estimator]:
    """Spells out an estimator's `**options` for scikit-learn and help(), so a new method needs no line here."""

    def spell_out(estimator: Estimator) -> Estimator:
        signature = inspect.signature(estimator.__init__)
        added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in options]
        estimator.__init__.__signature__ = signature.replace(
            parameters=[*list(signature.parameters.values())[:-1], *added]
        )
        lines = [
            textwrap.fill(f"{name}: {meaning}", 100, subsequent_indent="    ") for name, meaning in options.items()
        ]
        estimator.__doc__ = "\n".join([inspect.cleandoc(estimator.__doc__ or ""), *lines])
        return estimator

    return spell_out


# Preparing a dictionary is costly, and pickles and clones should not carry the result.
_prepared: WeakKeyDictionary["_Coding", tuple[object, _core.Coder]] = WeakKeyDictionary()


class _Coding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    sparse_output: bool
    threads: int | None
    # An estimator that was pickled without one gets this.
    device: str | None = None

    def _keep(self, options: Mapping[str, Option], known: Mapping[str, str]) -> None:
        self.__dict__.update(dict.fromkeys(known))
        self.set_params(**options)

    def _texts(self, names: Sequence[str] | Mapping[str, str]) -> dict[str, str]:
        options = {name: getattr(self, name) for name in names}
        for name, value in options.items():
            if len(shape := getattr(value, "shape", ())) > 1:
                hint = " To code with given atoms, use SparseCoder." if name == "dictionary" else ""
                wanted = "the name of a method" if name.endswith(("dictionary", "encoder")) else "a single value"
                raise ValueError(f"{name} is an array of shape {shape}, but must be {wanted}.{hint}")
        return to_texts(options)

    def _signals(self, X: ArrayLike, reset: bool) -> _core.Array:
        # The module converts float64 itself, since it refuses what float32 cannot hold.
        known = X.filled(0) if isinstance(X, np.ma.MaskedArray) else X
        checked = validate_data(self, known, reset=reset, dtype=[np.float32, np.float64], ensure_all_finite=False)
        return to_array("the signals", checked)

    def _recipe(self) -> tuple[ArrayLike, dict[str, str], ArrayLike | None]:
        """Atoms, options and gains."""
        raise NotImplementedError

    def _prepare(self, X: ArrayLike, reset: bool) -> tuple[_core.Coder, _core.Array]:
        dictionary, options, given_gains = self._recipe()
        atoms = to_array("the dictionary", dictionary)
        signals = self._signals(X, reset)
        _core.check_shapes(atoms, signals)
        gains = [] if given_gains is None else np.ravel(given_gains).tolist()
        state = (atoms.checksum(), options, gains, self.device or os.environ.get("NOMP_DEVICE"))
        known = _prepared.get(self)
        if known is None or known[0] != state:
            known = state, call(lambda handle: _core.Coder(handle, atoms, options, gains), self.threads, self.device)
            _prepared[self] = known
        return known[1], signals

    def transform(self, X: ArrayLike, *, missing: ArrayLike | None = None) -> Floats | csr_array:
        """A row of float32 for each signal, and a column for each atom.

        `missing` has the shape of X, and is true for the values that are to be left out. A masked array brings its own.
        """
        coder, signals = self._prepare(X, reset=False)
        if isinstance(X, np.ma.MaskedArray):
            if missing is not None:
                raise ValueError("give either a masked array or missing=, not both")
            missing = np.ma.getmaskarray(X)
        mask = None if missing is None else to_array("the mask", missing)
        codes = call(lambda handle: coder.encode(handle, signals, mask), self.threads)
        return to_rows(codes, self.sparse_output)

    def inverse_transform(self, X: ArrayLike | csr_array) -> Floats:
        """The signals that these codes stand for."""
        atoms = check_array(self._recipe()[0], dtype=np.float32)
        codes = check_array(X, accept_sparse=True, dtype=np.float32)
        if codes.shape[1] != len(atoms):
            raise ValueError(f"the codes have {codes.shape[1]} columns, but the dictionary has {len(atoms)} atoms")
        signals: Floats = codes @ atoms
        return signals

    @property
    def _n_features_out(self) -> int:
        return int(np.shape(self._recipe()[0])[0])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


@_takes(ENCODER_OPTIONS)
class SparseCoder(_Coding):
    """Codes signals with a given dictionary, as `nomp encode` does. It needs no `fit`. None is nomp's default.

    dictionary: An atom in each row.
    gains: One for each atom, for the encoder "autoencoder".
    sparse_output: Codes come back as SciPy's CSR.
    threads: None is all cores.
    device: "cpu", "gpu", or a name from `nomp.devices()`. None is NOMP_DEVICE, or else the CPU.
    """

    def __init__(
        self,
        dictionary: ArrayLike,
        *,
        gains: ArrayLike | None = None,
        sparse_output: bool = False,
        threads: int | None = None,
        device: str | None = None,
        **options: Option,
    ) -> None:
        self.dictionary = dictionary
        self.gains = gains
        self.sparse_output = sparse_output
        self.threads = threads
        self.device = device
        self._keep(options, ENCODER_OPTIONS)

    def _recipe(self) -> tuple[ArrayLike, dict[str, str], ArrayLike | None]:
        return self.dictionary, self._texts(ENCODER_OPTIONS), self.gains

    def fit(self, X: ArrayLike, y: object = None) -> "SparseCoder":
        """Learns nothing: it checks the options and the signals."""
        _, signals = self._prepare(X, reset=True)
        _core.check_finite(signals)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


@_takes(LEARNER_OPTIONS | ENCODER_OPTIONS)
class DictionaryLearner(_Coding):
    """Learns a dictionary as `nomp learn` does, and codes signals with it. None is nomp's default.

    The options that start with `learn_` say how the learner codes. `encoder` and its options say how `transform` does:
    by default as the learner, or else by NOMP for nonnegative atoms and OMP for signed ones.

    With a nonnegative `learn_encoder`, no atom has a value below 0. Without a `learn_encoder`, the atoms are learned
    for nonnegative codes if `encoder` is nonnegative, or else if the signals are. They then have negative values only
    if the signals do.

    After `fit`: `components_` has an atom in each row, `objective_` the objective of each round, and `gains_` an
    autoencoder's gains.

    features: The number of atoms. None is the length of a signal, or fewer if the signals are too few for that.
    seed: Every random choice follows from it.
    sparse_output: Codes come back as SciPy's CSR.
    threads: None is all cores.
    device: "cpu", "gpu", or a name from `nomp.devices()`. None is NOMP_DEVICE, or else the CPU.
    """

    def __init__(
        self,
        features: int | None = None,
        *,
        seed: int | None = None,
        sparse_output: bool = False,
        threads: int | None = None,
        device: str | None = None,
        **options: Option,
    ) -> None:
        self.features = features
        self.seed = seed
        self.sparse_output = sparse_output
        self.threads = threads
        self.device = device
        self._keep(options, LEARNER_OPTIONS | ENCODER_OPTIONS)

    def _recipe(self) -> tuple[ArrayLike, dict[str, str], ArrayLike | None]:
        check_is_fitted(self)
        options, uses_gains = _core.coding_for(self._texts(ENCODER_OPTIONS), self.coding_)
        return self.components_, options, self.gains_ if uses_gains else None

    def fit(self, X: ArrayLike, y: object = None) -> "DictionaryLearner":
        if np.ma.is_masked(X):
            raise ValueError("the signals have masked values, but a dictionary learns only from whole signals")
        signals = self._signals(X, reset=True)
        options = self._texts([*LEARNER_OPTIONS, "features", "seed"])
        coding = self._texts(ENCODER_OPTIONS)
        atoms, gains, objective, self.coding_ = call(
            lambda handle: _core.learn(handle, signals, options, coding), self.threads, self.device
        )
        self.components_: Floats = atoms
        self.gains_: Floats | None = gains if len(gains) > 0 else None
        self.objective_ = np.array(objective)
        return self
