// The server renders every part of the page, with users' text escaped. This only asks for them.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

let now = { point: 0, values: {} };
let pinned = null;
let tab = "results";
let turn = 0;

async function ask(name, more = {}) {
  const response = await fetch(name, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ now, pinned, ...more }),
  }).catch(() => {
    throw new Error("The server does not answer. Start `dialogsim serve` again.");
  });
  if (response.ok) return response.text();
  throw new Error([404, 422].includes(response.status) ? await response.text() : response.statusText);
}

async function fill(id, name = id, more = {}) {
  one(`#${id}`).innerHTML = await ask(name, more);
}

async function reporting(work) {
  const problem = await work().then(() => "", (error) => error.message);
  one("#problem").textContent = problem;
  one("#problem").hidden = !problem;
  // Figures that are not those of the settings shown must not look as if they were.
  for (const each of all("#results, #steps")) each.classList.toggle("stale", Boolean(problem));
}

// While a slider is dragged, only its latest place is worth simulating.
let isBusy = false;
let isOutdated = false;
async function refresh() {
  isOutdated = true;
  if (isBusy) return;
  isBusy = true;
  document.body.ariaBusy = true;
  while (isOutdated) {
    isOutdated = false;
    await reporting(async () => {
      for (const id of tab === "results" ? ["numbers", "paths", "spread"] : []) {
        if (!isOutdated) await fill(id);
      }
      if (tab === "stepping") {
        await fill("steps", "steps", { call: Number(one("#call").value) });
        showTurn(turn);
      }
    });
  }
  document.body.ariaBusy = isBusy = false;
}

function showValues() {
  const shares = all('[name^="users."]');
  const total = shares.reduce((sum, slider) => sum + slider.valueAsNumber, 0) || 1;
  for (const slider of all('[type="range"]')) {
    const share = slider.valueAsNumber / (shares.includes(slider) ? total : 1);
    slider.nextElementSibling.value = `${(100 * share).toFixed(1)}%`;
  }
}

function showTurn(wanted) {
  const moments = all(".moment");
  turn = Math.max(Math.min(wanted, moments.length - 1), 0);
  moments.forEach((moment, at) => (moment.hidden = at !== turn));
  all("#steps .call tbody tr").forEach((row, at) => {
    row.hidden = at > turn;
    row.classList.toggle("current", at === turn);
  });
  one("#steps .verdict").hidden = turn < moments.length - 1;
}

function download(name, text) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text]));
  link.click();
}

const game = (acts = []) => ({ game: one("#line").dataset.game, acts });

const actions = {
  async reset() {
    now = { point: one("#point").selectedIndex, values: {} };
    await fill("controls");
    showValues();
    refresh();
  },
  async pin() {
    pinned = pinned ? null : structuredClone(now);
    one("#pin").textContent = pinned ? "Unpin" : "Pin to compare";
    refresh();
  },
  download: async () => download("study.yaml", await ask("settings")),
  back: async () => showTurn(turn - 1),
  forward: async () => showTurn(turn + 1),
  start: () => fill("game", "start", { noise: one("#noise").checked }),
  add(button) {
    const [act] = JSON.parse(button.dataset.acts);
    act.value = button.parentElement.querySelector("input")?.value ?? null;
    return fill("game", "draft", game([...JSON.parse(one("#line").dataset.draft), act]));
  },
  clear: () => fill("game", "draft", game()),
  async say(button) {
    // A second click must not answer the next prompt too.
    one("#line").inert = true;
    await fill("game", "say", game(JSON.parse(button.dataset.acts))).finally(() => {
      one("#line").inert = false;
    });
    one("#line").lastElementChild.scrollIntoView({ block: "nearest" });
  },
  save: async () => download("call.jsonl", await ask("log", game())),
};

document.addEventListener("click", ({ target }) => {
  if (target.dataset.do) reporting(() => actions[target.dataset.do](target));
  if (target.dataset.tab) {
    tab = target.dataset.tab;
    for (const button of all("[data-tab]")) button.ariaPressed = button === target;
    for (const each of all(".tab")) each.hidden = each.id !== tab;
    refresh();
  }
});
one("#controls").addEventListener("input", ({ target }) => {
  now.values[target.name] = target.type === "range" ? target.valueAsNumber : target.value;
  showValues();
  refresh();
});
one("#point").addEventListener("change", () => reporting(actions.reset));
one("#call").addEventListener("input", () => {
  turn = 0;
  refresh();
});
reporting(actions.reset);
