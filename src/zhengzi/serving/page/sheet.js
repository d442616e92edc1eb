// Draws the paragraphs. Typed text stays in a plain textarea, and these lie unseen behind it to
// carry the underlines. So nothing here can disturb an input method, the caret or a paste.

import { $, element } from "./dom.js";
import { sharedEnds } from "./paragraphs.js";
import { place } from "./strings.js";

const GROUP = 40; // a file's paragraphs, which the browser lays out only when they come near

let drawn = [];
let rows = [];
let drawnLayout;

/** Only views that differ from the last call's are drawn, unless `layout` differs too. */
export function drawSheet(views, labels, layout) {
  const row = (n) => drawRow(views[n], labels[n] === labels[n - 1] ? "" : labels[n]);
  if (layout.some((part, n) => part !== drawnLayout?.[n])) {
    rows = views.map((_, n) => row(n));
    const [file] = layout;
    const all = document.createDocumentFragment();
    for (let n = 0; n < rows.length; n += GROUP) {
      const group = rows.slice(n, n + GROUP);
      all.append(...(file ? [element("div", "group", ...group)] : group));
    }
    $("paragraphs").replaceChildren(all);
  } else if (views.length === drawn.length) {
    views.forEach((view, n) => view === drawn[n] || rows[n].replaceWith((rows[n] = row(n))));
  } else {
    const [head, tail] = sharedEnds(drawn, views);
    const fresh = views.slice(head, views.length - tail).map((_, n) => row(head + n));
    const following = rows.slice(rows.length - tail);
    for (const stale of rows.slice(head, rows.length - tail)) stale.remove();
    for (const made of fresh) $("paragraphs").insertBefore(made, following[0] ?? null);
    rows = rows.slice(0, head).concat(fresh, following);
  }
  drawn = views;
  drawnLayout = layout;
}

function drawRow({ text, marks }, label) {
  const row = element("p");
  if (label) row.dataset.place = place(label);
  let done = 0;
  for (const { id, from, to, state, sure } of marks) {
    const kind = state === "open" ? (sure ? "sure" : "unsure") : state;
    const mark = element("mark", from === to ? `${kind} caret` : kind, text.slice(from, to));
    mark.id = `mark-${id}`;
    row.append(text.slice(done, from), mark);
    done = to;
  }
  row.append(text.slice(done));
  return row;
}

let lit;

export function highlight(id, reveal) {
  lit?.classList.remove("current");
  lit = $(`mark-${id}`);
  lit?.classList.add("current");
  if (!lit || !reveal) return;
  const { top, bottom } = lit.getBoundingClientRect();
  const isBelow = getComputedStyle($("margin")).position === "fixed";
  const floor = isBelow ? $("margin").getBoundingClientRect().top : innerHeight;
  const ceiling = Math.max(document.querySelector("header").getBoundingClientRect().bottom, 0);
  if (top < ceiling + 24 || bottom > floor - 24) lit.scrollIntoView({ block: "start" });
}

export function markAt({ clientX, clientY }) {
  const mark = document.elementsFromPoint(clientX, clientY).find((node) => node.matches("mark"));
  return mark && Number(mark.id.replace("mark-", ""));
}
