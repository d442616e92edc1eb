// The page's state, what the user can do to it, and the events that ask for that.

import { drawCard, drawUpcoming } from "./card.js";
import { Checker, isChecked } from "./checking.js";
import { $, ask, notify, setText } from "./dom.js";
import { copy, download, textOf } from "./exporting.js";
import { History } from "./history.js";
import { canProtect, decide, paragraph, retype, sharedEnds, view, wordOf } from "./paragraphs.js";
import { open, Refusal } from "./server.js";
import { drawSheet, highlight, markAt } from "./sheet.js";
import { recall, remember } from "./storage.js";
import { language, SAMPLE, say, translate } from "./strings.js";

const LONGEST_TYPED = 100_000; // a textarea with more than this lags behind the keys
const TYPING_PAUSE_MS = 400;
const UPCOMING = 12;

const editor = $("text");
const blank = () => ({ file: null, paragraphs: [paragraph("")], current: null });
const history = new History({
  ...blank(),
  protect: recall("protect", []),
  options: recall("options", { profile: null, terms: [] }),
});
const checker = new Checker(() => draw(), report);
let entries = []; // every mark in order, each with its paragraph's text
let current; // the mark on the card
let opening; // aborts the file that is being opened
let composition = null; // "begun", and then "changed"
let exported = null; // the paragraphs when they were last copied or downloaded

function report(error) {
  notify(error instanceof Refusal ? error.message : say("unreachable"), true);
  if (!(error instanceof Refusal)) console.error(error);
}

const isOpen = ({ mark }) => mark.state === "open";
const isConfident = (entry) => isOpen(entry) && entry.mark.sure && entry.mark.fixable;
const indexOf = (id) => entries.findIndex(({ mark }) => mark.id === id);

/** The open entries after the current one, and then those before it. */
function following() {
  const at = indexOf(current?.id);
  return entries.slice(at + 1).concat(entries.slice(0, Math.max(at, 0))).filter(isOpen);
}

function draw(reveal = false) {
  const { file, paragraphs, protect } = history.state;
  const views = paragraphs.map((p) => view(p, protect));
  const size = views.reduce((sum, { size }) => sum + size, 0);
  entries = views.flatMap(({ text, marks }) => marks.map((mark) => ({ mark, text })));
  const left = entries.filter(isOpen);
  current = (entries[indexOf(history.state.current)] ?? left[0])?.mark;

  document.body.classList.toggle("file", Boolean(file));
  document.body.classList.toggle("empty", !file && !size && paragraphs.length === 1);
  $("paragraphs").ariaHidden = String(!file);
  setText($("name"), file?.upload.name ?? "");
  setText($("size"), size ? say("size", size) : "");
  $("undo").disabled = !history.canUndo;
  $("redo").disabled = !history.canRedo;
  for (const id of ["copy", "download", "word"]) $(id).disabled = !size;
  $("download").hidden = Boolean(file?.tracked); // the other button downloads a Word file

  const number = left.findIndex(({ mark }) => mark === current) + 1;
  drawSheet(views, paragraphs.map((p) => p.label), [file, language]);
  drawSummary(size, left.length);
  drawCard(current, number ? `${number} / ${left.length}` : "", accept);
  drawUpcoming(following().slice(0, UPCOMING), (id) => select(id, true));
  highlight(current?.id, reveal);
}

function drawSummary(size, left) {
  const { file, paragraphs, options } = history.state;
  const checked = paragraphs.filter((p) => isChecked(p, options)).length;
  const isDone = checked === paragraphs.length;
  const accepted = entries.filter(({ mark }) => mark.state === "accepted").length;
  const confident = entries.filter(isConfident).length;
  let status = entries.length ? say("finished", accepted) : say("clean");
  if (!size && !file) status = say("waiting");
  if (!isDone) status = say("checking");
  if (left) status = say("left", left);
  if (checker.hasFailed) status = say("unchecked");
  setText($("status"), opening ? say("opening") : status);
  $("status").classList.toggle("done", isDone && size > 0 && !left && !opening);
  Object.assign($("progress"), { max: paragraphs.length, value: checked, hidden: isDone });
  $("retry").hidden = !checker.hasFailed;
  $("accept-all").hidden = !confident || checker.hasFailed;
  setText($("accept-all"), say("acceptAll", confident));
}

