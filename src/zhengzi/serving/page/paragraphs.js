// A paragraph is its `source`, before any suggestion was accepted, and the marks that the user has
// `decided`. It never changes, so undoing is going back to an earlier one. Only its `check` does,
// which all its versions share: an undo then loses nothing that the server has found since.

let lastId = 0;

export function paragraph(source, label = "", decided = [], found = []) {
  return { source, label, decided, check: { found, options: null } };
}

/** Keep the server's marks. One in the place of an earlier one stays the same mark. */
export function receive({ check, source }, marks, options) {
  const ids = new Map(check.found.map((mark) => [`${mark.start} ${mark.end}`, mark.id]));
  check.options = options;
  check.found = marks.map((mark) => ({
    ...mark,
    id: ids.get(`${mark.start} ${mark.end}`) ?? ++lastId,
    original: source.slice(mark.start, mark.end),
    state: "open",
  }));
}

export const wordOf = (mark, middle = mark.original) => mark.lead + middle + mark.tail;

/** A gap is protected only inside a word. */
export const canProtect = ({ state, original, lead, tail }) => state === "open" && Boolean(original || (lead && tail));

/** `verdicts` maps marks' ids to a state and, for "accepted", the number of a choice. */
export function decide(old, verdicts, protect) {
  const { marks } = view(old, protect);
  if (!marks.some((mark) => verdicts.has(mark.id))) return old;
  const judged = marks.map((mark) => ({ ...mark, ...verdicts.get(mark.id) }));
  // A mark that is reopened after its paragraph was checked again may be known only here.
  const known = new Set(old.check.found.map((mark) => mark.id));
  return { ...old, decided: judged.filter((mark) => mark.state !== "open" || !known.has(mark.id)) };
}

const views = new WeakMap();

/** The `text` as it now reads, and its `marks`, each of which is at `from` to `to` in it. */
export function view(of, protect) {
  const { source, decided, check } = of;
  const known = views.get(of);
  const isBare = !decided.length && !check.found.length;
  if (known && (isBare ? !known.marks.length : known.found === check.found && known.protect === protect)) {
    return known;
  }
  const candidates = [...decided, ...check.found].sort((a, b) => a.start - b.start || a.end - b.end);
  const taken = new Set(decided.flatMap(cells));
  const isDecided = new Set(decided);
  const marks = [];
  let text = "";
  let done = 0;
  for (const mark of candidates) {
    if (!isDecided.has(mark) && cells(mark).some((cell) => taken.has(cell))) continue;
    if (mark.state === "open" && isProtected(source, mark, protect)) continue;
    const from = (text += source.slice(done, mark.start)).length;
    text += mark.state === "accepted" ? mark.choices[mark.choice].text : mark.original;
    marks.push({ ...mark, from, to: text.length });
    done = mark.end;
  }
  text += source.slice(done);
  const made = { text, size: [...text].length, marks, found: check.found, protect };
  views.set(of, made);
  return made;
}

/** Even numbers are the gaps between characters, and an insertion takes only its gap. */
function cells({ start, end }) {
  if (start === end) return [2 * start];
  return Array.from({ length: 2 * (end - start) - 1 }, (_, n) => 2 * start + 1 + n);
}

function isProtected(source, { start, end }, protect) {
  return protect.some((word) =>
    source.slice(Math.max(start - word.length + 1, 0), end + word.length - 1).includes(word),
  );
}

/** The paragraphs once the user has made them read `text`. Untouched marks move along. */
export function retype(paragraphs, text, protect) {
  const lines = text.split("\n");
  const [head, tail] = sharedEnds(paragraphs, lines, (p, line) => view(p, protect).text === line);
  const old = paragraphs.slice(head, paragraphs.length - tail).map((p) => view(p, protect));
  const fresh = lines.slice(head, lines.length - tail);
  const [before, after] = [old.map((p) => p.text).join("\n"), fresh.join("\n")];
  const [same, sameAtEnd] = sharedEnds(before, after);
  const kept = [];
  let at = 0;
  for (const { text, marks } of old) {
    for (const mark of marks) {
      const isBefore = at + mark.to <= same;
      const shift = isBefore ? at : at + after.length - before.length;
      if (isBefore || at + mark.from >= before.length - sameAtEnd) {
        kept.push({ ...mark, from: mark.from + shift, to: mark.to + shift });
      }
    }
    at += text.length + 1;
  }
  kept.reverse();
  at = 0;
  const rebuilt = fresh.map((line) => {
    const marks = [];
    let source = "";
    let done = 0;
    while (kept.length && kept.at(-1).to <= at + line.length) {
      const mark = kept.pop();
      const start = (source += line.slice(done, mark.from - at)).length;
      marks.push({ ...mark, start, end: (source += mark.original).length });
      done = mark.to - at;
    }
    at += line.length + 1;
    const [decided, open] = [false, true].map((x) => marks.filter((m) => (m.state === "open") === x));
    return paragraph(source + line.slice(done), "", decided, open);
  });
  return paragraphs.slice(0, head).concat(rebuilt, paragraphs.slice(paragraphs.length - tail));
}

/** How many items two sequences share at their start, and how many more at their end. */
export function sharedEnds(a, b, equal = Object.is) {
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && equal(a[head], b[head])) head++;
  while (head + tail < most && equal(a[a.length - 1 - tail], b[b.length - 1 - tail])) tail++;
  return [head, tail];
}
