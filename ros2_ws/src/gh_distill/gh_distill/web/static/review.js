import { ask, byId, inTurn, shape } from "./page.js";

const KINDS = { 4: "thumb", 8: "index", 21: "pinch" };
const FINGERS = ["thumb", "index", "middle", "ring", "little"];
const JOINTS = ["knuckle", "middle joint", "last joint", "tip"];
// Those that a label needs come first.
const CYCLE = [4, 8, 21, 0, 5, 9, 13, 17, 12, 16, 20, 1, 2, 3, 6, 7, 10, 11, 14, 15, 18, 19];
const NUDGES = { w: [0, -1], a: [-1, 0], s: [0, 1], d: [1, 0] };

const stage = byId("stage");
let list = { numbers: [], bones: [] };
let sample = null;
let size = [640, 480];
let position = 0;
let selected = 4;
let unsaved = false;
let dragging = false;

function nameOf(point) {
  if (point === 0 || point === 21) return point ? "pinch point" : "wrist";
  return `${FINGERS[(point - 1) >> 2]} ${JOINTS[(point - 1) % 4]}`;
}

function stateOf({ damaged, rejected, present, placed, edits }) {
  if (rejected) return "rejected";
  if (damaged) return "the picture is damaged: reject it";
  if (present === false) return "no hand";
  if (!placed) return "unlabelled: place the wrist, the four knuckles and the tips";
  return edits ? "reviewed" : "not reviewed";
}

function drawMarks() {
  const points = sample && sample.present !== false ? sample.points : [];
  const unit = 1 / stage.getScreenCTM().a;
  const bones = list.bones.map(([a, b]) => [points[a], points[b]]).filter(([a, b]) => a && b);
  const marks = bones.map(([a, b]) => shape("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y }));
  for (const index of CYCLE.toReversed().filter((index) => points[index])) {
    const [cx, cy, r] = [points[index].x, points[index].y, unit * (KINDS[index] ? 7 : 4.5)];
    marks.push(shape("circle", { cx, cy, r, class: `${KINDS[index] ?? ""} ${points[index].by}`, "data-point": index }));
    if (index === selected) marks.push(shape("circle", { cx, cy, r: r + 6 * unit, class: "halo" }));
  }
  byId("marks").replaceChildren(...marks);
}

function draw() {
  const point = sample?.points[selected];
  const texts = {
    position: sample ? `${position + 1} of ${list.numbers.length}` : "none in this order",
    name: sample && `${sample.recording}: ${sample.name}`,
    loss: sample?.loss?.toFixed(2),
    state: sample && stateOf(sample),
    pinch: sample?.pinched == null ? "unknown" : `${sample.pinched ? "pinched" : "open"}, by ${sample.pinched_by}`,
    selected: `${nameOf(selected)}, ${point ? `by ${point.by}` : "missing"}`,
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text ?? "";
  const pressed = { x: sample?.rejected, p: sample?.pinched, h: sample?.present === false };
  for (const [key, on] of Object.entries(pressed)) document.querySelector(`[data-key=${key}]`).ariaPressed = String(!!on);
  stage.classList.toggle("rejected", !!sample?.rejected);
  drawMarks();
}

async function show(wanted) {
  await saveMove();
  position = Math.max(0, Math.min(list.numbers.length - 1, wanted));
  sample = list.numbers.length ? await ask(`api/samples/${list.numbers[position]}`) : null;
  const picture = new Image();
  if (sample && !sample.damaged) {
    picture.src = `pictures/${sample.number}`;
    await picture.decode();
    size = [picture.width, picture.height];
  }
  byId("picture").setAttribute("href", picture.src);
  stage.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
  draw();
}

async function reorder() {
  list = await ask(`api/orders/${byId("order").value}`);
  byId("title").textContent = `Review ${list.store}`;
  await show(0);
}

async function edit(change) {
  if (!sample) return;
  sample = await ask("api/edits", { sample: sample.number, ...change });
  draw();
}

function move(x, y) {
  if (!sample) return;
  sample.points[selected] = { x, y, by: "person" };
  unsaved = true;
  draw();
}

// A whole drag, or a held key, is one edit.
async function saveMove() {
  if (!unsaved) return;
  unsaved = false;
  await edit({ points: { [selected]: [sample.points[selected].x, sample.points[selected].y] } });
}

async function select(point) {
  await saveMove();
  selected = point;
  draw();
}

function nudge([across, down], pixels) {
  const { x, y } = sample?.points[selected] ?? { x: size[0] / 2, y: size[1] / 2 };
  move(x + across * pixels, y + down * pixels);
}

async function undo() {
  await saveMove();
  const { number } = await ask("api/undo", {});
  if (!list.numbers.includes(number)) list.numbers.splice(position, 0, number);
  await show(list.numbers.indexOf(number));
}

const changing = (change) => () => saveMove().then(() => sample && edit(change()));
const cycling = (step) => () => select(CYCLE.at((CYCLE.indexOf(selected) + step) % CYCLE.length));
const ACTIONS = {
  arrowleft: () => show(position - 1),
  arrowright: () => show(position + 1),
  home: () => show(0),
  end: () => show(Infinity),
  enter: () => changing(() => ({ rejected: false }))().then(() => show(position + 1)),
  x: changing(() => ({ rejected: !sample.rejected })),
  p: changing(() => ({ pinched: !sample.pinched })),
  h: changing(() => ({ present: sample.present === false })),
  u: undo,
  o: () => ((byId("order").selectedIndex = (byId("order").selectedIndex + 1) % byId("order").length), reorder()),
  "[": cycling(-1),
  "]": cycling(1),
  ...Object.fromEntries([4, 8, 21, 0].map((point, key) => [key + 1, () => select(point)])),
};

addEventListener("keydown", (event) => {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  const key = command ? { z: "u" }[event.key.toLowerCase()] : event.key.toLowerCase();
  if (!(key in ACTIONS || key in NUDGES) || (event.altKey && key.length > 1)) return;
  if (key === "enter" && event.target.closest("button, select")) return;
  event.preventDefault();
  inTurn(ACTIONS[key] ?? (() => nudge(NUDGES[key], event.shiftKey ? 10 : 1)));
});
addEventListener("keyup", (event) => event.key.toLowerCase() in NUDGES && inTurn(saveMove));
addEventListener("resize", drawMarks);

for (const button of document.querySelectorAll("[data-key]")) {
  button.addEventListener("click", (event) => {
    if (event.detail) button.blur(); // After a mouse click, Enter should still mean accept.
    inTurn(ACTIONS[button.dataset.key]);
  });
}
byId("order").addEventListener("change", () => inTurn(reorder));

function follow(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(stage.getScreenCTM().inverse());
  inTurn(() => move(x, y));
}
stage.addEventListener("pointerdown", (event) => {
  const point = event.target.dataset.point;
  if (event.button || (!point && sample?.points[selected])) return;
  dragging = true;
  stage.setPointerCapture(event.pointerId);
  if (point) inTurn(() => select(Number(point)));
  else follow(event);
});
stage.addEventListener("pointermove", (event) => dragging && follow(event));
stage.addEventListener("lostpointercapture", () => {
  dragging = false;
  inTurn(saveMove);
});

inTurn(reorder);
