import { z } from "zod";
import { messageOf } from "../../env/core/errors.ts";
import { validate } from "../../env/core/validate.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { courseSchema } from "../../env/course/schema.ts";
import { planSchema } from "../../env/pacing/plan.ts";
import { PRESET_NAMES } from "../../env/pacing/presets.ts";
import { RACE_INTENSITIES, type Race } from "../../env/pacing/realism.ts";
import { currentVersion, migrate } from "../../experiments/store/migrate.ts";
import { setText } from "../browser/page.ts";
import { Game, type Memory } from "./game.ts";
import { storedJson } from "./result-store.ts";
import { isBuiltIn, type Road, roadOf } from "./setup.ts";

const STORAGE_KEY = "derny-time-trial-setup";
const VERSION = currentVersion("stored setup");
/** A long course takes half a megabyte, and a browser gives the page about five. */
const STORED_ROADS = 3;
const STORED_SETUPS = 10;

const sentences = z.array(z.string());
/** The game checks the values of the route, the fields and the intensity, as it does when they are typed. */
const riderSchema = z.object({
  fields: z.record(z.string(), z.unknown()),
  realism: z.object({
    realistic: z.boolean().optional(),
    intensity: z.number().optional(),
    race: z.enum(Object.keys(RACE_INTENSITIES) as Race[]).optional(),
  }),
  fit: z.object({ findings: sentences, warnings: sentences }).optional(),
});
const setupSchema = riderSchema.extend({
  /** A built-in course's name, or an index in `roads`. */
  road: z.union([z.string(), z.int()]),
  route: z.record(z.string(), z.unknown()),
  plan: z.union([z.enum(PRESET_NAMES), planSchema]),
  day: z
    .object({ forecast: z.object({ name: z.string(), text: z.string() }).optional(), start: z.string().optional() })
    .optional(),
  race: z.object({ name: z.string().optional(), goal: z.string().optional() }).optional(),
  search: z
    .object({
      key: z.string(),
      warnings: sentences,
      fullPlan: z.object({ blocks: z.int(), time: z.number() }).nullable(),
      goal: z.object({ seconds: z.number(), maxNp: z.number().optional() }).optional(),
    })
    .optional(),
  setAside: riderSchema.optional(),
});
const storeSchema = z.object({
  version: z.literal(VERSION),
  preferences: z.object({ player: z.string(), ghost: z.string(), steps: z.int().min(1).nullable() }),
  roads: z.array(z.object({ course: courseSchema, warnings: sentences })),
  setups: z.array(setupSchema).min(1),
});

function memoryIn(document: unknown): Memory {
  const { preferences, roads, setups } = validate(storeSchema, document);
  const roadAt = (place: string | number): Road => roads[place as number] ?? roadOf(builtInCourse(String(place)));
  return { preferences, roads, setups: setups.map((setup) => ({ ...setup, road: roadAt(setup.road) })) };
}

function documentOf(memory: Memory): z.input<typeof storeSchema> {
  const roads = memory.roads.slice(-STORED_ROADS);
  const placeOf = (road: Road): string | number => (isBuiltIn(road) ? road.course.name : roads.indexOf(road));
  const setups = memory.setups.slice(-STORED_SETUPS).map((setup) => ({ ...setup, road: placeOf(setup.road) }));
  return { version: VERSION, preferences: memory.preferences, roads, setups: setups.filter(({ road }) => road !== -1) };
}

const tell = (note: string): void => setText("setup-note", note);
const tellUnkept = (error: unknown): void =>
  tell(`Your course, rider and plan last only until this page closes: ${messageOf(error)}`);

/** Throws where the storage is blocked or holds a later version, which must not be written over. */
function read(): Game {
  const text = localStorage.getItem(STORAGE_KEY);
  if (text === null) return new Game();
  const document = migrate("stored setup", storedJson(text));
  try {
    return new Game(memoryIn(document));
  } catch {
    localStorage.setItem(`${STORAGE_KEY}-damaged`, text);
    localStorage.removeItem(STORAGE_KEY);
    tell("Your stored course, rider and plan were damaged, and have been set aside.");
    return new Game();
  }
}

function write(game: Game): void {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(documentOf(game.memory)));
    tell("");
  } catch (error) {
    tellUnkept(error);
  }
}

/** As text that is equal where the courses and setups are, whichever tab wrote them. */
function workIn(memory: Memory): string {
  const { roads, setups } = validate(storeSchema, documentOf(memory));
  return JSON.stringify([roads, setups]);
}

function catchUp(game: Game): void {
  const text = localStorage.getItem(STORAGE_KEY);
  if (text === null) return;
  const stored = memoryIn(migrate("stored setup", storedJson(text)));
  game.catchUp(workIn(stored) === workIn(game.memory) ? { ...game.memory, preferences: stored.preferences } : stored);
}

/** Each tab takes over what the others store, so that its next change is made to the latest work. */
function share(game: Game): void {
  let mayWrite = true;
  function follow(): void {
    try {
      catchUp(game);
    } catch (error) {
      mayWrite = false;
      tellUnkept(error);
    }
  }
  game.on("edit", () => mayWrite && write(game));
  addEventListener("storage", ({ key }) => key === STORAGE_KEY && follow());
  // A page that waited in the Back button's cache heard of no change.
  addEventListener("pageshow", ({ persisted }) => persisted && follow());
}

/** The game as the user left it. Each later change is stored, where the browser allows that. */
export function storedGame(): Game {
  try {
    const game = read();
    share(game);
    return game;
  } catch (error) {
    tellUnkept(error);
    return new Game();
  }
}
