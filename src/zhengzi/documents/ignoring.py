"""Comments that switch checking off for a line, a block or a file."""

import bisect
import re
from collections.abc import Iterable, Sequence

DIRECTIVE = re.compile(
    r"zhengzi[:：] *(ignore-file|ignore-next-line|ignore|off|on)(?!-?[a-z])", re.IGNORECASE
)


class Ignored:
    """The parts of a source of `size` characters that its `directives` switch off."""

    def __init__(
        self, directives: Iterable[re.Match[str]], line_starts: Sequence[int], size: int
    ) -> None:
        def start_of(line: int) -> int:
            return line_starts[line] if line < len(line_starts) else size + 1

        spans, off = [], None
        for directive in directives:
            line = bisect.bisect_right(line_starts, directive.start()) - 1
            match directive[1].lower():
                case "ignore-file":
                    spans.append((0, size + 1))
                case "ignore":
                    spans.append((start_of(line), start_of(line + 1)))
                case "ignore-next-line":
                    spans.append((start_of(line + 1), start_of(line + 2)))
                case "off" if off is None:
                    off = directive.start()
                case "on" if off is not None:
                    spans.append((off, directive.end()))
                    off = None
        if off is not None:
            spans.append((off, size + 1))
        self._bounds: list[int] = []  # start, end, start, end... of spans that do not touch
        for start, end in sorted(spans):
            if self._bounds and start <= self._bounds[-1]:
                self._bounds[-1] = max(self._bounds[-1], end)
            else:
                self._bounds += start, end

    def covers(self, start: int, end: int) -> bool:
        n = bisect.bisect_right(self._bounds, start)
        return n % 2 == 1 and end <= self._bounds[n]

    def touches(self, start: int, end: int) -> bool:
        n = bisect.bisect_right(self._bounds, start)
        return n % 2 == 1 or bisect.bisect_left(self._bounds, end) > n
