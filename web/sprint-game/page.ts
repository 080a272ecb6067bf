import { html } from "../html.ts";
import type { GameData } from "../site/game-data.ts";
import { sitePage } from "../site/shell.ts";

export const sprintPage = (data: GameData, script: string): string =>
  sitePage({ name: "sprint", css: "", body: html`<main><h1>Match sprint</h1></main>`, data, script });
