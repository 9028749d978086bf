const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [main, figure, list, slider] = ["main", "figure", "#steps", "#slider"].map(one);
const steps = all("section");
const last = steps.length - 1;
const addresses = new Map(steps.map((step, index) => [step.dataset.address, index]));
const [timed, pruned, nodes] = ["[data-from]", "[data-cut]", ".node"].map((kind) => all(kind));
const hasAddress = location.protocol !== "about:"; // a notebook's frame has none
const MAX_PANES = 3; // a wider tree opens as an outline
let current = 0;
let zoom = 1;
let hasChosenView = false;

const nodesOf = (step) => step.dataset.nodes.split(" ");
const isPressed = (id) => one(id).ariaPressed === "true";
const view = () => one("figure > div:not([hidden])");

// The tree

function scale() {
  const picture = view().querySelector("svg");
  const { width, height } = picture.viewBox.baseVal;
  const natural = parseFloat(getComputedStyle(document.body).fontSize) / 15;
  if (isPressed("#whole")) {
    zoom = Math.min(figure.clientWidth / width / natural, figure.clientHeight / height / natural, 1);
  }
  picture.style.width = `${Math.floor(width * natural * zoom)}px`;
  picture.style.height = `${Math.floor(height * natural * zoom)}px`;
}

function centre() {
  const part = view().querySelector(isPressed("#outline") ? ".outline" : ".picture");
  const box = (part.querySelector(".current") ?? part.querySelector(".node")).getBoundingClientRect();
  const pane = figure.getBoundingClientRect();
  figure.scrollBy(
    box.x + box.width / 2 - (pane.x + pane.width / 2),
    box.y + box.height / 2 - (pane.y + pane.height / 2.5),
  );
}

function draw() {
  const isFinal = "final" in steps[current].dataset;
  one("#grown").hidden = isFinal;
  one("#final").hidden = !isFinal;
  for (const part of timed) {
    const { from, until = Infinity } = part.dataset;
    part.classList.toggle("absent", current < Number(from) || Number(until) <= current);
  }
  for (const part of pruned) part.classList.toggle("cut", Number(part.dataset.cut) <= current);
  const about = new Set(nodesOf(steps[current]));
  for (const node of nodes) node.classList.toggle("current", about.has(node.dataset.node));
  if (!hasChosenView) {
    const { width } = view().querySelector("svg").viewBox.baseVal;
    one("#outline").ariaPressed = 0 < figure.offsetWidth && MAX_PANES * figure.offsetWidth < width;
  }
  figure.classList.toggle("outlined", isPressed("#outline"));
  scale();
  centre();
}

function zoomBy(factor) {
  const [x, y] = [figure.clientWidth / 2, figure.clientHeight / 2];
  const across = (figure.scrollLeft + x) / figure.scrollWidth;
  const down = (figure.scrollTop + y) / figure.scrollHeight;
  hasChosenView = true;
  const wasOutline = isPressed("#outline");
  one("#whole").ariaPressed = one("#outline").ariaPressed = false;
  zoom = Math.min(Math.max(zoom * factor, 0.01), 4);
  draw();
  if (!wasOutline) figure.scrollTo(across * figure.scrollWidth - x, down * figure.scrollHeight - y);
}

// The steps

function foldTables() {
  for (const table of all(".table", steps[current])) {
    const names = all("th", table).map((name) => name.textContent);
    for (const cell of all("td", table)) cell.dataset.name = names[cell.cellIndex];
    table.classList.remove("folded");
    table.classList.toggle("folded", table.scrollWidth > table.clientWidth);
  }
}

function show(number) {
  steps[current].classList.remove("current");
  current = Math.max(0, Math.min(number, last));
  steps[current].classList.add("current");
  main.scrollTop = 0;
  slider.value = list.value = current;
  one("#position").value = `${current + 1} of ${last + 1}`;
  one("#back").disabled = current === 0;
  one("#next").disabled = current === last;
  foldTables();
  draw();
}

function go(number) {
  show(number);
  const address = `#${steps[current].dataset.address}`;
  if (hasAddress && address !== (location.hash || "#node-0")) history.pushState(null, "", address);
}

const showAddress = () => show(addresses.get(location.hash.slice(1)) ?? 0);

// For a pruned node, the step that removed it or made it a leaf; else the next one about it.
function stepFor(node) {
  if (node.classList.contains("cut")) return Number(node.dataset.cut);
  const grown = addresses.get(`node-${node.dataset.node}`) ?? current;
  const about = steps.flatMap((step, index) => (nodesOf(step).includes(node.dataset.node) ? index : []));
  if (steps[current].dataset.phase === "Growth" && grown !== current) return grown;
  const settled = about.findLast((index) => grown < index && index <= current);
  if (settled !== undefined && settled !== current) return settled;
  return about.find((index) => index > current) ?? grown;
}

