"""What `nomp inspect` writes into its page, what `nomp predictions` prints, and what results do not hold."""

import base64
import csv
import io
import json
import re
import shutil
import unittest
from collections import Counter
from pathlib import Path

import numpy as np
from user import User, save, save_classes, snapshot, waves, write

SECOND_LAYER = "layer.2 = { features = 24, sparsity = 3, patch = 1, input_pool = 2, samples = 500, rounds = 2 }\n"


def marked(count, seed):
    """Noise, 24 high and 32 wide. The second class has stripes in its top right corner."""
    labels = np.arange(count) % 2
    images = np.random.default_rng(seed).integers(100, 156, (count, 24, 32), dtype=np.uint8)
    images[labels == 1, 1:8, 24:31] = np.tile([0, 0, 255, 255], 2)[:7]
    return images, labels


def save_arrays(folder, images, labels, split=""):
    save(f"{folder}/{split}images.npy", images)
    save(f"{folder}/{split}labels.npy", labels)


class Inspector(User):
    def train(self, path, rest=""):
        self.spec(path, rest)
        return self.nomp("train pets.toml --out m.model").stdout

    def page(self, line, *more):
        self.said = self.nomp(f"inspect m.model {line} --out page.html", *more).stderr
        parts = dict(re.findall(r'<script id="(\w+)"[^>]*>([^<]*)</script>', Path("page.html").read_text()))
        self.bytes = np.frombuffer(base64.b64decode(parts["bytes"]), np.uint8)
        return json.loads(parts["data"])

    def bitmap(self, place):
        start, *shape = place
        return self.bytes[start : start + np.prod(shape)].reshape(shape).squeeze().astype(float)

    def table(self, line):
        return list(csv.DictReader(io.StringIO(self.nomp(line).stdout)))


class Evidence(Inspector):
    def test_it_lands_on_a_planted_mark_and_adds_up_to_the_score(self):
        save_arrays("d", *marked(100, 1))
        images, _ = marked(12, 2)
        save("new.npy", images)
        for settings in (
            "layer.1.pooling=max",
            "layer.1.pooling=mean classifier.power=0.5 layer.1.grid=[1,3] vote=2",
            "layer.1.pooling=max layer.1.blur=0.5 data.shift=1 data.mirror=average",
            "layer.1.pooling=mean classifier.method=kernel-ridge",
            "layer.2.features=24 layer.2.patch=1 layer.2.input_pool=2 layer.2.samples=500 classifier.layers=[2]",
        ):
            with self.subTest(settings):
                self.spec("d")
                self.nomp("train pets.toml --out m.model --set " + " --set ".join(settings.split()))
                predicted = {row["path"]: row for row in self.table("predict m.model new.npy")}
                pictures = self.page("new.npy")["pictures"]
                self.assertEqual(sorted(one["name"] for one in pictures), sorted(predicted))
                for one in pictures:
                    row, evidence = int(one["name"][8:-1]), one["evidence"]
                    self.assertEqual(one["predicted"], row % 2)
                    self.assertTrue(np.array_equal(self.bitmap(one["bitmap"]), images[row]))
                    total = evidence["baseline"] + evidence["inFavour"] + evidence["against"]
                    self.assertAlmostEqual(total, float(predicted[one["name"]]["score"]), delta=1e-3)
                    if row % 2 == 1:
                        y, x = np.unravel_index(self.bitmap(evidence["bitmap"]).argmax(), images[row].shape)
                        self.assertTrue(y < 10 and x >= 22, (y, x))

    def test_a_full_set_of_atoms_rebuilds_a_picture(self):
        save_arrays("d", *waves(60, 1))
        self.spec("d")
        train = "train pets.toml --out m.model --set layer.1.patch=4 --set layer.1.encoder=omp"
        for more in ("", " --set layer.1.channel_means=0.3"):
            self.nomp(train + more)
            page = self.page("d")
            self.assertTrue(page["rebuilt"])
            for one in page["rebuilt"]:
                original = self.bitmap(page["pictures"][one["picture"]]["bitmap"])
                errors = [np.abs(self.bitmap(place) - original).mean() for place in one["bitmaps"]]
                self.assertEqual(errors, sorted(set(errors), reverse=True), more)
                self.assertLess(errors[-1], 1, more)


