"""Markdown tables, ready to paste into the docs."""

from collections.abc import Iterable, Sequence


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as it comes, so a later failure loses none of them."""
    print(f"\n{title}\n")
    print_row(head)
    print_row(["---", *["---:"] * (len(head) - 1)])
    for row in rows:
        print_row(row)


def print_row(cells: Iterable[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
