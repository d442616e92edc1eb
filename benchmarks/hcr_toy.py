"""Show that causal agents learn: train recipes/hcr-causal-small.toml on a made-up task.

    python -m benchmarks.hcr_toy runs/hcr-toy

A text is three words. Each of 因, 应, 汽 and 气 is right in some, and only a neighbour tells which.
"""

import argparse
import itertools
import random
from pathlib import Path

from benchmarks.experiments import RECIPES
from zhengzi import Corrector
from zhengzi.datasets.pairs import Pair
from zhengzi.datasets.writing import write_pairs
from zhengzi.hcr.recipe import PanelRecipe
from zhengzi.hcr.run import train

TYPOS = {"因该": "应该", "应为": "因为", "天汽": "天气", "气水": "汽水"}
WORDS = [*TYPOS, *TYPOS.values(), "我们", "老人", "医生", "银行"]


def write_task(path: Path) -> list[Pair]:
    """Write the pairs to learn from, and return 40 others."""
    rows = random.Random(0).sample(list(itertools.permutations(WORDS, 3)), 200)
    pairs = [Pair("".join(row), "".join(TYPOS.get(word, word) for word in row)) for row in rows]
    write_pairs(pairs[40:], path)
    return pairs[:40]


def count_right(corrector: Corrector, pairs: list[Pair]) -> int:
    return sum(corrector.correct(source).text == target for source, target in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out.resolve()
    held = write_task(out / "pairs.tsv")
    recipe = PanelRecipe.load(RECIPES / "hcr-causal-small.toml", [f"pairs={out / 'pairs.tsv'}"])
    right = count_right(Corrector(train(recipe[""], out / "run")), held)
    clean = sum(source == target for source, target in held)
    print(f"{right} of {len(held)} unseen texts are right; copying gets {clean}")


if __name__ == "__main__":
    main()