/** After any change but typing: bring the textarea, the storage and the check up to date. */
function settle(before) {
  const { state } = history;
  const text = state.file ? "" : textOf(state);
  if (editor.value !== text) {
    const [head, tail] = sharedEnds(editor.value, text);
    editor.setRangeText(text.slice(head, text.length - tail), head, editor.value.length - tail, "end");
  }
  for (const name of ["protect", "options"]) {
    if (state[name] !== before[name]) remember(name, state[name]);
  }
  // Deciding leaves a long file's check running.
  if (!state.file || state.file !== before.file || state.options !== before.options) checker.start(state);
  const hadFocus = $("margin").contains(document.activeElement);
  draw(document.activeElement !== editor);
  if (hadFocus && !document.activeElement.checkVisibility()) $("card").focus({ preventScroll: true });
}

function commit(changes) {
  const before = history.state;
  history.amend({ current: current?.id }); // so that an undo comes back to this mark
  history.push(changes);
  settle(before);
}

function travel(direction) {
  const before = history.state;
  history[direction]();
  settle(before);
}

function select(id, focus) {
  history.amend({ current: id });
  draw(true);
  if (focus) $("card").focus({ preventScroll: true });
}

function step(direction) {
  const next = following().at(direction > 0 ? 0 : -1)?.mark ?? current;
  if (next) select(next.id);
}

function judge(marks, verdict, next = following()[0]?.mark) {
  const { paragraphs, protect } = history.state;
  const verdicts = new Map(marks.map(({ id }) => [id, verdict]));
  commit({ paragraphs: paragraphs.map((p) => decide(p, verdicts, protect)), current: next?.id });
}

function accept(choice = 0) {
  const isPossible = current?.state === "open" && current.fixable && choice < current.choices.length;
  if (isPossible) judge([current], { state: "accepted", choice });
}

function reject() {
  if (current?.state === "open") judge([current], { state: "rejected" });
}

function protectWord() {
  if (!current || !canProtect(current)) return;
  const word = wordOf(current);
  const next = following().find(({ mark }) => wordOf(mark) !== word);
  commit({ protect: [...history.state.protect, word], current: next?.mark.id });
  notify(say("protected", word));
}

async function openFile(blob) {
  opening?.abort();
  const own = (opening = new AbortController());
  draw();
  try {
    const { paragraphs, ...file } = await open(blob, own.signal);
    commit({ file, paragraphs: paragraphs.map((p) => paragraph(p.text, p.label)), current: null });
    scrollTo(0, 0);
  } catch (error) {
    if (!own.signal.aborted) report(error);
  }
  if (opening === own) opening = null;
  draw();
}

async function editLists() {
  const { protect, options } = history.state;
  const fields = $("lists").firstElementChild.elements;
  fields.profile.value = options.profile ?? "";
  fields.protect.value = protect.join("\n");
  fields.terms.value = options.terms.join("\n");
  if (!(await ask($("lists")))) return;
  const words = ({ value }) => [...new Set(value.split(/[\n\t]/).map((x) => x.trim()).filter(Boolean))];
  const chosen = { profile: fields.profile.value || null, terms: words(fields.terms) };
  const isSame = JSON.stringify(chosen) === JSON.stringify(options);
  commit({ protect: words(fields.protect), options: isSame ? options : chosen });
}

function exporting(action) {
  const { state } = history;
  action(state).then(() => (exported = state.paragraphs), report);
}

