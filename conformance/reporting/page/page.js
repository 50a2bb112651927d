"use strict";

const PAGE = 200;
const [list, search, filters, more, shown, theme] =
  ["rows", "search", "filters", "more", "shown", "theme"].map((id) => document.getElementById(id));

function setUpTheme() {
  let dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const label = () => (theme.textContent = dark ? "Light theme" : "Dark theme");
  theme.addEventListener("click", () => {
    dark = !dark;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    label();
  });
  label();
  theme.hidden = false;
}

// Paper cannot be clicked, so what explains a result is unfolded for it.
function setUpPrinting() {
  const worthPaper =
    ".area:has(.failed, .error, .excused, .warned), .printed, .row:has(.finding, .stale)";
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll(worthPaper)].filter((part) => !part.open);
    for (const part of unfolded) part.open = part.classList.toggle("for-paper", true);
  });
  addEventListener("afterprint", () => {
    for (const part of unfolded) part.open = part.classList.toggle("for-paper", false);
  });
}

// Rows are searched as the escaped HTML that they are stored in, so the query is escaped to match.
function escaped(text) {
  const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };
  return text.replace(/[&<>"']/g, (character) => entities[character]);
}

function searchable(row) {
  row.text ??= row.html
    .replace(/<\/?mark>|<(dt|button)\b.*?<\/\1>/g, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/["']/g, escaped)
    .replaceAll("&nbsp;", " ")
    .toLowerCase();
  return row.text;
}

function matcher(word) {
  if (word.startsWith("covers:")) {
    const link = `data-requirement="${escaped(word.slice("covers:".length))}"`;
    return (row) => row.html.includes(link);
  }
  const text = escaped(word.toLowerCase());
  return (row) => searchable(row).includes(text);
}

function setUpScenarios() {
  const later = JSON.parse(document.getElementById("later").textContent);
  const rows = [
    ...[...list.children].map((row) => ({ standing: row.dataset.standing, html: row.outerHTML })),
    ...later.map(([standing, html]) => ({ standing, html })),
  ];
  let standing = "";
  let matches = rows;

  function account() {
    const [seen, found] = [list.children.length, matches.length].map((n) => n.toLocaleString("en"));
    shown.textContent = matches.length ? `Showing ${seen} of ${found}` : "No scenario matches.";
    more.hidden = list.children.length >= matches.length;
  }

  function extend() {
    const next = matches.slice(list.children.length, list.children.length + PAGE);
    list.insertAdjacentHTML("beforeend", next.map((row) => row.html).join(""));
    account();
  }

  function select() {
    const tests = search.value.split(/\s+/).filter(Boolean).map(matcher);
    matches = rows.filter(
      (row) => (!standing || row.standing === standing) && tests.every((test) => test(row)),
    );
    for (const chip of filters.children) chip.setAttribute("aria-pressed", chip.value === standing);
    list.replaceChildren();
    extend();
    if (matches.length === 1) list.firstElementChild.open = true;
  }

  search.addEventListener("input", select);
  filters.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    standing = target.value;
    select();
  });
  more.addEventListener("click", () => {
    const firstNew = list.children.length;
    extend();
    list.children[firstNew].querySelector("summary").focus();
  });
  document.addEventListener("click", (event) => {
    if (!event.target.dataset.requirement) return;
    event.preventDefault();
    search.value = `covers:${event.target.dataset.requirement}`;
    standing = "";
    select();
    document.getElementById("scenarios").scrollIntoView();
    search.focus({ preventScroll: true });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.select();
  });
  list.addEventListener("click", ({ target }) => target.matches(".copy") && copy(target));
  document.getElementById("controls").hidden = false;
  account();
}

// Browsers keep the clipboard from pages served over plain HTTP. There, the text is left selected.
async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

setUpTheme();
setUpPrinting();
if (list) setUpScenarios();
