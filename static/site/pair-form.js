// A page that is one form about one pair: the tutorial, the entry test and adjudication.

import { onChoice, onKeys } from "./keys.js";
import { setDirection } from "./sentences.js";

// A second key, pressed before the next page is here, would otherwise replace the first.
let leaving = false;
addEventListener("pageshow", () => (leaving = false));

function leave(action) {
  if (!leaving) action();
  leaving = true;
}

onChoice((label, button) => leave(() => button.form.requestSubmit(button)));

const actions = {};
for (const control of document.querySelectorAll("[data-keys]")) {
  for (const key of control.dataset.keys.split(" ")) {
    actions[key] = () => leave(() => control.click());
  }
}
onKeys(actions);

document.querySelectorAll(".sentence").forEach(setDirection);
