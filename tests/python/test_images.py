import csv
import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import SMALL, command
from PIL import Image
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import nomp

FIXTURES = Path(__file__).parents[1] / "fixtures"


@parametrize_with_checks([nomp.ImageFeatures([SMALL])])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


def test_features_and_models_have_the_programs_bits(clothes):
    top = {"features": 40, "samples": 500, "pooling": "max"}
    settings = " ".join(f"--set layer.2.{key}={value}" for key, value in top.items())
    command(f"train clothes.toml --set layer.1.pooling=max --set classifier.method=logistic {settings} --out m.model")
    command("features m.model clothes/test_images.npy --out F.npy")
    lines = list(csv.DictReader(command("predict m.model clothes/test_images.npy").stdout.splitlines()))

    model = pickle.loads(pickle.dumps(nomp.load("m.model")))
    assert model.transform(clothes.test_images).tobytes() == np.load("F.npy").tobytes()
    assert model.predict(clothes.test_images).tolist() == [int(line["label"]) for line in lines]
    assert (model.predict(clothes.test_images) == clothes.test_labels).mean() > 0.5
    assert np.array_equal(model.predict_proba(clothes.test_images)[:, 3], np.float32([x["P(3)"] for x in lines]))

    stack = pickle.loads(pickle.dumps(nomp.ImageFeatures([SMALL, top]).fit(clothes.train_images[::-1])))
    largest = stack.transform(clothes.train_images).max(axis=0)
    scales = np.divide(1, largest, out=np.zeros_like(largest), where=largest > 0)
    assert np.array_equal(stack.transform(clothes.test_images) * scales, np.load("F.npy"))
    assert len(stack.get_feature_names_out()) == 4 * (32 + 40)


@pytest.mark.parametrize("folder", ["model-1", "model-2-words"])
def test_released_models_predict_what_they_did(folder):
    expected = list(csv.DictReader((FIXTURES / folder / "expected.csv").read_text().splitlines()))
    labels = nomp.load(FIXTURES / folder / "stripes.model").predict(np.load(FIXTURES / folder / "more.npy"))
    assert labels.astype(str).tolist() == [line["label"] for line in expected if "more.npy" in line["path"]]


def test_files_come_back_with_their_names(clothes):
    command("train clothes.toml --out m.model")
    Path("new").mkdir()
    endings = ["png", "tif", "pgm", "webp"]
    for ending, image in zip(endings, clothes.test_images, strict=False):
        Image.fromarray(image).save(f"new/é.{ending}", lossless=True)
    model = nomp.load("m.model")
    rows = model.transform("new").loc[[f"new/é.{ending}" for ending in endings]]
    assert np.array_equal(rows, model.transform(clothes.test_images[:4]))
    assert model.predict([Path("new/é.tif")]).to_dict() == {"new/é.tif": model.predict(clothes.test_images)[1]}
    with pytest.raises(ValueError, match="logistic"):
        model.predict_proba("new")
    with pytest.raises(ValueError, match="stack is 2"):
        model.transform("new", stack=2)
    with pytest.raises(ValueError, match="clothes.toml"):
        nomp.load("clothes.toml")


def test_answers_go_back_into_the_table_of_their_paths(clothes):
    command("train clothes.toml --set classifier.method=logistic --out m.model")
    model = nomp.load("m.model")
    order = [150, 0, 70, 0]
    for i in order:
        Image.fromarray(clothes.test_images[i]).save(f"{i}.png")
    images = clothes.test_images[order]
    table = pd.DataFrame({"path": [f"{i}.png" for i in order]}, index=[7, 3, 3, 9])
    for paths in table.path, table.path.map(Path), table.path.values, table.path.to_numpy(str), pd.Index(table.path):
        table["label"] = model.predict(paths)
        assert table.label.tolist() == model.predict(images).tolist()
    table[model.classes_] = model.predict_proba(table.path)
    assert np.array_equal(table[model.classes_], model.predict_proba(images))
    assert model.transform(table.path).index.equals(table.index)
    with pytest.raises(ValueError, match=r"path 1 \(counted from 0\) is "):
        model.predict(pd.Series(["0.png", None]))


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_one_picture_is_not_taken_for_many(channels):
    picture = np.random.default_rng(1).integers(0, 256, (12, 12, channels), np.uint8)
    stack = nomp.ImageFeatures([SMALL]).fit(np.load(FIXTURES / "model-1/more.npy"))
    for answer in nomp.load(FIXTURES / "model-1/stripes.model").predict, stack.transform:
        with pytest.raises(ValueError, match=r"array\[None\] for a single"):
            answer(picture)


def test_a_stack_enlarges_in_training_and_afterwards_as_pillow_does():
    small = np.random.default_rng(1).uniform(60, 190, (30, 12, 12)).astype(np.float32)
    large = np.stack([Image.fromarray(image).resize((19, 19), Image.Resampling.BICUBIC) for image in small])
    stack = nomp.ImageFeatures([SMALL], size=19, enlarge="cubic", range=(0, 255)).fit(small)
    np.testing.assert_allclose(stack.transform(small), stack.transform(large), atol=1e-3)

    # All 30 are the same picture, so that their order cannot matter.
    options = {"patch": 3, "samples": 50, "whiten": False, "range": (0, 255)}
    patches = nomp.sample_patches(small[[0] * 30], size=19, enlarge="cubic", **options)
    np.testing.assert_allclose(patches, nomp.sample_patches(large[[0] * 30], **options), atol=1e-4)


