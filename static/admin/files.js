// Says that a file is too large before it has been sent, which could take minutes.
const form = document.querySelector("form[data-max-bytes]");

form?.elements.file.addEventListener("change", ({ target }) => {
  const tooLarge = (target.files[0]?.size ?? 0) > Number(form.dataset.maxBytes);
  document.getElementById("too-large").hidden = !tooLarge;
  form.querySelector("button").disabled = tooLarge;
});
