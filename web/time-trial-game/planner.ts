import { advanceSolver, hasRunAllStages, startSolver } from "../../agents/optimal/solver.ts";
import { repairPlan } from "../../agents/pacing/repair.ts";
import { InputError } from "../../env/core/errors.ts";
import { doubtAbout } from "../../env/pacing/doubts.ts";
import { ghostFinishTime } from "../../env/pacing/ghost.ts";
import { DEFAULT_BLOCKS, equalEdges, planOver } from "../../env/pacing/plan.ts";
import { presetPlan } from "../../env/pacing/presets.ts";
import { createRide, finishRide, planPolicy } from "../../env/pacing/ride.ts";
import { buildSearchModel } from "../../env/pacing/search-model.ts";
import { recordTelemetry, type Telemetry } from "../../env/pacing/telemetry.ts";
import { byId } from "../browser/page.ts";
import { formatDuration, kilojoules, kilometres, signed } from "../format.ts";
import { canvasView } from "./canvas.ts";
import { attempt, listen, setText } from "./dom.ts";
import type { Game } from "./game.ts";
import { drawPlan, planPointAt } from "./plan-chart.ts";

/** The target in the middle of each equal block. A plan from a file keeps its own edges until it is edited. */
function blockWatts({ plan, ride }: Game): number[] {
  const halfBlockM = ride.length / DEFAULT_BLOCKS / 2;
  return equalEdges(ride.length).map((edge) => plan.find(({ untilM }) => untilM > edge - halfBlockM)?.watts ?? 0);
}

type Dab = ReturnType<typeof planPointAt>;

/** A fast stroke skips blocks, which take the straight line between its ends. */
function paint(game: Game, from: Dab, to: Dab): void {
  const watts = blockWatts(game);
  const span = to.block - from.block;
  for (let i = 1; i < Math.abs(span); i++) {
    watts[from.block + i * Math.sign(span)] = Math.round(from.watts + ((to.watts - from.watts) * i) / Math.abs(span));
  }
  watts[to.block] = to.watts;
  game.setPlan(planOver(equalEdges(game.ride.length), watts));
}

function setUpEditing(game: Game): void {
  const canvas = byId("plan");
  const blockField = byId<HTMLInputElement>("block");
  const wattsField = byId<HTMLInputElement>("block-watts");
  const showBlock = (): void => {
    wattsField.max = String(game.rider.maxPower);
    wattsField.valueAsNumber = Math.round(blockWatts(game)[blockField.valueAsNumber - 1]);
  };
  let last: Dab;
  const dab = (event: PointerEvent): void => {
    const point = planPointAt(canvas, event, game.rider);
    blockField.valueAsNumber = point.block + 1;
    paint(game, event.type === "pointerdown" ? point : last, point);
    last = point;
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    dab(event);
  });
  canvas.addEventListener("pointermove", (event) => canvas.hasPointerCapture(event.pointerId) && dab(event));
  listen("block", "input", showBlock);
  listen("block-watts", "change", () => {
    if (!blockField.checkValidity())
      throw new InputError(`the block must be a whole number from 1 to ${DEFAULT_BLOCKS}`);
    if (!wattsField.checkValidity()) throw new InputError(`the target must be from 0 to ${game.rider.maxPower} W`);
    const point = { block: blockField.valueAsNumber - 1, watts: wattsField.valueAsNumber };
    paint(game, point, point);
  });
  game.on("plan", showBlock);
  showBlock();
}

/** One stage of the solver a frame. Any other change to the plan, the course or the rider ends it, and gives false. */
async function optimise(game: Game): Promise<boolean> {
  const { course, rider } = game;
  const edges = equalEdges(game.ride.length);
  const model = buildSearchModel(course, rider, edges);
  const state = startSolver(model);
  while (!hasRunAllStages(state)) {
    advanceSolver(model, state);
    const plan = planOver(edges, state.watts);
    game.setPlan(plan);
    setText("plan-note", `Optimising: ${state.iterations} iterations`);
    await new Promise(requestAnimationFrame);
    if (game.plan !== plan) return false;
  }
  game.setPlan(repairPlan(game.plan, course, rider));
  return true;
}

function previewPlan({ course, rider, plan }: Game): { trace: Telemetry; text: string } {
  const ride = createRide({ course, rider });
  const trace = recordTelemetry(ride);
  finishRide(ride, planPolicy(plan));
  if (!ride.finished) return { trace, text: `Preview: the rider stalls at ${kilometres(ride.distance)}.` };
  const gap = `${signed(ride.time - ghostFinishTime(ride.ghost), 2)} s on steady CP`;
  const battery = `W′ left: ${kilojoules(ride.wPrimeLeft)}. Depletions: ${ride.depletions}.`;
  const doubt = doubtAbout(plan, course, rider)?.reason ?? "";
  return { trace, text: `Preview: ${formatDuration(ride.time)}, ${gap}. ${battery} ${doubt}`.trim() };
}

/** Gives the function that keeps the plan's chart up to date. */
export function setUpPlanner(game: Game): () => void {
  let previewed: Telemetry | undefined;
  function preview(): void {
    const { trace, text } = previewPlan(game);
    previewed = trace;
    setText("plan-note", text);
  }
  setUpEditing(game);
  game.on("plan", () => {
    previewed = undefined;
    setText("plan-note", "");
  });
  for (const button of document.querySelectorAll<HTMLElement>("[data-preset]")) {
    button.addEventListener("click", () =>
      attempt(() => {
        game.setPlan(presetPlan(button.dataset.preset as string, game.course, game.rider));
        preview();
      }),
    );
  }
  listen("preview", "click", preview);
  listen("optimise", "click", async () => (await optimise(game)) && preview());
  listen("follow", "change", () => {
    game.followsPlan = byId<HTMLInputElement>("follow").checked;
    if (game.followsPlan) byId("ride").focus();
  });
  const show = canvasView("plan", (surface) => drawPlan(surface, game, previewed));
  return () => show(game.plan, previewed);
}