class Pictures(Inspector):
    def test_the_training_folder_gives_the_pictures_that_the_run_scored(self):
        save_classes("pets", *waves(150, 1))
        self.train("pets", "data.split_seed = 7\n")
        scored = self.table("predictions pets.toml")
        page = self.page("pets/")
        self.assertIn("was not trained on", page["description"])
        names = [one["name"] for one in page["classes"]]
        cells = {(names[label], names[predicted]): count for label, predicted, count, _ in page["cells"]}
        self.assertEqual(cells, Counter((row["label"], row["prediction"]) for row in scored))
        self.assertEqual(
            {page["pictures"][place]["name"] for place in page["mistakes"]},
            {row["path"] for row in scored if row["label"] != row["prediction"]},
        )
        leads = [page["pictures"][place]["lead"] for place in page["leastSure"]]
        self.assertEqual(leads, sorted(one["lead"] for one in page["pictures"])[:24])

        next(path for path in Path("pets/b").iterdir() if f"b/{path.name}" not in str(scored)).unlink()
        self.assertIn("149 pictures of pets. If the model was trained on any", self.page("pets")["description"])

    def test_labels_come_from_folders_tables_and_arrays(self):
        save_classes("pets", *waves(60, 1))
        self.train("pets")
        images, labels = waves(9, 2)
        save_classes("new", images, labels, names=["A", "b", "zebra"])
        save_classes("flat", images, labels, names=["2023", "2024", "2025"])
        write("flat/list.txt", "file,kind,ward\n" + "".join(f"{i}.png,{'abc'[i % 3]},{i % 2}\n" for i in range(9)))
        save_arrays("arrays", images, np.array(list("abc"))[labels], "train_")
        save_arrays("arrays", images[:4], np.array(list("abca")), "test_")
        for line, count, labelled in (
            ("new", 9, [3, 3, 0]),
            ("new/b", 3, [0, 3, 0]),
            ("new/b/1.png new/A", 4, [3, 1, 0]),
            ("flat", 9, [0, 0, 0]),
            ("flat/list.txt --set data.label_column=kind", 9, [3, 3, 3]),
            ("arrays", 4, [2, 1, 1]),
            ("arrays/test_images.npy", 4, [0, 0, 0]),
        ):
            page = self.page(line)
            self.assertEqual((page["count"], [one["labelled"] for one in page["classes"]]), (count, labelled), line)

        write("new/A/0.png", "broken")
        self.assertIn("0.png", self.refusal("inspect m.model new --out page.html"))
        for one in self.page("new --skip-broken")["pictures"]:
            self.assertEqual(one["label"], {"A": 0, "b": 1, "zebra": -1}[Path(one["name"]).parent.name])
        for flags, message in (
            ("pets --out m.model", "overwrite an input"),
            ("pets --out page.txt", "must end in .html"),
            ("pets --out page.html --stack 2", "has only 1"),
            ("pets --out page.html --set seed=2", "already trained"),
            ("pets --out page.html --set data.size=8", "data.size does not apply"),
            ("absent --out page.html", "there is no absent"),
            ("cifar10 --out page.html", "nomp data fetch cifar10"),
        ):
            self.assertIn(message, self.refusal("inspect m.model " + flags))

    def test_the_page_is_bounded_and_the_same_on_any_threads(self):
        save_arrays("d", *waves(300, 1, classes=20))
        self.train("d", SECOND_LAYER)
        save_arrays("many", *waves(2000, 2, classes=20))
        page = self.page("many --threads 1")
        self.assertEqual((page["count"], len(page["pictures"])), (2000, 400))
        self.assertEqual(sum(count for _, _, count, _ in page["cells"]), 2000)
        first = Path("page.html").read_bytes()
        self.assertLess(len(first), 1e6)
        self.page("many --threads 3")
        self.assertEqual(Path("page.html").read_bytes(), first)

        save_arrays("large", *waves(12, 1, side=120))
        self.train("large", "data.size = 120\n")
        self.assertEqual(self.page("large")["pictures"][0]["bitmap"][1:], [96, 96, 1])


class Results(Inspector):
    def test_they_hold_no_atoms_of_own_pictures(self):
        # Under `patches` each of these atoms is a whole picture, and so is a cluster of one.
        save_classes("pets", *waves(30, 1))
        layer = "patch = 16, grid = 1, features = 8, sparsity = 2, samples = 24, whiten = false"
        for dictionary in "patches", "kmeans":
            write("pets.toml", f"data.path = 'pets'\nlayer.1 = {{ {layer}, dictionary = '{dictionary}' }}\n")
            self.nomp("run pets.toml")
            self.assertLessEqual({path.suffix for path in snapshot("out")}, {".toml", ".md", ".csv", ".tex", ".gp"})

    def test_predictions_are_those_of_the_model(self):
        save_classes("pets", *waves(90, 1), names=["a", "b, c", "=d"])
        for rest in "", "vote = 3\n", "choose.data.size = [12, 16]\n":
            shutil.rmtree("cache", ignore_errors=True)
            self.spec("pets", rest)
            self.assertIn("run it first", self.refusal("predictions pets.toml"))
            self.nomp("run pets.toml")
            scored = self.table("predictions pets.toml")
            self.nomp("train pets.toml --out m.model")
            predicted = {row["path"]: (row["label"], row["score"]) for row in self.table("predict m.model pets")}
            self.assertEqual(len(scored), 18)
            for row in scored:
                path = Path("pets", row["path"])
                self.assertEqual((row["prediction"], row["score"]), predicted[str(path)])
                self.assertEqual(row["label"].lstrip("'"), path.parent.name)

    def test_predictions_of_corrupted_pictures_give_the_changed_share(self):
        save_classes("pets", *waves(90, 1))
        self.record("pets", "vote = 2\n")
        clean = self.table("predictions pets.toml")
        noise = "corruption = { name = 'gaussian-noise', level = 200 }\n"
        value = self.record("pets", f"vote = 2\nmeasure = 'changed'\n{noise}")["value"]
        pairs = zip(clean, self.table("predictions pets.toml"), strict=True)
        self.assertGreater(value, 0)
        self.assertAlmostEqual(100 * np.mean([a["prediction"] != b["prediction"] for a, b in pairs]), value, places=3)

    def test_predictions_cover_every_fold_seed_and_split(self):
        save_classes("pets", *waves(90, 1))
        record = self.record("pets", "protocol.folds = 3\nseeds = [4, 9]\ndata.splits = 2\n")
        scored = self.table("predictions pets.toml")
        listed = [row for row in self.table("splits pets.toml") if row["role"] == "test"]
        self.assertEqual(
            {(row["split"], row["fold"], row["path"], row["label"]) for row in scored},
            {(row["split"], row["fold"], row["path"], row["class"]) for row in listed},
        )
        for replicate, value in zip(["14", "19", "24", "29"], record["details"]["values"], strict=True):
            right = [row["label"] == row["prediction"] for row in scored if row["split"] + row["seed"] == replicate]
            self.assertAlmostEqual(100 * np.mean(right), value, places=3)


unittest.main()
