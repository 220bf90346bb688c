// JSON values in the browser's storage, under a prefix. If that is blocked or full they are kept
// in memory instead.

export class Shelf {
  #area;
  #prefix;
  #inMemory = new Map();

  constructor(areaName, prefix) {
    this.#prefix = `opusparcus:${prefix}:`;
    try {
      this.#area = window[areaName];
    } catch {
      // Even looking at the storage throws where the browser forbids it.
    }
  }

  /** Whether closing the page would lose something. */
  get isFragile() {
    return this.#inMemory.size > 0;
  }

  get(key) {
    return this.#inMemory.get(key) ?? parse(this.#area?.getItem(this.#prefix + key));
  }

  set(key, value) {
    try {
      this.#area.setItem(this.#prefix + key, JSON.stringify(value));
      this.#inMemory.delete(key);
    } catch {
      this.#inMemory.set(key, value);
    }
  }

  delete(key) {
    this.#inMemory.delete(key);
    this.#area?.removeItem(this.#prefix + key);
  }

  keys() {
    const stored = Object.keys(this.#area ?? {})
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
    return [...new Set([...stored, ...this.#inMemory.keys()])].sort();
  }

  /** In the order of their keys. */
  values() {
    return this.keys().map((key) => this.get(key)).filter(Boolean);
  }

  /** Call `listener(newValue)` when another tab changes something; null if it was deleted. */
  watch(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.#prefix)) listener(parse(newValue));
    });
  }
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
