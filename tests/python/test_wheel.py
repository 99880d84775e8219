"""What the wheel bundles, and that nothing which it leaves out is missed."""

import re
import runpy
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from conftest import command

import nomp

TESTS = Path(__file__).parents[1]
PACKAGE = Path(nomp.__file__).parent


def test_the_wheel_brings_its_own_libraries():
    everywhere = ("ld-linux", "libc.", "libm.", "libdl.", "libpthread.", "libresolv.", "libmvec.", "libgcc_s.")
    everywhere += ("libstdc++.", "libz.")
    for binary in [*PACKAGE.glob("_core.*.so"), *PACKAGE.glob("bin/*")]:
        listed = subprocess.run(["/usr/bin/ldd", binary], capture_output=True, text=True, check=True).stdout
        paths = [Path(line.split()[2]).resolve() for line in listed.splitlines() if "=>" in line]
        assert len(paths) > 5
        assert [x.name for x in paths if PACKAGE.parent not in x.parents and not x.name.startswith(everywhere)] == []


def test_each_library_comes_with_its_licence():
    def licence(name):
        return distribution("nomp").read_text(f"licenses/bundled/{name}")

    listed = dict(re.findall(r"^(lib[^.:]*).*: (\S+)=", licence("README.txt"), re.MULTILINE))
    bundled = {re.sub(r"-[0-9a-f]{8}$", "", path.name.split(".")[0]) for path in PACKAGE.with_suffix(".libs").iterdir()}
    assert bundled == {*listed, "libnomp_left_out"}
    assert len(bundled) < 45 and not bundled & {"libfftw3", "libimagequant", "libjbig"}
    for package in listed.values():
        assert "copyright" in licence(f"{package}.txt").lower()
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in licence("LGPL-2.1")


def test_pictures_in_every_form():
    runpy.run_path(TESTS / "data/picture_forms.py")["write_forms"](".")
    model = nomp.load(TESTS / "fixtures/model-1/stripes.model")
    for file in sorted(Path("exact").glob("[1LPR][GB.]*")):
        if file.suffix == ".BMP":
            with pytest.raises(ValueError, match="in the format BMP"):
                model.predict(file)
        elif file.suffix != ".npy":
            assert np.array_equal(model.transform(file), model.transform(np.uint8(np.load(f"{file}.npy")))), file
    # A call of a library that was left out would abort the program.
    for folder, status in ("close", 0), ("refused", 2):
        command("predict --skip-broken", TESTS / "fixtures/model-1/stripes.model", folder, status=status)


def test_downloads(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin")
    subprocess.run([sys.executable, "-B", TESTS / "end_to_end/downloads.py", PACKAGE / "bin/nomp"], check=True)


@pytest.mark.parametrize("learner", ["er-spud", "sum-of-squares"])
def test_learners_that_load_the_solvers(learner):
    random = np.random.default_rng(1)
    signals = random.standard_normal((2000, 3)) * (random.random((2000, 3)) < 0.2)
    atoms = nomp.DictionaryLearner(3, dictionary=learner).fit(signals).components_
    assert (abs(atoms).max(axis=0) > 0.95).all()
