const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const search = document.getElementById("search");
const breachesOnly = document.getElementById("breaches");
const buttons = all("[data-show]");
const entries = all(".entry").map((element) => {
  const paths = all(".file", element).map((file) => file.dataset.path);
  return { element, text: `${element.textContent} ${paths.join(" ")}`.toLowerCase() };
});
let verdict = "all";

/** Where the text names some of an entry's files, the tree narrows to those. */
function filterTree(entry, text) {
  const files = all(".file", entry);
  const named = new Set(files.filter((file) => file.dataset.path.toLowerCase().includes(text)));
  for (const file of files) {
    file.hidden = (named.size > 0 && !named.has(file)) || (breachesOnly.checked && !file.matches(".breach"));
  }
  for (const folder of all(".folder", entry)) {
    folder.hidden = !folder.querySelector(".file:not([hidden])");
    if (text && named.size > 0) folder.firstElementChild.open = true;
  }
}

function applyFilters() {
  const text = search.value.trim().toLowerCase();
  for (const entry of entries) {
    const { element } = entry;
    element.hidden =
      (verdict !== "all" && element.dataset.verdict !== verdict) ||
      (breachesOnly.checked && !element.querySelector(".breach")) ||
      !entry.text.includes(text);
    if (!element.hidden) filterTree(element, text);
  }
  for (const holder of all(".task, .group")) holder.hidden = !holder.querySelector(".entry:not([hidden])");
  for (const button of buttons) button.setAttribute("aria-pressed", String(button.dataset.show === verdict));
  document.getElementById("nothing").hidden = entries.some(({ element }) => !element.hidden);
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    verdict = button.dataset.show;
    applyFilters();
  });
}
search.addEventListener("input", applyFilters);
breachesOnly.addEventListener("change", applyFilters);
document.getElementById("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const present = dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  dataset.theme = present === "dark" ? "light" : "dark";
});
document.querySelector("nav").hidden = false;
