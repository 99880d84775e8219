"""The first OpenCL device, which is PoCL where there is no GPU."""

import multiprocessing
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from conftest import SMALL, command

import nomp

DEVICE = "opencl:0"
LINKER = Path(shutil.which("ld")).parent


@pytest.fixture(autouse=True)
def with_linker(in_fresh_folder, monkeypatch):
    """PoCL links each kernel that it builds."""
    Path("tools").mkdir()
    Path("tools/ld").symlink_to(LINKER / "ld")
    monkeypatch.setenv("PATH", str(Path("tools").absolute()), prepend=":")
    monkeypatch.delenv("NOMP_DEVICE", raising=False)


def test_estimators_give_the_bits_of_the_cpu(atoms, signals):
    assert nomp.devices().obstacle[DEVICE] == ""
    images = np.random.default_rng(3).integers(0, 256, (20, 12, 12), np.uint8)
    for estimator, given in [
        (nomp.SparseCoder(atoms, encoder="omp"), signals),
        (nomp.DictionaryLearner(20, dictionary="ksvd", rounds=2), signals),
        (nomp.ImageFeatures([SMALL]), images),
    ]:
        expected = estimator.fit_transform(given)
        assert np.array_equal(estimator.set_params(device=DEVICE).fit_transform(given), expected)
        # The device is really asked for, also by an estimator that is fitted already.
        with pytest.raises(ValueError, match="there is no device opencl:99"):
            estimator.set_params(device="opencl:99").transform(given)


def test_the_environment_chooses_unless_the_call_does(atoms, signals, monkeypatch):
    monkeypatch.setenv("NOMP_DEVICE", "opencl:99")
    with pytest.raises(ValueError, match="there is no device"):
        nomp.SparseCoder(atoms).transform(signals)
    assert nomp.SparseCoder(atoms, device="cpu").transform(signals).any()


def test_runs_and_models_take_a_device(clothes):
    cells = nomp.run("clothes.toml", device=DEVICE)
    assert "(driver " in next(Path("out/clothes/records").iterdir()).read_text()
    assert cells.value[0] == nomp.run("clothes.toml", cache="other").value[0]
    command("train clothes.toml --out clothes.model")
    scores = nomp.load("clothes.model").decision_function(clothes.test_images)
    assert np.array_equal(nomp.load("clothes.model", device=DEVICE).decision_function(clothes.test_images), scores)
    with pytest.raises(ValueError, match="there is no device"):
        nomp.load("clothes.model", device="opencl:99").predict(clothes.test_images)


def test_a_forked_worker_is_told_why_it_has_no_device(atoms, signals):
    coder = nomp.SparseCoder(atoms, device=DEVICE)
    coder.transform(signals)
    with warnings.catch_warnings(action="ignore"), multiprocessing.get_context("fork").Pool(1) as pool:
        with pytest.raises(RuntimeError, match="spawn"):
            pool.apply_async(coder.transform, [signals]).get(60)
