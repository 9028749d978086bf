"use strict";

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const steps = all("section");
const figure = one("figure");
const last = steps.length - 1;
let current = 0;

const nodesOf = (step) => step.dataset.nodes.split(" ");

function centre(element) {
  const box = element.getBoundingClientRect();
  const view = figure.getBoundingClientRect();
  figure.scrollBy(
    box.x + box.width / 2 - (view.x + view.width / 2),
    box.y + box.height / 2 - (view.y + view.height / 2),
  );
}

function draw() {
  one("#grown").hidden = current === last;
  one("#final").hidden = current !== last;
  for (const part of all("[data-from]")) {
    const { from, until = Infinity } = part.dataset;
    part.style.display = Number(from) <= current && current < Number(until) ? "" : "none";
  }
  for (const part of all("[data-cut]")) {
    part.classList.toggle("cut", Number(part.dataset.cut) <= current);
  }
  for (const node of all(".node")) {
    node.classList.toggle("current", nodesOf(steps[current]).includes(node.dataset.node));
  }
  centre(current === last ? one("#final rect[rx]") : (one(".current") ?? one(".node")));
}

function show(number) {
  current = Math.max(0, Math.min(number, last));
  steps.forEach((step, index) => (step.hidden = index !== current));
  one("main").scrollTop = 0;
  one("#slider").value = current;
  one("#position").value = `${steps[current].dataset.phase}, step ${current + 1} of ${last + 1}`;
  one("#back").disabled = current === 0;
  one("#next").disabled = current === last;
  draw();
}

one("#slider").max = last;
one("#slider").oninput = (event) => show(Number(event.target.value));
one("#back").onclick = () => show(current - 1);
one("#next").onclick = () => show(current + 1);
one("#whole").onclick = (event) => {
  event.target.setAttribute("aria-pressed", figure.classList.toggle("fitted"));
  draw();
};

// A click on a node goes to the next step about it, or else back to its first.
for (const node of all(".node")) {
  const about = steps.flatMap((step, index) => (nodesOf(step).includes(node.dataset.node) ? index : []));
  node.onclick = () => show(about.find((index) => index > current) ?? about[0]);
}

document.onkeydown = (event) => {
  const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[event.key];
  if (target !== undefined && !event.altKey && !event.metaKey) {
    event.preventDefault();
    show(target);
  }
};

show(0);
