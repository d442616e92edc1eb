// Every element is built here, from nodes and strings, so text can never become markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Setting a live region to what it already says would have it read out again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** The form's fields if the user saves it, or else null. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const answer = () => resolve(dialog.returnValue ? dialog.firstElementChild.elements : null);
    dialog.addEventListener("close", answer, { once: true });
  });
}

let fading;

export function notify(text, isError = false) {
  $("notice").textContent = text;
  $("notice").classList.toggle("error", isError);
  clearTimeout(fading);
  fading = setTimeout(() => $("notice").replaceChildren(), isError ? 12000 : 3000);
}

export function save(blob, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
