// The user page. Corrections and notes go out through the same queue as on the annotation page.

import { onPress } from "../site/keys.js";
import { setDirection } from "../site/sentences.js";
import { forgetTrails, isSame } from "./deck.js";
import { byId, setText, settings, withCommas } from "./dom.js";
import { Outbox } from "./outbox.js";
import { showSaveStatus } from "./save-status.js";
import { Server } from "./server.js";

const server = new Server(settings);
const outbox = new Outbox(server, settings.owner);
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function setUpEntry(row) {
  const sentences = [...row.querySelectorAll(".sentence")];
  const [sentence1, sentence2] = sentences.map((element) => element.textContent);
  const pair = { ticket: row.dataset.ticket, revision: +row.dataset.revision, sentence1, sentence2 };
  sentences.forEach(setDirection);
  const time = row.querySelector("time");
  if (time) time.textContent = dates.format(new Date(time.dateTime));

  const buttons = [...row.querySelectorAll("[data-label]")];
  for (const button of buttons) {
    onPress(button, () => {
      if (!showLabel(row, button)) return;
      outbox.addChoice(pair, button.dataset.label);
      changed();
    });
  }
  const note = row.querySelector("input");
  note.addEventListener("change", () => {
    outbox.addNote(pair, note.value);
    changed();
  });

  // The server made this page without what is still on its way there.
  for (const entry of outbox.unsent.filter((unsent) => isSame(unsent, pair))) {
    if (entry.label === undefined) note.value = entry.text;
    else showLabel(row, buttons.find((button) => button.dataset.label === entry.label));
  }
}

/** Returns whether the label is a new one. */
function showLabel(row, button) {
  const chosen = row.querySelector("[aria-pressed=true]");
  if (!button || button === chosen) return false;
  chosen.setAttribute("aria-pressed", "false");
  button.setAttribute("aria-pressed", "true");
  const earlier = row.querySelector(".earlier");
  earlier.append(`${earlier.textContent ? ", then" : "Changed from"} ${chosen.textContent}`);
  return true;
}

function changed() {
  forgetTrails(settings.owner);
  showSaveStatus(outbox);
}

async function showToday() {
  const { today } = await server.progress();
  byId("today").value = today;
  setText(byId("today-count"), withCommas(today));
}

document.querySelectorAll(".entry").forEach(setUpEntry);
outbox.addEventListener("change", () => showSaveStatus(outbox));
showSaveStatus(outbox);
if (byId("today")) showToday().catch(() => {}); // the dash stays
