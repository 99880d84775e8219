"""Saved nonlinear classifiers against scikit-learn's, on the models' own features."""

import unittest

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from user import User, save, waves


class Classifiers(User):
    def train(self, options):
        """Runs and saves a classifier. Returns its record, and the labels of the training and the test images."""
        parts = {"train": waves(480, 1), "test": waves(60, 2)}
        for name, (images, labels) in parts.items():
            save(f"pets/{name}_images.npy", images)
            save(f"pets/{name}_labels.npy", labels)
        record = self.record("pets", f"classifier = {{ {options}, power = 0.5 }}")
        self.nomp("train pets.toml --out pets.model")
        return record, parts["train"][1], parts["test"][1]

    def check(self, record, scores, truth):
        labels, best = np.array(self.predict("pets.model pets/test_images.npy"), dtype=float).T
        np.testing.assert_array_equal(labels, scores.argmax(1))
        np.testing.assert_allclose(best, scores.max(1), atol=1e-3)
        self.assertAlmostEqual(record["value"], 100 * np.mean(labels == truth), 3)

    def features(self, part):
        self.nomp(f"features pets.model pets/{part}_images.npy --out {part}.npy")
        return normalize(np.load(f"{part}.npy").astype(float))

    def test_kernel_ridge(self):
        record, labels, truth = self.train('method = "kernel-ridge"')
        (gamma,), (c,) = record["details"]["chosen_gamma"], record["details"]["chosen_c"]

        # At unit length, ‖x − z‖² = 2 (1 − cosine).
        theirs = KernelRidge(kernel="rbf", gamma=gamma / 2, alpha=1 / (2 * c))
        theirs.fit(self.features("train"), 2 * np.eye(3)[labels] - 1)
        self.check(record, theirs.predict(self.features("test")), truth)

    def test_nearest_neighbours(self):
        record, labels, truth = self.train('method = "knn", neighbours = [4, 9]')
        (neighbours,) = record["details"]["chosen_neighbours"]
        self.assertNotIn("chosen_c", record["details"])
        theirs = KNeighborsClassifier(int(neighbours), metric="cosine").fit(self.features("train"), labels)
        self.check(record, theirs.predict_proba(self.features("test")), truth)
        self.assertIn("classifier.c applies to no", self.refusal("run pets.toml --set classifier.c=1"))


if __name__ == "__main__":
    unittest.main()
