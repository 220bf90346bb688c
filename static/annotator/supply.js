// Keeps the deck filled. Every save brings new pairs; in between, this asks for them, and so
// renews the holds, but only while someone is using the page.

import { Delayed, Refused } from "./server.js";

const TICK_MS = 250;
const RETRY_MS = 2000;
const WAITING_MS = 4000;
const DONE_MS = 20_000;
const SIGNS_OF_USE = ["keydown", "pointerdown", "pointermove", "wheel"];
const SIGNS_OF_RETURN = ["visibilitychange", "focus"];

export class Supply {
  /** loading, ready, waiting, done, refused, or the server's notice: excluded, training, quota. */
  state = "loading";
  refusal = "";
  trouble = null;

  #server;
  #outbox;
  #deck;
  #settings;
  #onChange;
  #saved;
  #askedAt = 0;
  #isAsking = false;
  #isStale = false;
  #wasUsed = false;

  constructor({ server, outbox, deck, settings, onChange }) {
    this.#server = server;
    this.#outbox = outbox;
    this.#deck = deck;
    this.#settings = settings;
    this.#onChange = onChange;
    this.#saved = settings.mine;

    outbox.addEventListener("saved", ({ detail: { entry, answer } }) => {
      if (answer?.pairs && entry.pool === settings.pool) this.#receive(answer);
      else if (entry.label !== undefined) this.#isStale = true;
    });
    outbox.addEventListener("elsewhere", ({ detail: entry }) => {
      if (entry?.label !== undefined) deck.drop(entry);
      if (!entry) this.#isStale = true;
    });
    for (const sign of SIGNS_OF_USE) addEventListener(sign, () => (this.#wasUsed = true));
    // Much may have happened while the person was away, such as another person's login.
    for (const sign of SIGNS_OF_RETURN) addEventListener(sign, () => (this.#isStale = true));
    setInterval(() => this.#isDue() && this.ask(), TICK_MS);
  }

  /** How many pairs the person has answered in this language, sent or not. */
  get answered() {
    return this.#saved + this.#unsentChoices.filter((entry) => entry.isNew).length;
  }

  async ask() {
    const { project, language, hold } = this.#settings;
    this.#isAsking = true;
    this.#isStale = false;
    try {
      this.#receive(await this.#server.post("next", () => ({ project, language, hold })));
    } catch (error) {
      if (error instanceof Delayed) this.trouble = error.reason;
      else if (error instanceof Refused) this.#refuse(error.message);
      else throw error;
    } finally {
      this.#isAsking = false;
      this.#askedAt = Date.now();
    }
    this.#onChange();
  }

  get #unsentChoices() {
    return this.#outbox.unsent.filter((entry) => entry.pool === this.#settings.pool);
  }

  #receive({ state, notice, pairs, progress }) {
    this.state = notice ?? state;
    this.trouble = null;
    this.#saved = progress.mine;
    this.#askedAt = Date.now();
    this.#wasUsed = false;
    if (notice) this.#deck.withdraw();
    else this.#deck.receive(pairs, this.#unsentChoices);
  }

  #refuse(message) {
    this.state = "refused";
    this.refusal = message;
    this.trouble = null;
    this.#deck.withdraw();
  }

  #isDue() {
    if (this.#isAsking || document.hidden) return false;
    const waited = Math.abs(Date.now() - this.#askedAt);
    if (this.#isStale) return true;
    if (this.trouble) return waited > RETRY_MS;
    if (this.#deck.shown) return this.#wasUsed && waited > this.#settings.renewMs;
    if (this.state === "ready") return waited > RETRY_MS && !this.#unsentChoices.length;
    return waited > (this.state === "waiting" || this.#wasUsed ? WAITING_MS : DONE_MS);
  }
}
