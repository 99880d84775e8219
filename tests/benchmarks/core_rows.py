"""What the machine's other cores add to whole commands. Up to 16 cores the work grows with their number."""

from problems import CORES, encode_command, fresh_run, patches
from table import Measured, row, speed

UNIT = "times one thread's speed"
TARGET = 0.75 * CORES


def sized(full: int) -> int:
    return full * min(max(CORES, 2), 16) // 16


def gain_of_cores(spec: str, settings: dict[str, int]) -> Measured:
    images = 10 * (settings["data.train_per_class"] + settings["data.test_per_class"])
    return speed(fresh_run(spec, settings, threads=CORES), fresh_run(spec, settings), images)


@row(f"OMP-5, 1,600 × 108, on {CORES} threads", "command line", UNIT, at_least=TARGET)
def _() -> Measured:
    atoms, signals = patches("signed", sized(4_000_000))
    ours, alone = (encode_command(atoms, signals, "--encoder", "omp", threads=threads) for threads in [CORES, 1])
    return speed(ours, alone, len(signals), 3)


@row(f"`depth.toml`, on {CORES} threads", "command line", UNIT, at_least=TARGET)
def _() -> Measured:
    full = {
        "data.train_per_class": 500,
        "data.test_per_class": 400,
        "protocol.labels_per_class": 400,
        "layer.1.samples": 400_000,
        "layer.2.samples": 100_000,
    }
    return gain_of_cores("experiments/depth.toml", {key: sized(value) for key, value in full.items()})


@row(f"a lighter kernel recipe on a sample, on {CORES} threads", "command line", UNIT, at_least=TARGET)
def _() -> Measured:
    # The least sizes leave layers 2 and 3 a distinct sample for each of their 2,560 atoms.
    sample = {
        "data.train_per_class": max(sized(120), 40),
        "data.test_per_class": sized(40),
        "layer.1.samples": sized(400_000),
        "layer.2.samples": max(sized(24_000), 4000),
        "layer.3.samples": max(sized(8000), 4000),
    }
    return gain_of_cores("tests/benchmarks/kernel_recipe.toml", sample)
