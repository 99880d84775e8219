"""The encoders on smooth spectra, against scikit-learn and SciPy in double."""

import warnings

import numpy as np
import pytest
from conftest import command
from scipy.optimize import minimize, nnls
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import orthogonal_mp

import nomp


@pytest.fixture
def spectra():
    """Thirty unit atoms whose cosines are all above 0.999, and that float32 holds exactly."""
    random = np.random.default_rng(0)
    bands = np.linspace(0, 1, 200)
    centres, widths, heights = random.uniform([0, 0.05, 0], [1, 0.2, 0.06], (30, 5, 1, 3)).transpose(3, 0, 1, 2)
    atoms = 2 + bands + (heights * np.exp(-(((bands - centres) / widths) ** 2) / 2)).sum(axis=1)
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    assert (atoms @ atoms.T).min() > 0.999
    return atoms.astype(np.float32).astype(float)


@pytest.fixture
def mixtures(spectra):
    random = np.random.default_rng(1)
    weights = random.permuted(np.pad(random.uniform(0.2, 1, (30, 3)), [(0, 0), (0, 27)]), axis=1)
    return (weights @ spectra + 1e-3 * random.standard_normal((30, 200))).astype(np.float32).astype(float)


def exact_lasso(atoms, signal, penalty):
    """The nonnegative lasso's dual is a least-distance problem, which Lawson and Hanson reduce to NNLS."""
    excesses = atoms @ signal - penalty / 2
    weights = nnls(np.vstack([-atoms.T, excesses]), np.eye(len(signal) + 1)[-1], maxiter=10000)[0]
    return weights / (1 - excesses @ weights)


def test_omp_takes_all_of_its_atoms(spectra, mixtures):
    codes = nomp.SparseCoder(spectra, encoder="omp", sparsity=20).transform(mixtures)
    assert (np.count_nonzero(codes, axis=1) == 20).all()
    unit = spectra / np.linalg.norm(spectra, axis=1, keepdims=True)
    assert np.array_equal(codes != 0, orthogonal_mp(unit.T, mixtures.T, n_nonzero_coefs=20).T != 0)
    # scikit-learn's own weights lose digits to its normal equations.
    for signal, code in zip(mixtures, codes, strict=True):
        least = np.linalg.lstsq(spectra[code != 0].T, signal, rcond=None)[0]
        np.testing.assert_allclose(code[code != 0], least, rtol=1e-6, atol=1e-6)


def test_only_a_residual_that_no_code_reaches_is_missed_and_warned_of(spectra, mixtures):
    least = np.sqrt(np.linalg.lstsq(spectra.T, mixtures.T, rcond=None)[1])
    # Between two signals' least residuals, and far from both.
    ordered = np.sort(least)
    gap = np.diff(ordered).argmax()
    residual = ordered[gap : gap + 2].mean()
    missed = (least > residual).sum()

    coder = nomp.SparseCoder(spectra, encoder="omp", residual=residual)
    with pytest.warns(ConvergenceWarning, match=f"^{missed} of 30 signals did not reach the residual"):
        codes = coder.transform(mixtures)
    assert np.array_equal(np.linalg.norm(mixtures - codes @ spectra, axis=1) > residual, least > residual)
    with pytest.warns(ConvergenceWarning, match=f"^{missed} of 30"):
        coder.transform(mixtures, missing=np.zeros(mixtures.shape, bool))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        coder.transform(mixtures[least < residual])

    np.save("D.npy", spectra)
    np.save("X.npy", mixtures)
    said = command(f"encode --dictionary D.npy --signals X.npy --encoder omp --residual {residual} --out Z.npy").stdout
    assert f"; {missed} did not reach" in said


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("penalty", [1e-6, 1e-2, 0.3])
def test_the_lasso_has_the_exact_weights(spectra, mixtures, penalty):
    codes = nomp.SparseCoder(spectra, encoder="nonnegative-lasso", penalty=penalty).transform(mixtures)
    np.testing.assert_allclose(codes, [exact_lasso(spectra, x, penalty) for x in mixtures], atol=5e-3)
    codes = nomp.SparseCoder(spectra, encoder="lasso", penalty=penalty).transform(mixtures)
    halves = np.array([exact_lasso(np.vstack([spectra, -spectra]), x, penalty) for x in mixtures])
    np.testing.assert_allclose(codes, halves[:, :30] - halves[:, 30:], atol=5e-3)


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("penalty", [1e-4, 1e-2])
def test_the_smooth_l1_has_the_exact_weights(spectra, mixtures, penalty):
    codes = nomp.SparseCoder(spectra, encoder="smooth-l1", penalty=penalty).transform(mixtures[:3])
    for signal, code in zip(mixtures[:3], codes, strict=True):
        least = minimize(
            lambda z, x: ((x - z @ spectra) ** 2).sum() + penalty * np.sqrt(z**2 + 1e-3).sum(),
            np.zeros(30),
            (signal,),
            "trust-exact",
            jac=lambda z, x: 2 * spectra @ (z @ spectra - x) + penalty * z / np.sqrt(z**2 + 1e-3),
            hess=lambda z, _: 2 * spectra @ spectra.T + np.diag(penalty * 1e-3 / (z**2 + 1e-3) ** 1.5),
            options={"gtol": 1e-11},
        )
        np.testing.assert_allclose(code, least.x, atol=5e-3)