// The controls

for (const [index, step] of steps.entries()) {
  const { phase } = step.dataset;
  if (list.lastChild?.label !== phase) list.append(Object.assign(document.createElement("optgroup"), { label: phase }));
  list.lastChild.append(new Option(step.querySelector("h2").textContent, index));
}

for (const link of all("[data-to]")) {
  const target = addresses.get(link.dataset.to);
  link.hidden = target === undefined && link.matches("nav a");
  if (target === undefined) continue;
  link.href = `#${link.dataset.to}`;
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(target);
  };
}

for (const cite of all("cite")) {
  const clause = Object.assign(document.createElement("span"), { className: "clause" });
  const before = cite.previousSibling;
  if (before?.data?.endsWith(" ")) before.data = before.data.slice(0, -1); // it hides with the tag
  cite.replaceWith(clause);
  clause.append(" ", cite);
  const meaning = MEANINGS[cite.textContent.slice(1, -1)];
  if (!meaning) continue;
  Object.assign(cite, { title: meaning, tabIndex: 0, role: "button" });
  cite.onclick = () => cite.classList.toggle("open");
  cite.onkeydown = (event) => event.key === "Enter" && cite.click();
}

const showClauses = () => main.classList.toggle("uncited", !one("#clauses").checked);
one("#clauses").onchange = showClauses;
slider.max = last;
slider.oninput = () => show(Number(slider.value));
slider.onchange = () => go(Number(slider.value));
list.onchange = () => go(Number(list.value));
one("#back").onclick = () => go(current - 1);
one("#next").onclick = () => go(current + 1);
one("#smaller").onclick = () => zoomBy(1 / 1.4);
one("#larger").onclick = () => zoomBy(1.4);
function toggleView(view, other) {
  hasChosenView = true;
  one(view).ariaPressed = !isPressed(view);
  one(other).ariaPressed = false;
  zoom = 1;
  draw();
}
one("#outline").onclick = () => toggleView("#outline", "#whole");
one("#whole").onclick = () => toggleView("#whole", "#outline");

const field = one("#find input");
field.oninput = () => field.setCustomValidity("");
field.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // a notebook's frame may not submit a form
  const target = addresses.get(`node-${field.value.trim()}`);
  field.setCustomValidity(target === undefined ? "This page has no such node." : "");
  if (!field.reportValidity()) return;
  field.value = "";
  go(target);
  main.focus();
};

let dragged = 0;
figure.onpointerdown = () => (dragged = 0);
figure.onpointermove = (event) => {
  if (event.pointerType !== "mouse" || event.buttons !== 1 || !event.target.closest(".picture")) return;
  dragged += Math.hypot(event.movementX, event.movementY);
  figure.scrollBy(-event.movementX, -event.movementY);
};
figure.onclick = (event) => {
  const node = event.target.closest(".node");
  if (node && dragged < 5) go(stepFor(node));
};
figure.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15);
}, { passive: false });

// PageDown reads on, and turns to the next step at the end, so a presenter's clicker does it all.
function turnPage(way) {
  const before = main.scrollTop;
  main.scrollBy(0, way * main.clientHeight * 0.85);
  if (Math.abs(main.scrollTop - before) < 1 && steps[current + way]) go(current + way);
}

const KEYS = {
  ArrowLeft: () => go(current - 1),
  ArrowRight: () => go(current + 1),
  ArrowUp: () => main.scrollBy(0, -60),
  ArrowDown: () => main.scrollBy(0, 60),
  Home: () => go(0),
  End: () => go(last),
  PageUp: () => turnPage(-1),
  PageDown: () => turnPage(1),
  "-": () => zoomBy(1 / 1.4),
  "+": () => zoomBy(1.4),
};
document.onkeydown = (event) => {
  const { key, target } = event;
  const isOwn = target === field || (/Arrow(Up|Down)/.test(key) && [list, figure].includes(target));
  if (isOwn || !KEYS[key] || event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  KEYS[key]();
};

main.addEventListener("toggle", foldTables, true);
window.onresize = () => (foldTables(), scale());
window.onpopstate = showAddress;
window.onbeforeprint = () => all(".folded").forEach((table) => table.classList.remove("folded"));
window.onafterprint = foldTables;

main.classList.add("stepping");
document.body.hidden = false;
showClauses();
showAddress();
