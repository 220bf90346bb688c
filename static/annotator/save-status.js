// Whether everything is saved: a word in the masthead, and a banner when it is not.

import { byId, setText } from "./dom.js";

const SLOW_MS = 5000;
const TROUBLES = {
  network: "No connection to the server.",
  server: "The server is not saving just now.",
  busy: "The server has asked for a pause.",
  login: "Your login has expired.",
  other: "This browser is now signed in as someone else, or has lost its cookies.",
};

let shownRefusals = "";

/** `otherTrouble` is what stopped a call that carried no choice. */
export function showSaveStatus(outbox, otherTrouble = null) {
  const { unsent, refused } = outbox;
  const trouble = outbox.trouble ?? otherTrouble;
  const isStuck = unsent.length > 0 && (trouble || Date.now() - unsent[0].madeAt > SLOW_MS);
  const unsaved = unsent.length + refused.length;

  const status = byId("save-status");
  status.dataset.state = isStuck || refused.length ? "unsaved" : unsent.length ? "saving" : "saved";
  const words = { saved: "All saved", saving: "Saving…", unsaved: `${unsaved} not saved` };
  setText(status, words[status.dataset.state]);

  byId("trouble").hidden = !trouble;
  if (trouble) setText(byId("trouble-text"), `${TROUBLES[trouble]} ${reassurance(outbox, trouble)}`);
  byId("log-in").hidden = trouble !== "login";
  byId("reload").hidden = trouble !== "other";
  showRefusals(outbox, refused);
}

function reassurance({ unsent, isFragile }, trouble) {
  const needsLogin = trouble === "login" || trouble === "other";
  if (!unsent.length) return needsLogin ? "" : "Trying again.";
  const what = unsent.length === 1 ? "Your last answer is" : `Your last ${unsent.length} answers are`;
  const where = isFragile ? "only in this tab, so leave it open," : "in this browser";
  return `${what} kept ${where} and will be sent ${needsLogin ? "when you log in again" : "automatically"}.`;
}

function showRefusals(outbox, refused) {
  const ids = refused.map((entry) => entry.id).join();
  if (ids === shownRefusals) return;
  shownRefusals = ids;
  byId("refusals").replaceChildren(...refused.map((entry) => {
    const row = byId("refusal").content.cloneNode(true);
    const [first, second] = row.querySelectorAll("bdi");
    first.textContent = entry.sentence1;
    second.textContent = entry.sentence2;
    row.querySelector("b").textContent = entry.label ?? entry.text;
    row.querySelector("span").textContent = entry.refusal;
    row.querySelector("button").onclick = () => outbox.dismiss(entry);
    return row;
  }));
}
