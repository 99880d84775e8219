"""The JSON Schema that editors get, under an independent validator."""

import json
import unittest
from pathlib import Path

import tomllib
from jsonschema import Draft4Validator
from user import User, write

SPECS = Path(__file__).resolve().parents[2] / "experiments"


class Schema(User):
    def setUp(self):
        super().setUp()
        self.schema = json.loads(self.nomp("settings --schema").stdout)

    def mistakes(self, text):
        return [error.message for error in Draft4Validator(self.schema).iter_errors(tomllib.loads(text))]

    def test_every_shipped_spec_points_to_it_and_passes(self):
        Draft4Validator.check_schema(self.schema)
        specs = list(SPECS.rglob("*.toml"))
        self.assertGreater(len(specs), 40)
        for spec in specs:
            with self.subTest(spec):
                text = spec.read_text()
                directive, path = text.splitlines()[0].split()
                self.assertEqual((directive, (spec.parent / path).resolve()), ("#:schema", SPECS / "schema.json"))
                self.assertEqual(self.mistakes(text), [])

    def test_it_marks_what_nomp_refuses(self):
        for mistake in [
            "titel = 'A'",
            "layer.1.sparsty = 5",
            "layer.one.sparsity = 5",
            "layer.1.sparsity = 0",
            "layer.1.sparsity = 2.5",
            "layer.1.encoder = 'nopm'",
            "layer.1.whiten = 'yes'",
            "sweep.layer.1.sparsity = 5",
            "choose.layer.1.sparsty = [5]",
            "quick.data.train_per_clas = 5",
            "row = [{ label = 'A', classifier.cc = 1 }]",
            "row = [{ layer.1.sparsity = 5 }]",
            "column = [{ label = 'A', expect = [1] }]",
            "pin = [{ label = 'A', paper = [1] }]",
            "claim = [{ says = 'So', risin = ['A', 'B'] }]",
        ]:
            with self.subTest(mistake):
                text = f"data.name = 'cifar10'\n{mistake}"
                write("spec.toml", text)
                self.refusal("run spec.toml --dry-run")
                self.assertTrue(self.mistakes(text))

    def test_a_key_has_the_help_of_the_settings_page(self):
        (layer,) = self.schema["definitions"]["settings"]["properties"]["layer"]["patternProperties"].values()
        self.assertIn(f"| {layer['properties']['stride']['description']} |", self.nomp("settings").stdout)


unittest.main()
