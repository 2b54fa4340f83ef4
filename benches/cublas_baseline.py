"""Times cuBLAS on only the two f64 products of each of GauXC's tasks, as a floor under a GauXC build.

A task of p points and n functions takes X = φ P and V = φᵀ Z, 2 p n² flops each. Every doubt is settled in the
baseline's favour: tasks of similar shape run as one strided batch of their mean shape, aligned for tensor cores;
the time is scaled to the true flops, so nothing is paid for padding; and the best of several groupings counts.
"""

import argparse
import json
import math
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import torch

ALIGNMENT = 16
# The ratios between the sizes of neighbouring groups that are tried.
RATIOS = (1.1, 1.4, 2.0, 4.0)
# The most elements in one operand: 512 MiB.
MAX_ELEMENTS = 1 << 26


@dataclass(frozen=True)
class Batch:
    """So many tasks of one shape."""

    tasks: int
    points: int
    functions: int

    @property
    def flops(self) -> int:
        return 4 * self.tasks * self.points * self.functions**2

    @property
    def elements(self) -> int:
        """Of its largest operand."""
        return self.tasks * self.functions * max(self.points, self.functions)


def read_tasks(path: Path) -> list[Batch]:
    tasks = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        words = line.partition("#")[0].split()
        if words and (len(words) != 2 or not all(word.isdecimal() for word in words)):
            raise SystemExit(f"error: {path}:{number}: expected a task's numbers of points and of functions")
        if words:
            tasks.append(Batch(1, *map(int, words)))
    if not any(task.flops for task in tasks):
        raise SystemExit(f"error: {path} has no tasks")
    return [task for task in tasks if task.flops]


def aligned(size: float) -> int:
    return max(1, round(size / ALIGNMENT)) * ALIGNMENT


def group(tasks: list[Batch], ratio: float) -> list[Batch]:
    groups = defaultdict(list)
    for task in tasks:
        groups[int(math.log(task.points, ratio)), int(math.log(task.functions, ratio))].append(task)
    batches = []
    for members in groups.values():
        points = sum(task.points for task in members)
        functions = math.sqrt(sum(task.flops for task in members) / (4 * points))
        one = Batch(1, aligned(points / len(members)), aligned(functions))
        most = max(1, MAX_ELEMENTS // one.elements)
        counts = [min(most, len(members) - start) for start in range(0, len(members), most)]
        batches += [Batch(count, one.points, one.functions) for count in counts]
    return batches


def fastest_seconds(batches: list[Batch], device: torch.device, repeats: int) -> float:
    size = max(batch.elements for batch in batches)
    storage = [torch.rand(size, dtype=torch.float64, device=device) for _ in range(4)]

    def operands(batch: Batch) -> list[torch.Tensor]:
        rows = [batch.points, batch.functions] * 2
        shapes = [(batch.tasks, count, batch.functions) for count in rows]
        return [flat[: math.prod(shape)].view(shape) for flat, shape in zip(storage, shapes, strict=True)]

    views, times = [operands(batch) for batch in batches], []
    for _ in range(1 + repeats):
        getattr(torch, device.type).synchronize(device)
        start = time.perf_counter()
        for values, density, product, potential in views:
            torch.bmm(values, density, out=product)
            torch.bmm(values.mT, product, out=potential)
        getattr(torch, device.type).synchronize(device)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, help="a line for each task: its points and its functions")
    parser.add_argument("--device", type=torch.device, default="cuda", help="cuda, or cpu to try the script")
    parser.add_argument("--repeat", type=int, default=5)
    options = parser.parse_args()
    tasks = read_tasks(options.tasks)
    flops = sum(task.flops for task in tasks)
    trials = []
    for ratio in RATIOS:
        batches = group(tasks, ratio)
        seconds = fastest_seconds(batches, options.device, max(options.repeat, 0))
        trials.append((seconds * flops / sum(batch.flops for batch in batches), len(batches)))
    seconds, batch_count = min(trials)
    name = torch.cuda.get_device_name(options.device) if options.device.type == "cuda" else str(options.device)
    print(json.dumps({"device": name, "tasks": len(tasks), "batches": batch_count, "flops": flops, "seconds": seconds}))


if __name__ == "__main__":
    main()
