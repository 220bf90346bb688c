// Sentences on the screen: always as text, each in its own direction.

const RTL_SCRIPTS = ["Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm", "Rohg"];
const RTL_LETTER = new RegExp(`[${RTL_SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}]`, "gu");
const LONG_SENTENCE = 90;

function isRightToLeft(language) {
  try {
    return RTL_SCRIPTS.includes(new Intl.Locale(language).maximize().script);
  } catch {
    return false; // a private code, such as x-slang
  }
}

/** dir="auto" goes by the first letter, which misreads Arabic that opens with a Latin name. */
export function setDirection(element) {
  const text = element.textContent;
  const rightToLeft = text.match(RTL_LETTER)?.length ?? 0;
  const leads = rightToLeft > 0 &&
    (isRightToLeft(element.lang) || 2 * rightToLeft > text.match(/\p{L}/gu)?.length);
  element.dir = leads ? "rtl" : "ltr";
}

/** Fill pair/sentences.html. */
export function showPair({ sentence1, sentence2 }) {
  for (const [id, text] of Object.entries({ sentence1, sentence2 })) {
    const element = document.getElementById(id);
    if (element.textContent !== text) element.textContent = text;
    setDirection(element);
  }
  const longest = Math.max(sentence1.length, sentence2.length);
  document.querySelector(".pair").classList.toggle("long", longest > LONG_SENTENCE);
}
