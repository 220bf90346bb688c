// The user page. Corrections and notes go out through the same queue as on the annotation page.

import { onPress } from "../site/keys.js";
import { setDirection } from "../site/sentences.js";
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

  for (const button of row.querySelectorAll("[data-label]")) {
    onPress(button, () => {
      const chosen = row.querySelector("[aria-pressed=true]");
      if (chosen === button) return;
      outbox.addChoice(pair, button.dataset.label);
      chosen.setAttribute("aria-pressed", "false");
      button.setAttribute("aria-pressed", "true");
      const earlier = row.querySelector(".earlier");
      earlier.append(`${earlier.textContent ? ", then" : "Changed from"} ${chosen.textContent}`);
      showSaveStatus(outbox);
    });
  }

  const note = row.querySelector("input");
  note.addEventListener("change", () => {
    outbox.addNote(pair, note.value);
    showSaveStatus(outbox);
  });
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
