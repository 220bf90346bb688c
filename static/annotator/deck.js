// The pairs that the page has: the one to answer, those that wait behind it, and a trail of
// answered ones to go back along.

import { Shelf } from "./shelf.js";

const TRAIL_LENGTH = 20;

// A pair that is served again after its hold ran out has a new ticket, so the texts are compared.
export const isSame = (a, b) => a.sentence1 === b.sentence1 && a.sentence2 === b.sentence2;

/** After a change on the user page, a trail would show the old label. */
export function forgetTrails(owner) {
  const shelf = new Shelf("sessionStorage", owner);
  for (const key of shelf.keys()) shelf.delete(key);
}

export class Deck {
  #shelf;
  #pool;
  #ahead = [];
  #trail;
  #stepsBack = 0;
  #spentTickets = new Set();

  constructor(owner, pool) {
    this.#shelf = new Shelf("sessionStorage", owner);
    this.#pool = pool;
    this.#trail = this.#shelf.get(pool) ?? [];
  }

  /** The pair on the screen. An answered one has a `label`. */
  get shown() {
    return this.#stepsBack ? this.#trail.at(-this.#stepsBack) : this.#ahead[0];
  }

  get isBack() {
    return this.#stepsBack > 0;
  }

  get canGoBack() {
    return this.#stepsBack < this.#trail.length;
  }

  get lastAnswered() {
    return this.#trail.at(-1);
  }

  /** Take the server's list. The pair being read stays, even if its hold has gone. */
  receive(pairs, unsentChoices) {
    const kept = this.#ahead.slice(0, 1);
    const taken = [...kept, ...unsentChoices];
    const fresh = pairs.filter((pair) => (
      !this.#spentTickets.has(pair.ticket) && !taken.some((other) => isSame(pair, other))
    ));
    this.#ahead = [...kept, ...fresh];
    // Pairs whose answers were all refused are still held, and would leave the page empty.
    if (!this.#ahead.length && !unsentChoices.length) this.#spentTickets.clear();
  }

  withdraw() {
    this.#ahead = [];
  }

  /** Another tab has answered this pair. */
  drop(answered) {
    this.#spentTickets.add(answered.ticket);
    this.#ahead = this.#ahead.filter((pair) => !isSame(pair, answered));
  }

  /** Label the pair on the screen, and move to the first that has no answer. */
  answer(label) {
    const pair = this.shown;
    pair.label = label;
    if (!this.isBack) {
      this.#spentTickets.add(pair.ticket);
      this.#trail = [...this.#trail, this.#ahead.shift()].slice(-TRAIL_LENGTH);
    }
    this.goForward();
    this.remember();
  }

  goBack() {
    if (this.canGoBack) this.#stepsBack += 1;
  }

  goForward() {
    this.#stepsBack = 0;
  }

  /** Keep the trail through a reload. */
  remember() {
    this.#shelf.set(this.#pool, this.#trail);
  }
}
