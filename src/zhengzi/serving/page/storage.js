// Preferences. A browser may forbid storage, or have no room, and the page works without it.

export function recall(name, fallback, area = "localStorage") {
  try {
    return JSON.parse(window[area].getItem(`zhengzi.${name}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function remember(name, value, area = "localStorage") {
  try {
    window[area].setItem(`zhengzi.${name}`, JSON.stringify(value));
  } catch {}
}
