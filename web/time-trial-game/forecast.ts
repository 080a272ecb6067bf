/** The day as forecast, from a file that the user downloads: the page itself makes no request. */
import { readingFrom } from "../../env/core/errors.ts";
import { readForecast } from "../../env/course/forecast.ts";
import { checkFileSize } from "../../env/course/limits.ts";
import { forecastAddress } from "../../planning/forecast.ts";
import { byId, setText } from "../browser/page.ts";
import { bindField, listen, listenForFiles } from "./dom.ts";
import type { Game } from "./game.ts";
import type { Setup } from "./setup.ts";

export function setUpForecast(game: Game): void {
  const choose = (changes: Setup["day"]): void => game.change({ day: { ...game.setup.day, ...changes } });
  listenForFiles("forecast-file", async ([file]) => {
    readingFrom(file.name, () => checkFileSize(file.size));
    const bytes = new Uint8Array(await file.arrayBuffer());
    readingFrom(file.name, () => readForecast(bytes));
    choose({ forecast: { name: file.name, text: new TextDecoder().decode(bytes) } });
  });
  listen("drop-forecast", "click", () => {
    // A challenge brings its weather among the rider's fields.
    game.changeRider(({ fields: { weather: _weather, ...fields } }) => ({ fields }), { day: undefined });
  });
  const start = byId<HTMLInputElement>("race-start");
  const drawStart = bindField(
    start,
    () => game.setup.day?.start ?? "",
    () => choose({ start: start.value.trim() || undefined }),
  );
  game.onAndNow("setup", () => {
    const { course, setup } = game;
    drawStart();
    byId("forecast").hidden = !course.latitude;
    if (course.latitude) byId<HTMLAnchorElement>("forecast-address").href = forecastAddress(course);
    byId("drop-forecast").hidden = !(setup.day?.forecast || setup.fields.weather);
    setText("drop-forecast", `Remove ${setup.day?.forecast?.name ?? "the forecast"}`);
  });
}
