/** Optimise, the presets, and what the plan gives: its figures, its warnings and its files. */

import { DEFAULT_STEPS } from "../../agents/pacing/steps.ts";
import { planFields } from "../../agents/search/settings.ts";
import { InputError } from "../../env/core/errors.ts";
import { formatDuration, kilojoules, kilometres, signed } from "../../env/core/format.ts";
import { validate } from "../../env/core/validate.ts";
import { ghostFinishTime } from "../../env/pacing/ghost.ts";
import { DEFAULT_BLOCKS } from "../../env/pacing/plan.ts";
import type { PresetName } from "../../env/pacing/presets.ts";
import { metricRows } from "../../planning/briefing.ts";
import { planName } from "../../planning/given.ts";
import { parseGoal } from "../../planning/goal.ts";
import type { PlanProgress } from "../../planning/plan-race.ts";
import { rewordStall } from "../../planning/warnings.ts";
import { HEAD_UNIT_STEPS, hasFitCourse } from "../../planning/workouts.ts";
import { byId, download, setText } from "../browser/page.ts";
import { type Content, html } from "../html.ts";
import { raceFiles } from "../race-day/cue-sheet.ts";
import { cueTable, exportNote } from "../race-day/cue-table.ts";
import { routeMap } from "../race-day/route-map.ts";
import { warningsSection } from "../race-day/warnings.ts";
import { bindField, listen, reveal, showHtml } from "./dom.ts";
import { setUpForecast } from "./forecast.ts";
import type { Game } from "./game.ts";
import { labelOf } from "./setup.ts";
import { JobSlot } from "./worker.ts";

const GOAL = "“Goal time”";

function verdictOf({ briefing: { ride }, ride: { ghost }, rider: { cp, maxNp = Infinity } }: Game): string {
  if (ride.time === null) return `The rider stalls at ${kilometres(ride.distance)}.`;
  const unfairness = maxNp < cp ? " Steady CP itself is above your power cap." : "";
  const gap = `${signed(ride.time - ghostFinishTime(ghost), 2)} s on steady CP`;
  return `${formatDuration(ride.time)}, ${gap}.${unfairness} W′ left: ${kilojoules(ride.wPrimeLeft)}. Depletions: ${ride.depletions}.`;
}

function factsOf({ briefing: { ride, metrics, warnings }, setup: { search }, key }: Game): Content {
  const full = search?.key === key && search.fullPlan;
  const cost =
    full &&
    ride.time !== null &&
    `The steps cost ${signed(ride.time - full.time, 1)} s against the full plan of ${full.blocks} blocks.`;
  const figures = metricRows(metrics).map((row) => row.join(" "));
  return html`<p>${figures.join(" · ")}</p><p class="muted">${cost}</p>${warningsSection(warnings)}`;
}

function stepsOf({ briefing }: Game): Content {
  const { length } = briefing.challenge.plan;
  const steps = length <= HEAD_UNIT_STEPS && cueTable(briefing);
  return html`<p class="muted">${exportNote(briefing)}</p>${steps}<p class="muted"><strong>Conditions.</strong> ${briefing.conditions.join(". ")}.</p>${routeMap(briefing)}`;
}

function setUpOptimiser(game: Game): void {
  const bar = byId<HTMLProgressElement>("optimise-bar");
  const showProgress = ({ doing, share }: PlanProgress): void => {
    bar.value = share;
    setText("optimise-note", `${doing}…`);
  };
  const optimiser = new JobSlot((isBusy) => {
    setText("optimise", isBusy ? "Stop optimising" : "Optimise");
    setText("optimise-note", isBusy ? "Starting…" : "");
    bar.value = 0;
    bar.hidden = !isBusy;
  });
  // Its answer would undo whatever the user changed while it ran.
  game.on("setup", () => {
    const wasBusy = optimiser.isBusy;
    optimiser.cancel();
    setText("optimise-note", wasBusy ? "Your change stopped the search. Press Optimise to start again." : "");
  });
  listen("optimise", "click", async () => {
    if (optimiser.isBusy) {
      optimiser.cancel();
      return setText("optimise-note", "Stopped. Your plan is as it was.");
    }
    const { course, rider, key, preferences, guess } = game;
    if (guess) throw new InputError(guess);
    // A person's dozen steps may grow, as the command's do.
    const steps = preferences.steps === DEFAULT_STEPS && rider.minStep !== undefined ? undefined : preferences.steps;
    const division = steps === null ? { blocks: DEFAULT_BLOCKS } : { steps };
    const typedGoal = game.setup.race?.goal;
    const goal = typedGoal === undefined ? undefined : parseGoal(typedGoal, GOAL);
    const found = await optimiser
      .run("optimise", { course, rider, goal, ...division }, showProgress)
      .catch((error) => rewordStall(error, labelOf));
    if (!found) return;
    const { plan, ...search } = found;
    game.change({ plan, search: { key, ...search } });
  });
  const drawSteps = bindField(
    byId<HTMLInputElement>("steps"),
    () => String(game.preferences.steps ?? ""),
    (value) => game.prefer({ steps: validate(planFields.planSteps, value, () => "the steps") ?? null }),
  );
  game.onAndNow("memory", drawSteps);
}

function setUpRace(game: Game): void {
  const checks = {
    name: (text: string) => planName(text, "“Name”"),
    goal: (text: string) => parseGoal(text, GOAL) && text.trim(),
  };
  for (const field of ["name", "goal"] as const) {
    const input = byId<HTMLInputElement>(`race-${field}`);
    const write = (): void =>
      game.change({
        race: { ...game.setup.race, [field]: input.value.trim() ? checks[field](input.value) : undefined },
      });
    game.onAndNow(
      "setup",
      bindField(input, () => game.setup.race?.[field] ?? "", write),
    );
  }
}

function save({ briefing }: Game, fileName: string): void {
  const content = raceFiles(briefing)[fileName];
  if (content === undefined) throw new InputError(`this plan has too many steps for ${fileName}`);
  download(fileName, content as BlobPart);
}

export function setUpPlanner(game: Game): void {
  setUpOptimiser(game);
  setUpRace(game);
  setUpForecast(game);
  for (const button of byId("planner").querySelectorAll("button")) {
    const { preset, file } = button.dataset;
    if (preset) listen(button, "click", () => game.change({ plan: preset as PresetName }));
    if (file) listen(button, "click", () => save(game, file));
  }
  listen("undo", "click", () => game.undo());
  listen("ride-plan", "click", () => {
    game.followsPlan = true;
    game.watch(undefined);
    game.toggle();
    byId("ride").focus({ preventScroll: true });
    reveal("play");
  });
  game.onAndNow("setup", () => {
    setText("plan-title", `Your plan for ${game.briefing.name}`);
    setText("plan-note", verdictOf(game));
    showHtml("plan-facts", factsOf(game));
    showHtml("plan-steps", stepsOf(game));
    for (const button of byId("plan-actions").querySelectorAll<HTMLButtonElement>("[data-file]")) {
      button.disabled = game.briefing.withheld !== null && button.dataset.file !== "challenge.json";
      button.hidden = button.dataset.file === "course.fit" && !hasFitCourse(game.briefing);
      button.disabled ||= button.hidden === true;
    }
  });
  const showUndo = (): void => {
    byId<HTMLButtonElement>("undo").disabled = !game.canUndo;
  };
  game.on("memory", showUndo);
  game.onAndNow("setup", showUndo);
}
