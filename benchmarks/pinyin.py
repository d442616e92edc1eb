"""Agreement of the compiled pinyin with pypinyin: `python -m benchmarks.pinyin FILE...`."""

import argparse
import collections
import itertools
import time
from pathlib import Path

from pypinyin import Style, lazy_pinyin

from zhengzi.datasets.corpus import read_lines
from zhengzi.language.pinyin import toneless
from zhengzi.language.tables import Language
from zhengzi.language.tokens import FIRST_HAN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--lines", type=int, default=100, help="from the top of each file")
    args = parser.parse_args()
    lines = [line for path in args.files for line in itertools.islice(read_lines(path), args.lines)]
    language, text = Language.load(), "\n".join(lines)

    start = time.process_time()
    ids = language.vocabulary.lookup(text)
    sounds = language.pinyin(ids)
    middle = time.process_time()
    theirs = lazy_pinyin(text, Style.TONE3, errors=list, neutral_tone_with_five=True)
    seconds = {"zhengzi": middle - start, "pypinyin": time.process_time() - middle}

    ours = (language.pinyin.syllables[sound] for sound in sounds.tolist())
    rows = list(itertools.compress(zip(text, ours, theirs, strict=True), ids >= FIRST_HAN))
    apart = collections.Counter(row for row in rows if row[1] != row[2])
    syllables = sum(n for (_, a, b), n in apart.items() if toneless(a) != toneless(b))
    print(f"{len(rows):,} Han characters in {len(lines):,} lines")
    print(f"same syllable and tone: {1 - apart.total() / len(rows):.2%}")
    print(f"same syllable: {1 - syllables / len(rows):.2%}")
    for name, taken in seconds.items():
        print(f"{name}: {len(text) / taken:,.0f} characters a second of CPU time")
    for (char, a, b), n in apart.most_common(8):
        print(f"{char} is {a} here and {b} there: {n} times")


if __name__ == "__main__":
    main()
