// The annotation page. A key press changes the screen at once; the server hears of it afterwards.

import { onChoice, onKeys, onPress } from "../site/keys.js";
import { showPair } from "../site/sentences.js";
import { Deck } from "./deck.js";
import { byId, setText, settings } from "./dom.js";
import { Motivation } from "./motivation.js";
import { Outbox } from "./outbox.js";
import { showSaveStatus } from "./save-status.js";
import { Server } from "./server.js";
import { Supply } from "./supply.js";

const { owner, pool, hold } = settings;
const server = new Server(settings);
// An answer left over from another language is sent without taking more pairs there.
const outbox = new Outbox(server, owner, (entry) => (entry.pool === pool ? hold : 0));
const deck = new Deck(owner, pool);
const supply = new Supply({ server, outbox, deck, settings, onChange: render });
const motivation = new Motivation(server);
const buttons = [...document.querySelectorAll(".choices [data-label]")];

let notedPair = null; // the pair whose note is being written
let lostFocus = null;
let isLeaving = false;

function choose(label) {
  const pair = deck.shown;
  const isNew = !deck.isBack;
  closeNote(true);
  outbox.addChoice(pair, label, { pool, isNew });
  deck.answer(label);
  if (isNew) motivation.celebrate(supply.answered);
  render();
  // After a long pair or a look at the guidelines, the next pair must not start out of sight.
  if (byId("sentence1").getBoundingClientRect().top < 0) byId("stage").scrollIntoView();
}

function move(step) {
  closeNote(true);
  step();
  render();
}

function openNote() {
  if (!deck.shown || notedPair) return;
  notedPair = deck.shown;
  byId("note-text").value = notedPair.note ?? "";
  render();
  byId("note-text").focus();
}

function closeNote(keep) {
  const text = byId("note-text").value.trim();
  if (notedPair && keep && text !== (notedPair.note ?? "")) {
    notedPair.note = text;
    outbox.addNote(notedPair, text);
    deck.remember();
  }
  notedPair = null;
  byId("note-text").blur();
}

function toggleGuidelines() {
  const guidelines = byId("guidelines");
  guidelines.open = !guidelines.open;
}

function render() {
  const pair = deck.shown;
  const isSomeoneElse = [outbox.trouble, supply.trouble].includes("other");
  showPair(pair ?? { sentence1: "", sentence2: "" });
  byId("stage").dataset.state = pair ? (deck.isBack ? "back" : "pair") : "empty";
  showInterlude(pair ? null : interlude());
  showButtons(Boolean(pair) && !isSomeoneElse, pair?.label);
  showTools(pair);
  motivation.show(supply.answered);
  showSaveStatus(outbox, supply.trouble);
  if (!pair && !outbox.unsent.length) moveOn();
}

function interlude() {
  if (supply.state !== "ready" && supply.state !== "loading") return supply.state;
  return outbox.trouble || supply.trouble ? "stalled" : "loading";
}

function showInterlude(name) {
  setText(byId("refusal-text"), supply.refusal);
  for (const message of byId("interludes").children) message.hidden = message.dataset.when !== name;
}

function showButtons(isEnabled, chosen) {
  // A disabled button loses the focus. Someone who works with Tab and Enter gets it back.
  if (!isEnabled && buttons.includes(document.activeElement)) lostFocus = document.activeElement;
  for (const button of buttons) {
    button.disabled = !isEnabled;
    if (button.dataset.label === chosen) button.setAttribute("aria-pressed", "true");
    else button.removeAttribute("aria-pressed");
  }
  if (isEnabled && lostFocus) {
    if (document.activeElement === document.body) lostFocus.focus();
    lostFocus = null;
  }
}

function showTools(pair) {
  const lastLabel = deck.isBack ? null : deck.lastAnswered?.label;
  const lastButton = buttons.find((button) => button.dataset.label === lastLabel);
  byId("back").disabled = !deck.canGoBack;
  byId("last").hidden = !lastButton;
  if (lastButton) {
    byId("last").className = `chip ${lastButton.className}`;
    setText(byId("last"), lastButton.lastElementChild.textContent);
  }
  byId("correcting").hidden = !deck.isBack;
  byId("note").hidden = !notedPair;
  byId("open-note").disabled = !pair;
  setText(byId("open-note").lastElementChild, pair?.note ? "Edit note" : "Note");
}

/** The tutorial and a study's completion code have pages of their own. */
function moveOn() {
  const isOver = ["done", "quota", "excluded"].includes(supply.state);
  const target = supply.state === "training" ? settings.training : isOver && settings.study;
  if (target && !isLeaving) {
    isLeaving = true;
    location.replace(target);
  }
}

const goBack = () => move(() => deck.goBack());
const goForward = () => move(() => deck.goForward());

onChoice(choose);
onKeys({ z: goBack, Backspace: goBack, Escape: goForward, n: openNote, "?": toggleGuidelines });
onPress(byId("back"), goBack);
onPress(byId("forward"), goForward);
onPress(byId("open-note"), openNote);
byId("note").addEventListener("submit", (event) => {
  event.preventDefault();
  closeNote(true);
  render();
});
byId("note").addEventListener("keydown", ({ key, isComposing }) => {
  if (key !== "Escape" || isComposing) return;
  closeNote(false);
  render();
});
outbox.addEventListener("change", render);

render();
supply.ask();
