"""What users stored with release 4d65e0c opens, and gives the answers that it gave then.

That release's wheel wrote the fixtures, so they are never written again. The models and `ImageFeatures` learned from
pictures of 12 × 36 at `data.size = 12`, of which that release kept the centre by default.
"""

import csv
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import command
from scipy.sparse import issparse
from sklearn.base import clone

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-4d65e0c"
ANSWERS = dict(np.load(RELEASE / "answers.npz"))

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def unpickle(name):
    return pickle.loads((RELEASE / f"{name}.pickle").read_bytes())


def lines_of(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize("name", [name for name in ANSWERS if not name.endswith(" input")])
def test_pickles(name):
    stored = unpickle(name)
    for estimator in stored, pickle.loads(pickle.dumps(stored)):
        answer = estimator.transform(ANSWERS[f"{name} input"])
        # Processors without fused multiply-add round differently.
        np.testing.assert_allclose(answer.toarray() if issparse(answer) else answer, ANSWERS[name], 1e-4, 1e-5)
    if hasattr(stored, "get_params"):
        assert repr(clone(stored)) == repr(stored)


def test_pickled_features_crop_when_they_are_fitted_again():
    wide = np.load(RELEASE / "wide.npy")
    stack = clone(unpickle("features-cropped")).fit(wide)
    assert np.array_equal(stack.transform(wide), stack.transform(wide[:, :, 12:24]))


@pytest.mark.parametrize("name", ["svm", "logistic", "kernel"])
def test_models(name):
    shutil.copy(RELEASE / "wide.npy", ".")
    now = lines_of(command("predict", RELEASE / f"{name}.model", "wide.npy").stdout)
    for line, then in zip(now, lines_of((RELEASE / f"{name}.csv").read_text()), strict=True):
        for key, value in then.items():
            assert line[key] == value or float(line[key]) == pytest.approx(float(value), abs=1e-4)


def test_records():
    shutil.copytree(RELEASE / "results", "waves")
    Path("waves/table.csv").unlink()
    command("report waves")
    now = lines_of(Path("waves/table.csv").read_text())
    for line, then in zip(now, lines_of((RELEASE / "results/table.csv").read_text()), strict=True):
        assert then.items() <= line.items()
