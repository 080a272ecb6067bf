import { messageOf } from "../../env/core/errors.ts";
import { byId } from "../browser/page.ts";

/** Leaves equal text alone, which spares a layout and keeps a screen reader from repeating it. */
export function setText(id: string, text: string): void {
  const element = byId(id);
  if (element.textContent !== text) element.textContent = text;
}

/** No text takes the notice away. */
export function notify(text = ""): void {
  byId("notice").hidden = text === "";
  setText("notice-text", text);
}

/** Does what the user asked for, or tells them why not. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    notify(messageOf(error));
  }
}

export function listen(id: string, type: "click" | "change" | "input", action: () => unknown): void {
  byId(id).addEventListener(type, () => {
    notify();
    attempt(action);
  });
}
