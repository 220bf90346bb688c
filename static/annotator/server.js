// Calls to the server, one at a time, and only ever as the person this page was made for.

const TIMEOUT_MS = 20_000;

/** The call may work later. The reason is network, server, busy, login or other (person). */
export class Delayed extends Error {
  constructor(reason, waitMs = 0) {
    super(reason);
    this.reason = reason;
    this.waitMs = waitMs;
  }
}

/** The server will never accept the call. */
export class Refused extends Error {}

async function request(url, options = {}) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(url, { ...options, signal: abort.signal });
    const { status } = response;
    if (status === 429) throw new Delayed("busy", 1000 * response.headers.get("Retry-After") || 0);
    // Anything but our JSON comes from a proxy or a hotel's login page, and decides nothing.
    const body = await response.json().catch(() => null);
    if (status >= 500 || !body || (status !== 200 && !body.error)) throw new Delayed("server");
    return { status, body };
  } catch (error) {
    throw error instanceof Delayed ? error : new Delayed("network");
  } finally {
    clearTimeout(timer);
  }
}

export class Server {
  #settings;
  #csrf;
  #lastCall = Promise.resolve();

  constructor(settings) {
    this.#settings = settings;
    this.#csrf = settings.csrf;
  }

  /** `makeBody` runs when the call's turn comes. */
  post(name, makeBody) {
    const call = this.#lastCall.then(() => this.#post(this.#settings[name], makeBody()));
    this.#lastCall = call.catch(() => {});
    return call;
  }

  async progress() {
    const midnight = new Date().setHours(0, 0, 0, 0);
    const { status, body } = await request(`${this.#settings.progress}?midnight=${midnight}`);
    if (status !== 200) throw new Refused(body.error);
    return body;
  }

  // The token is the page's own, not the cookie's. Every login changes the cookie, so after one
  // no call passes until the server has confirmed that the person is still the same.
  async #post(url, body) {
    const send = () => request(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": this.#csrf },
      body: JSON.stringify(body),
    });
    let answer = await send();
    if (answer.status === 401 || answer.status === 403) {
      await this.#confirmOwner();
      answer = await send();
    }
    if (answer.body.csrf) throw new Delayed("server");
    if (answer.status !== 200) throw new Refused(answer.body.error);
    return answer.body;
  }

  async #confirmOwner() {
    const { body } = await request(this.#settings.whoami);
    if (!body.owner) throw new Delayed("login");
    if (body.owner !== this.#settings.owner) throw new Delayed("other");
    this.#csrf = body.csrf;
  }
}
