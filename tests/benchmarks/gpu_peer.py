"""Times a batched pursuit in PyTorch on the arrays of nomp_gpu_benchmark. Usage: gpu_peer.py FOLDER

PyTorch works in float32 without TF32. Its signals are on the GPU already and its codes stay there, while nomp's times
are from the host's memory and back. Fails if it finds other codes.
"""

import importlib
import importlib.util
import statistics
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any


def pursue(torch: Any, atoms: Any, gram: Any, signals: Any, sparsity: int, signed: bool) -> tuple[Any, Any]:
    """Returns the atoms taken and their weights. Each round extends the inverse of the Cholesky factor by one row."""
    count = len(signals)
    taken = signals.new_zeros((count, sparsity), dtype=torch.long)
    chosen = signals.new_zeros((count, sparsity, atoms.shape[1]))
    inverse = signals.new_zeros((count, sparsity, sparsity))
    solution = signals.new_zeros((count, sparsity))
    products = torch.zeros_like(solution)
    going = signals.new_ones(count, dtype=torch.bool)
    weights, residuals = solution, signals
    for j in range(sparsity):
        scores = residuals @ atoms.T
        if signed:
            best = scores.abs_().argmax(dim=1)
        else:
            top, best = scores.scatter_(1, taken[:, :j], -1).max(dim=1)
            going &= top > 1e-6
        taken[:, j] = best
        chosen[:, j] = atoms[best]
        along = inverse[:, :j, :j] @ gram[best[:, None], taken[:, :j]][:, :, None]
        scale = torch.where(going, (1 - along.square().sum(dim=(1, 2))).clamp_(min=1e-12).rsqrt_(), 0)
        inverse[:, j, :j] = -(along.mT @ inverse[:, :j, :j])[:, 0] * scale[:, None]
        inverse[:, j, j] = scale
        products[:, j] = (chosen[:, j] * signals).sum(dim=1)
        row = inverse[:, j, : j + 1]
        solution[:, : j + 1] += (row * products[:, : j + 1]).sum(dim=1, keepdim=True) * row
        weights = solution if signed else solution.clamp(min=0)
        if j + 1 < sparsity:
            residuals = signals - (weights[:, None, : j + 1] @ chosen[:, : j + 1])[:, 0]
    return taken, weights


def main(folder: Path) -> None:
    torch: Any = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
    if torch is None or not torch.cuda.is_available():
        print("PyTorch was not timed: this Python has none that can use a GPU.")
        return
    load = importlib.import_module("numpy").load
    torch.backends.cuda.matmul.allow_tf32 = False
    print(f"{'':<24}{'nomp, µs':>10}{'PyTorch, µs':>13}{'ratio':>7}{'same codes':>12}")
    for name, ours in map(str.split, (folder / "times.txt").read_text().splitlines()):
        encoder, sparsity, _ = name.split("-")
        atoms, signals, codes = (
            torch.from_numpy(load(folder / f"{name}.{part}.npy")).cuda() for part in ("atoms", "signals", "codes")
        )
        code = partial(pursue, torch, atoms, atoms @ atoms.T, sparsity=int(sparsity), signed=encoder == "omp")

        taken, weights = code(signals[: len(codes)])
        errors = (torch.zeros_like(codes).scatter_add_(1, taken, weights) - codes).norm(dim=1)
        same = float((errors <= 1e-2 * codes.norm(dim=1)).float().mean())
        if same < 0.9:
            sys.exit(f"{name}: only {same:.0%} of PyTorch's codes are nomp's")

        def seconds(batch: int, code: Any = code, signals: Any = signals) -> float:
            start = time.perf_counter()
            for part in signals.split(batch):
                code(part)
            torch.cuda.synchronize()
            return (time.perf_counter() - start) / len(signals)

        theirs = min(statistics.median(seconds(batch) for _ in range(3)) for batch in (16384, 65536))
        print(f"{name:<24}{1e6 * float(ours):>10.3f}{1e6 * theirs:>13.3f}{theirs / float(ours):>7.1f}{same:>12.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