def test_the_whole_of_a_wide_picture_counts():
    """The class is the direction of stripes at the left edge."""
    labels = np.arange(80) % 2
    images = np.random.default_rng(1).integers(0, 128, (80, 40, 128), np.uint8)
    y, x = np.mgrid[:40, :32]
    images[:, :, :32] += np.uint8(127 * (np.stack([y, x])[labels] // 4 % 2))

    def accuracy(**options):
        pipeline = make_pipeline(nomp.ImageFeatures([SMALL], **options), MaxAbsScaler(), LinearSVC())
        return pipeline.fit(images[:40], labels[:40]).score(images[40:], labels[40:])

    assert accuracy() == 1
    assert accuracy(framing="crop") < 0.75

    Path("wide").mkdir()
    np.save("wide/images.npy", images)
    np.save("wide/labels.npy", labels)
    table = nomp.run("own-images", quick=True, row="Soft*", column="Test*", set={"data.path": "wide"})
    assert table.value.tolist() == [100]


def test_the_range_of_pixels_is_settled_once(clothes):
    images = clothes.train_images
    stack = nomp.ImageFeatures([SMALL])
    expected = stack.fit_transform(images)
    assert np.array_equal(clone(stack).fit_transform(images / 255), expected)
    shifted = [clone(stack).set_params(range=[x, x + 255]).fit_transform(images + float(x)) for x in [-255, 1000]]
    assert np.array_equal(*shifted)
    for wrong, message in [(images * 3.0, "765"), (images[:, None], "channels last"), (images[0], "single image")]:
        with pytest.raises(ValueError, match=message):
            stack.transform(wrong)
    for layers, message in [([{"featurs": 8}], "Did you mean features"), ([{"patch": 29}], "28 × 28"), (SMALL, "list")]:
        with pytest.raises(ValueError, match=message):
            nomp.ImageFeatures(layers).fit(images)


def test_a_grid_search_over_layers(clothes):
    pipeline = make_pipeline(nomp.ImageFeatures(sparse_output=True), MaxAbsScaler(), LinearSVC())
    poor = [SMALL | {"features": 2, "sparsity": 1, "grid": 1}]
    search = GridSearchCV(pipeline, {"imagefeatures__layers": [poor, [SMALL]]}, cv=2)
    search.fit(clothes.train_images, clothes.train_labels)
    assert search.best_params_["imagefeatures__layers"] == [SMALL]
    assert search.score(clothes.test_images, clothes.test_labels) > 0.5


def test_data_sets_are_the_published_ones():
    data = nomp.load_dataset("Fashion-MNIST")
    folder = Path("/usr/share/datasets/fashion-mnist")
    pixels = gzip.decompress((folder / "t10k-images-idx3-ubyte.gz").read_bytes())[16:]
    labels = gzip.decompress((folder / "t10k-labels-idx1-ubyte.gz").read_bytes())[8:]
    published = sorted((pixels[784 * i : 784 * (i + 1)], label) for i, label in enumerate(labels))
    assert sorted(zip(map(np.ndarray.tobytes, data.test_images), data.test_labels, strict=True)) == published
    assert data.train_images.shape == (60000, 28, 28) and len(data.class_names) == 10

    halved = nomp.load_dataset("fashion-mnist", size=14).test_images
    np.testing.assert_allclose(halved, data.test_images.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)), atol=1e-3)
    with pytest.raises(ValueError, match="nomp data fetch cifar10"):
        nomp.load_dataset("cifar10")


def test_a_solver_that_stops_short_is_warned_of(clothes):
    images = clothes["train_images"][:20]
    small = {"features": 32, "stride": 4, "samples": 500, "rounds": 1}
    with pytest.warns(ConvergenceWarning, match="stopped short"):
        hurried = {"dictionary": "sparse-coding", "learn_solver_iterations": 1, "learn_penalty": 0.01}
        nomp.ImageFeatures([small | hurried]).fit(images)
    features = nomp.ImageFeatures([small | {"encoder": "lasso", "solver_iterations": 1, "penalty": 0.01}]).fit(images)
    with pytest.warns(ConvergenceWarning, match="stopped short"):
        features.transform(images)


def test_image_features_take_paths_and_follow_scikit_learns_habits():
    images = np.random.default_rng(0).integers(0, 256, (12, 16, 16), np.uint8)
    Path("pictures").mkdir()
    paths = [f"pictures/{i:02}.png" for i in range(12)]
    for image, path in zip(images, paths, strict=True):
        Image.fromarray(image).save(path)
    layers = [SMALL | {"samples": 300}]
    expected = nomp.ImageFeatures(layers, seed=3).fit_transform(images)
    stack = nomp.ImageFeatures(layers, random_state=3, n_jobs=-1)
    for given in [paths, "pictures", pd.Series(paths)]:
        assert np.array_equal(stack.fit_transform(given), expected)
    assert (expected.dtype, stack.transform(images / 255).dtype) == (np.float32, np.float64)
    with pytest.raises(ValueError, match="there is no absent.png"):
        stack.fit([*paths, "absent.png"])
    with pytest.raises(ValueError, match=": framing is"):
        stack.set_params(framing="squash").fit(images)
