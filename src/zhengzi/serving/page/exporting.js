// The result: on the clipboard, in the file's own format, or as tracked changes for Word.

import { describe } from "./card.js";
import { notify, save } from "./dom.js";
import { view } from "./paragraphs.js";
import { render } from "./server.js";
import { say } from "./strings.js";

export const textOf = ({ paragraphs, protect }) => paragraphs.map((p) => view(p, protect).text).join("\n");

export async function copy(state) {
  try {
    await navigator.clipboard.writeText(textOf(state));
  } catch {
    // A page served over plain HTTP to another machine has only the older way.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", textOf(state));
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!isCopied) return notify(say("noClipboard"), true);
  }
  notify(say("copied"));
}

/** Word also gets a comment for each suggestion that is still open. */
export async function download(state, asWord) {
  const { file, paragraphs, protect } = state;
  const [, stem, suffix] = (file?.upload.name ?? say("untitled")).match(/^(.*?)(\.[^.]*)?$/s);
  const name = stem + say("suffix");
  const isInPlace = asWord ? file?.tracked : file?.writable;
  if (!isInPlace && !asWord) return save(new Blob([textOf(state)]), `${name}.txt`);
  const decided = paragraphs.map((paragraph) => ({
    text: paragraph.source,
    decisions: view(paragraph, protect)
      .marks.filter((mark) => mark.state !== "rejected")
      .map((mark) => ({
        start: mark.start,
        end: mark.end,
        replacement: mark.choices[mark.choice ?? 0].text,
        comment: mark.state === "open" ? describe(mark) : "",
      })),
  }));
  save(await render(isInPlace && file.upload, decided), name + (isInPlace ? (suffix ?? "") : ".docx"));
}
