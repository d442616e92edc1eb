// Undo and redo, for typing and decisions alike.

const DEPTH = 500;
const PAUSE_MS = 1000;

export class History {
  #past = [];
  #future = [];
  #typedAt = -Infinity;

  constructor(state) {
    this.state = state;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  push(changes) {
    this.#past = [...this.#past.slice(1 - DEPTH), this.state];
    this.#future = [];
    this.#typedAt = -Infinity;
    this.amend(changes);
  }

  /** A burst of typing is one step, and so is a composition, however long it takes. */
  type(changes, continues) {
    if (continues || performance.now() - this.#typedAt < PAUSE_MS) this.amend(changes);
    else this.push(changes);
    this.#typedAt = performance.now();
  }

  amend(changes) {
    this.state = { ...this.state, ...changes };
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  #move(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.#typedAt = -Infinity;
  }
}