const BUTTONS = {
  new: () => (commit(blank()), editor.focus()),
  open: () => $("picker").click(),
  undo: () => travel("undo"),
  redo: () => travel("redo"),
  copy: () => exporting(copy),
  download: () => exporting((state) => download(state, false)),
  word: () => exporting((state) => download(state, true)),
  settings: editLists,
  language: () => (translate(language === "zh" ? "en" : "zh"), draw()),
  sample: () => commit({ paragraphs: SAMPLE.split("\n").map((line) => paragraph(line)) }),
  retry: () => (checker.start(history.state), draw()),
  "accept-all": () => judge(entries.filter(isConfident).map(({ mark }) => mark), { state: "accepted", choice: 0 }, null),
  previous: () => step(-1),
  next: () => step(1),
  accept: () => accept(),
  reject,
  protect: protectWord,
  reopen: () => judge([current], { state: "open", choice: undefined }, current),
};
for (const [id, action] of Object.entries(BUTTONS)) $(id).addEventListener("click", action);

const KEYS = {
  j: BUTTONS.next,
  k: BUTTONS.previous,
  a: BUTTONS.accept,
  r: reject,
  p: protectWord,
  u: BUTTONS.undo,
  e: () => {
    if (!current || history.state.file) return editor.focus();
    const { paragraphs, protect } = history.state;
    const views = paragraphs.map((p) => view(p, protect));
    const above = views.slice(0, views.findIndex(({ marks }) => marks.includes(current)));
    const start = above.reduce((sum, { text }) => sum + text.length + 1, 0);
    editor.setSelectionRange(start + current.from, start + current.to);
    editor.focus({ preventScroll: true });
  },
};
const CARD_KEYS = { enter: KEYS.a, arrowdown: KEYS.j, arrowright: KEYS.j, arrowup: KEYS.k, arrowleft: KEYS.k };

function actionFor({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
  const name = key.toLowerCase();
  if (altKey) return null;
  if (ctrlKey || metaKey) return { z: shiftKey ? BUTTONS.redo : BUTTONS.undo, y: ctrlKey && BUTTONS.redo }[name];
  if (name === "escape") return () => (current ? select(current.id, true) : editor.blur());
  if (target === editor) return null;
  if (/^[1-9]$/.test(name)) return () => accept(name - 1);
  return KEYS[name] ?? (target === $("card") && CARD_KEYS[name]);
}

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before the key that ended it, which then has only this code.
  if (event.isComposing || event.keyCode === 229 || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

editor.addEventListener("compositionstart", () => {
  composition = "begun";
  checker.stop();
});
editor.addEventListener("compositionend", () => {
  composition = null;
  checker.start(history.state, TYPING_PAUSE_MS);
});
editor.addEventListener("beforeinput", (event) => {
  const direction = { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
  if (!direction || composition) return;
  event.preventDefault();
  travel(direction);
});
editor.addEventListener("input", () => {
  const { paragraphs, protect } = history.state;
  history.type({ paragraphs: retype(paragraphs, editor.value, protect) }, composition === "changed");
  if (composition) composition = "changed";
  else checker.start(history.state, TYPING_PAUSE_MS);
  draw();
  editor.scrollTop = 0; // it scrolls to a new last line before the sheet has grown
});
editor.addEventListener("paste", (event) => {
  const { value, selectionStart, selectionEnd } = editor;
  const pasted = event.clipboardData.getData("text/plain");
  if (pasted.length <= LONGEST_TYPED) return;
  event.preventDefault();
  const text = value.slice(0, selectionStart) + pasted + value.slice(selectionEnd);
  notify(say("longText"));
  openFile(new File([text], `${say("untitled")}.txt`));
});

$("sheet").addEventListener("click", (event) => {
  const id = markAt(event);
  // A finger on a mark asks for the card, which the on-screen keyboard would cover.
  if (id) select(id, Boolean(history.state.file) || event.pointerType === "touch");
});
$("picker").addEventListener("change", ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = "";
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const { types, files } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    if (files.length === 1) openFile(files[0]);
    else notify(say("oneFile"), true);
  });
}

addEventListener("beforeunload", (event) => {
  const { file, paragraphs } = history.state;
  const hasWork = paragraphs.some((p) => (file ? p.decided.length : p.source));
  if (hasWork && paragraphs !== exported) event.preventDefault();
});

// Another tab's lists would otherwise be overwritten by this one's next change.
addEventListener("storage", ({ key }) => {
  if (key !== "zhengzi.protect") return;
  history.amend({ protect: recall("protect", []) });
  draw();
});

translate();
draw();
