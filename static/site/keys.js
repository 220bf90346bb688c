// Keys and clicks that mean one choice each, on any keyboard layout.

const DOUBLE_TAP_MS = 350;

// Letters go by what the key types. Where that is no Latin letter or digit (the top row on
// AZERTY, a keypad without Num Lock, a Cyrillic layout), they go by where the key sits.
function nameOf({ key = "", code = "" }) {
  if (/^[a-z0-9?]$/i.test(key)) return key.toLowerCase();
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  const letter = /^\p{L}$/u.test(key) && /^Key([A-Z])$/.exec(code);
  return (digit || letter)?.[1]?.toLowerCase() ?? key;
}

function isTyping({ target, isComposing, keyCode }) {
  return isComposing || keyCode === 229 || target.isContentEditable ||
    target.matches?.("input, textarea, select");
}

/** Bind keys by name: a digit, a lower-case letter, "?", or a name such as "Backspace". */
export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || isTyping(event)) return;
    const action = actions[nameOf(event)];
    // Enter held on a focused button would click it again and again.
    if (action || (event.repeat && event.key === "Enter")) event.preventDefault();
    if (action && !event.repeat) action();
  });
}

/** A click that counts once, even if it is a double click or a double tap. */
export function onPress(button, action) {
  let touched = false;
  let lastPress = -Infinity;
  button.addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"));
  // A clicked button takes no focus, or the space bar would then rate instead of scroll.
  button.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement.blur();
  });
  button.addEventListener("click", (event) => {
    const again = touched ? event.timeStamp - lastPress < DOUBLE_TAP_MS : event.detail > 1;
    lastPress = event.timeStamp;
    if (!again) action();
  });
}

/** Call `choose(label, button)` when a button of pair/choices.html is pressed, or its key. */
export function onChoice(choose) {
  const actions = {};
  for (const button of document.querySelectorAll(".choices [data-label]")) {
    const press = () => button.disabled || choose(button.dataset.label, button);
    onPress(button, press);
    const key = button.getAttribute("aria-keyshortcuts");
    if (key) actions[key] = press;
  }
  onKeys(actions);
}
