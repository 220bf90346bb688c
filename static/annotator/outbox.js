// Choices and notes on their way to the server. Each is stored in the browser, under its owner,
// before anything else happens, and is removed only when the server has it.
//
// An entry belongs to the tab that made it for as long as that tab renews its lease. When the tab
// closes or reloads, any other takes it over. (Web Locks would do, but plain http has none.)

import { Delayed, Refused } from "./server.js";
import { Shelf } from "./shelf.js";

const TICK_MS = 250;
const LEASE_MS = 6000;
// Of two tabs that take over an entry at once, both see after this long who wrote last.
const TAKEOVER_MS = 200;
const LONGEST_PAUSE_MS = 4000;
const LONGEST_BUSY_PAUSE_MS = 60_000;

/** Events: `change`, `saved` and `elsewhere` (another tab's entry). */
export class Outbox extends EventTarget {
  #server;
  #shelf;
  #holdFor;
  #tab = Math.random().toString(36).slice(2);
  #lastStamp = 0;
  #sending = false;
  #failures = 0;
  #retryAt = 0;
  #trouble = null;

  /** `holdFor(entry)` says how many pairs to ask for in return. */
  constructor(server, owner, holdFor = () => 0) {
    super();
    this.#server = server;
    this.#shelf = new Shelf("localStorage", owner);
    this.#holdFor = holdFor;
    this.#shelf.watch((entry) => this.#announce("elsewhere", entry));
    addEventListener("online", () => (this.#retryAt = 0));
    addEventListener("pagehide", () => {
      for (const entry of this.#mine) this.#store(entry, { tab: "" });
    });
    addEventListener("beforeunload", (event) => this.#shelf.isFragile && event.preventDefault());
    setInterval(() => this.#tick(), TICK_MS);
  }

  get unsent() {
    return this.#shelf.values().filter((entry) => !entry.refusal);
  }

  get refused() {
    return this.#shelf.values().filter((entry) => entry.refusal);
  }

  /** Why this tab's entries are not getting through; null if they are. */
  get trouble() {
    return this.#trouble && this.#mine.length ? this.#trouble : null;
  }

  get isFragile() {
    return this.#shelf.isFragile;
  }

  /** `pair` has a ticket, both sentences and its last revision, which this raises. */
  addChoice(pair, label, details = {}) {
    pair.revision = Math.max(this.#stamp(), (pair.revision ?? 0) + 1);
    this.#add(pair, { label, revision: pair.revision, ...details });
  }

  addNote(pair, text) {
    this.#add(pair, { text });
  }

  dismiss(entry) {
    this.#shelf.delete(entry.id);
    this.#announce("change");
  }

  get #mine() {
    return this.unsent.filter((entry) => entry.tab === this.#tab);
  }

  #stamp() {
    return (this.#lastStamp = Math.max(Date.now(), this.#lastStamp + 1));
  }

  #add({ ticket, sentence1, sentence2 }, content) {
    const id = `${this.#stamp()}-${this.#tab}`;
    this.#store({ id, ticket, sentence1, sentence2, madeAt: Date.now(), ...content }, this.#lease());
    this.#send();
  }

  #lease() {
    return { tab: this.#tab, leasedAt: Date.now() };
  }

  #store(entry, changes) {
    this.#shelf.set(entry.id, { ...entry, ...changes });
  }

  #announce(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
    if (type !== "change") this.#announce("change");
  }

  #tick() {
    const unsent = this.unsent;
    for (const entry of unsent) {
      const age = Math.abs(Date.now() - entry.leasedAt); // the clock may have been set back
      if (entry.tab === this.#tab) {
        if (age > LEASE_MS / 3) this.#store(entry, this.#lease());
      } else if (!entry.tab || age > LEASE_MS) {
        this.#store(entry, this.#lease());
        this.#retryAt = Math.max(this.#retryAt, performance.now() + TAKEOVER_MS);
      }
    }
    if (unsent.length) {
      this.#send();
      this.#announce("change");
    }
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    try {
      while (performance.now() >= this.#retryAt && this.#mine.length) {
        await this.#sendOne(this.#mine[0]);
      }
    } finally {
      this.#sending = false;
    }
  }

  async #sendOne(entry) {
    const { ticket, label, revision, text, madeAt } = entry;
    let answer;
    try {
      answer = await (label === undefined
        ? this.#server.post("notes", () => ({ ticket, text }))
        : this.#server.post("annotations", () => (
          { ticket, label, revision, age_ms: Date.now() - madeAt, hold: this.#holdFor(entry) }
        )));
      this.#shelf.delete(entry.id);
    } catch (error) {
      if (error instanceof Delayed) return this.#pause(error);
      if (!(error instanceof Refused)) throw error;
      this.#store(entry, { refusal: error.message });
    }
    this.#trouble = null;
    this.#failures = 0;
    this.#announce("saved", { entry, answer });
  }

  #pause({ reason, waitMs }) {
    const backoff = Math.min(250 * 2 ** this.#failures++, LONGEST_PAUSE_MS);
    this.#retryAt = performance.now() + Math.max(backoff, Math.min(waitMs, LONGEST_BUSY_PAUSE_MS));
    this.#trouble = reason;
    this.#announce("change");
  }
}
