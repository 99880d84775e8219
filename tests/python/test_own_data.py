from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import command
from PIL import Image
from sklearn.metrics import roc_auc_score

import nomp


def test_features_of_larger_pictures_are_matched_by_path(clothes):
    Path("d").mkdir()
    table = pd.DataFrame({"path": [f"{i}.png" for i in range(300)], "label": clothes.train_labels})
    table.assign(patient=np.arange(300) // 2).to_csv("d/labels.csv", index=False)
    for path, image in zip(table.path, clothes.train_images, strict=True):
        Image.fromarray(image).save(f"d/{path}")
    data = nomp.load_dataset(path="d")
    numbers = np.array([int(Path(path).stem) for path in data.train_paths])
    assert np.array_equal(np.array(Image.open(data.train_paths[5])), data.train_images[5])
    assert np.array_equal(data.train_labels, clothes.train_labels[numbers])
    assert np.array_equal(data.train_groups.astype(int), numbers // 2)
    assert not set(data.train_groups) & set(data.test_groups)

    paths = np.concatenate([data.test_paths, data.train_paths])
    features = np.eye(10)[np.concatenate([data.test_labels, data.train_labels])]
    rows = {"mine": {"ready_made": {"features": features, "paths": paths}}}
    assert nomp.run("clothes.toml", set={"data": {"path": "d", "size": 12}}, add=rows)["value"].iloc[-1] == 100


def test_a_models_scores_give_the_runs_roc_auc(clothes):
    command("train clothes.toml --out m.model")
    model = nomp.load("m.model")
    scores = model.decision_function(clothes.test_images)
    assert np.array_equal(model.classes_[scores.argmax(axis=1)], model.predict(clothes.test_images))
    expected = 100 * roc_auc_score(np.eye(10)[clothes.test_labels], scores)
    assert nomp.run("clothes.toml", set={"measure": "auc"})["value"][0] == pytest.approx(expected)

    for split in "train", "test":
        np.save(f"clothes/{split}_labels.npy", clothes[f"{split}_labels"] % 2)
    command("train clothes.toml --out m.model")
    model = nomp.load("m.model")
    assert np.array_equal(model.decision_function(clothes.test_images) > 0, model.predict(clothes.test_images))
