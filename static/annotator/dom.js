export const byId = (id) => document.getElementById(id);

export const settings = JSON.parse(byId("settings").textContent);

// Intl's formatter takes longer to start than a frame lasts.
export const withCommas = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

/** Writing the same text again would make a screen reader repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
