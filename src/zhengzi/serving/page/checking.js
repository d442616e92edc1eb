// Has the server check whichever paragraphs it has not yet seen under the current options.

import { receive } from "./paragraphs.js";
import { check } from "./server.js";

export class Checker {
  hasFailed = false;
  #timer;
  #running;

  constructor(onProgress, onError) {
    this.onProgress = onProgress;
    this.onError = onError;
  }

  stop() {
    clearTimeout(this.#timer);
    this.#running?.abort();
    this.hasFailed = false;
  }

  start(state, delayMs = 0) {
    this.stop();
    this.#timer = setTimeout(() => this.#run(state), delayMs);
  }

  async #run({ file, paragraphs, options }) {
    const first = paragraphs.findIndex((p) => !isChecked(p, options));
    if (first < 0) return;
    const due = file ? paragraphs.slice(first) : paragraphs.filter((p) => !isChecked(p, options));
    const texts = due.map((p) => p.source);
    const request = file ? { file: file.upload, first, options } : { texts, options };
    const { signal } = (this.#running = new AbortController());
    let count = 0;
    try {
      for await (const part of check(request, texts, signal)) {
        for (const marks of part) receive(due[count++], marks, options);
        this.onProgress();
      }
    } catch (error) {
      if (signal.aborted) return;
      this.hasFailed = true;
      this.onProgress();
      this.onError(error);
    }
  }
}

export const isChecked = ({ source, check }, options) => !source || check.options === options;
