// Requests to the server. It counts code points, where JavaScript counts UTF-16 units.

import { $, ask, notify } from "./dom.js";
import { recall, remember } from "./storage.js";
import { say } from "./strings.js";

const LARGEST_FILE_MB = 32;

/** A failure whose message is meant for the user. */
export class Refusal extends Error {}

let key = recall("key", "", "sessionStorage");

async function post(route, body, signal) {
  const response = await fetch(`review/${route}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify(body),
    signal,
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (key) notify(say("wrongKey"), true);
    const fields = await ask($("lock"));
    if (!fields) throw new Refusal(say("locked"));
    remember("key", (key = fields.key.value.trim()), "sessionStorage");
    return post(route, body, signal);
  }
  if (response.status === 429) throw new Refusal(say("busy"));
  const { detail } = await response.json().catch(() => ({ detail: response.status }));
  throw new Refusal(say("refused", detail));
}

export async function open(blob, signal) {
  if (blob.size > LARGEST_FILE_MB << 20) throw new Refusal(say("tooLarge", LARGEST_FILE_MB));
  const address = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Refusal(say("refused", reader.error.message)));
    reader.readAsDataURL(blob);
  });
  const upload = { name: blob.name, content: address.split(";base64,")[1] ?? "" };
  return { upload, ...(await (await post("open", { file: upload }, signal)).json()) };
}

/** Yields the marks of the next few of `texts`, which are the paragraphs that `request` means. */
export async function* check(request, texts, signal) {
  const response = await post("check", request, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  let count = 0;
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unread + chunk.value).split("\n");
    unread = lines.pop();
    for (const line of lines) {
      const { marks, detail } = JSON.parse(line);
      if (detail) throw new Refusal(say("refused", detail));
      yield marks.map((found) => recount(found, texts[count++], toUnits));
    }
  }
  if (count < texts.length) throw new Refusal(say("unreachable"));
}

/** `paragraphs` has the `text` and the `decisions` of each. Without a file, the result is Word. */
export async function render(file, paragraphs) {
  const decisions = paragraphs.flatMap(({ text, decisions }, paragraph) =>
    recount(decisions, text, toPoints).map((decision) => ({ ...decision, paragraph })),
  );
  const source = file ? { file } : { texts: paragraphs.map(({ text }) => text) };
  return (await post("export", { ...source, decisions })).blob();
}

const toUnits = (starts) => (point) => starts[point];

function toPoints(starts) {
  const points = new Map(starts.map((unit, point) => [unit, point]));
  return (unit) => points.get(unit);
}

function recount(spans, text, direction) {
  if (!spans.length) return spans;
  const starts = [0];
  for (const character of text) starts.push(starts.at(-1) + character.length);
  const convert = direction(starts);
  return spans.map((span) => ({ ...span, start: convert(span.start), end: convert(span.end) }));
}
