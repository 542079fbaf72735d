import { ask, byId, inTurn } from "./page.js";
import { plot } from "./plot.js";

const COLOURS = ["#4fd6a5", "#ff9f5a", "#6cb8ff", "#e58cff", "#ffe14d", "#ff7a8a", "#9be35a", "#c0c7d1"];
const PLOTS = [
  ["Tip error on validation, % of the region", "landmarker", (entry) => 100 * entry.tip_error],
  ["Landmarker's training loss", "landmarker", (entry) => entry.loss],
  ["Finder's training loss", "finder", (entry) => entry.loss],
];

const form = byId("launch");
const rows = new Map();
let complained = "";

const percent = (value) => (value === undefined ? "–" : `${(100 * value).toFixed(1)}%`);
const short = (value) => Number(value.toPrecision(2));
const post = (path, body) => inTurn(() => ask(path, body).then(refresh));

function addRow(name) {
  const row = byId("runs").insertRow();
  const [box, resume] = [document.createElement("input"), document.createElement("button")];
  const colour = COLOURS[rows.size % COLOURS.length];
  Object.assign(box, { type: "checkbox", checked: rows.size < COLOURS.length, ariaLabel: `Compare ${name}` });
  box.addEventListener("change", () => inTurn(refresh));
  resume.textContent = "Resume";
  resume.addEventListener("click", () => post("api/resume", { name }));
  const cells = Array.from({ length: 12 }, () => row.insertCell());
  cells[0].append(box);
  cells[1].style.color = colour;
  cells[11].append(resume);
  form.elements.start.add(new Option(name, name));
  rows.set(name, { row, cells, box, resume, colour });
}

function describe({ name, state, error, step, steps, rate, config, before, results, seconds }) {
  if (error) return [name, error];
  const change = (key) => (key in before ? `${percent(before[key])} → ` : "") + percent(results[key]);
  const settings = [rate, config.weight_decay, config.augmentation, config.real_share].map(short);
  return [name, state, `${step} of ${steps}`, ...settings, change("tip_error"), change("found"), Math.round(seconds)];
}

async function drawPlots(runs) {
  const chosen = runs.filter((run) => !run.error && rows.get(run.name).box.checked);
  const logs = await Promise.all(chosen.map((run) => ask(`api/log?name=${encodeURIComponent(run.name)}`)));
  const lines = (network, read) =>
    chosen.map((run, number) => ({
      colour: rows.get(run.name).colour,
      points: logs[number].log
        .filter((entry) => entry.network === network && Number.isFinite(read(entry)))
        .map((entry) => [entry.step - (network === "finder" ? 0 : run.config.finder_steps), read(entry)]),
    }));
  byId("plots").replaceChildren(...PLOTS.map(([title, network, read]) => plot(title, lines(network, read))));
}

function offer(defaults) {
  byId("stores").textContent = defaults
    ? `New runs train on ${defaults.stores.join(", ")}.`
    : "To train from here, start the dashboard with --store.";
  if (!defaults || !form.hidden) return;
  form.hidden = false;
  for (const input of form.querySelectorAll("[type=number]")) input.value = defaults[input.name] ?? "";
}

async function refresh() {
  const { runs, running, complaint, defaults } = await ask("api/runs");
  offer(defaults);
  for (const [name, { row }] of rows) row.hidden = !runs.some((run) => run.name === name);
  for (const run of runs) {
    if (!rows.has(run.name)) addRow(run.name);
    const { cells, resume } = rows.get(run.name);
    describe(run).forEach((text, column) => (cells[column + 1].textContent = text));
    resume.hidden = run.state !== "unfinished" || !!running;
  }
  byId("running").textContent = running ? `Training ${running}.` : runs.length ? "" : "There are no runs yet.";
  byId("stop").hidden = !running;
  byId("train").disabled = !!running;
  if (complaint && complaint !== complained) byId("problem").textContent = complaint;
  complained = complaint;
  await drawPlots(runs);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { title, start, low_memory } = form.elements;
  const options = { low_memory: low_memory.checked };
  for (const input of form.querySelectorAll("[type=number]")) if (input.value) options[input.name] = input.valueAsNumber;
  post("api/runs", { name: title.value, start: start.value, options });
});
byId("stop").addEventListener("click", () => post("api/stop", {}));

(function poll() {
  inTurn(() => refresh().finally(() => setTimeout(poll, 1500)), true);
})();
