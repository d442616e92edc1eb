// Draws the margin: the current suggestion, and those that follow it.

import { $, element, setText } from "./dom.js";
import { canProtect, sharedEnds, wordOf } from "./paragraphs.js";
import { language, percent, say } from "./strings.js";

const CONTEXT = 7;

const reasonOf = (mark) => mark.reason[language];

/** A suggestion in words, for a screen reader or a comment in Word. */
export function describe(mark) {
  const { text, confidence } = mark.choices[mark.choice ?? 0];
  return `${wordOf(mark)} → ${wordOf(mark, text)} (${reasonOf(mark)}, ${percent(confidence)})`;
}

let drawn;

/** `choose` is called with the number of a choice. */
export function drawCard(mark, position, choose) {
  $("card").hidden = !mark;
  setText($("position"), position);
  setText($("spoken"), mark ? describe(mark) : "");
  // Drawing the same mark again would take the focus, or a click, from its buttons.
  const key = mark && JSON.stringify([mark.id, mark.state, mark.choice, mark.choices, wordOf(mark), language]);
  if (!mark || key === drawn) return;
  drawn = key;
  const isOpen = mark.state === "open";
  const chosen = mark.choices[mark.choice ?? 0];
  const verdict = isOpen ? (mark.sure ? "sure" : "unsure") : mark.state;
  $("card").className = verdict;
  $("verdict").textContent = say(verdict);
  $("change").replaceChildren(
    drawWord("old", mark, mark.original, chosen.text, mark.pinyin),
    element("span", "arrow", "→"),
    drawWord("new", mark, chosen.text, mark.original, chosen.pinyin),
  );
  $("change").classList.toggle("long", wordOf(mark).length + wordOf(mark, chosen.text).length > 5);
  $("reason").replaceChildren(
    element("b", "", reasonOf(mark)),
    element("span", "", say("confidence", percent(chosen.confidence))),
  );
  const others = mark.choices.map((choice, n) => {
    const button = element("button", "outlined", element("kbd", "", n + 1));
    button.append(chinese("b", choice.text || say("delete")), percent(choice.confidence));
    button.onclick = () => choose(n);
    return button;
  });
  $("others").hidden = !isOpen || others.length < 2;
  $("others").replaceChildren(say("others"), ...others.slice(1));
  $("debate").hidden = !mark.explanation;
  $("opinions").replaceChildren(...(mark.explanation ? drawDebate(mark.explanation) : []));
  $("unfixable").hidden = mark.fixable;
  $("accept").disabled = !mark.fixable;
  $("protect").firstChild.textContent = say("protect", wordOf(mark));
  $("protect").hidden = !canProtect(mark);
  $("accept").hidden = $("reject").hidden = !isOpen;
  $("reopen").hidden = isOpen;
}

const chinese = (tag, ...children) => Object.assign(element(tag, "", ...children), { lang: "zh" });

/** Each character in a square of writing paper, under its pinyin. */
function drawWord(className, mark, middle, other, pinyin) {
  const [head, tail] = sharedEnds([...middle], [...other]);
  const first = [...mark.lead].length + head;
  const last = [...mark.lead, ...middle].length - tail;
  const squares = [...wordOf(mark, middle)].map((character, n) =>
    element(
      "span",
      first <= n && n < last ? "square changed" : "square",
      element("small", "", pinyin[n] ?? ""),
      element("span", "", character),
    ),
  );
  return element("span", className, ...squares);
}

function drawDebate({ opinions, trajectory }) {
  const titles = ["agent", "proposal", "support", "weight"].map((key) => element("th", "", say(key)));
  const rows = opinions.map(({ agent, proposal, confidence, support, weight }) => {
    const bars = support.map((share) => {
      const bar = element("i");
      bar.style.height = percent(share);
      return bar;
    });
    const rounds = element("span", "bars", ...bars);
    rounds.title = support.map(percent).join(" → ");
    return element(
      "tr",
      "",
      element("td", "", say(agent)),
      element("td", "", chinese("b", proposal), ` ${percent(confidence)}`),
      element("td", "", rounds, `${percent(support[0])} → ${percent(support.at(-1))}`),
      element("td", "", percent(weight)),
    );
  });
  const { locate, candidates, decide } = trajectory;
  return [
    element("table", "", element("tr", "", ...titles), ...rows),
    element("p", "", say("trajectory", percent(locate), candidates, decide)),
  ];
}

let listed;

/** Each of `entries` is a `mark` with the `text` that it is in. */
export function drawUpcoming(entries, select) {
  const items = entries.map(({ mark, text }) => {
    const before = [...text.slice(Math.max(mark.from - 2 * CONTEXT, 0), mark.from)].slice(-CONTEXT);
    const after = [...text.slice(mark.to, mark.to + 4 * CONTEXT)].slice(0, 2 * CONTEXT);
    return [mark.id, mark.sure, before.join(""), mark.original, mark.choices[0].text, after.join("")];
  });
  if (listed === (listed = JSON.stringify(items))) return;
  const rows = items.map(([id, sure, before, old, replacement, after]) => {
    const button = chinese("button", before, element("del", "", old), element("ins", "", replacement), after);
    button.onclick = () => select(id);
    return element("li", sure ? "sure" : "unsure", button);
  });
  $("upcoming").replaceChildren(...rows);
}
