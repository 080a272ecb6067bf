import { InputError, messageOf } from "../../env/core/errors.ts";
import { byId, setText } from "../browser/page.ts";
import { type Content, html } from "../html.ts";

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

export function listen(control: string | HTMLElement, type: "click" | "change" | "input", action: () => unknown): void {
  (typeof control === "string" ? byId(control) : control).addEventListener(type, () => {
    notify();
    attempt(action);
  });
}

export function listenForFiles(id: string, open: (files: File[]) => unknown): void {
  const picker = byId<HTMLInputElement>(id);
  listen(id, "change", () => {
    const files = [...(picker.files ?? [])];
    // Otherwise the same file, once mended, would fire no change.
    picker.value = "";
    return files.length > 0 && open(files);
  });
}

export function showHtml(id: string, content: Content): void {
  byId(id).innerHTML = html`${content}`.text;
}

export const listOf = (items: readonly string[]): Content =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

/** Scrolls no further than it must. */
export const reveal = (id: string): void => byId(id).scrollIntoView({ block: "nearest" });

export function isPartlyOnScreen(id: string): boolean {
  const { top, bottom } = byId(id).getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

export type Field = HTMLInputElement | HTMLSelectElement;

/** Undefined for an empty field. What is no number stays text, for a schema to refuse or accept. */
function valueIn({ value, validity }: Field): unknown {
  if (validity.badInput) throw new InputError("that is not a number");
  if (value === "") return undefined;
  return Number.isNaN(Number(value)) ? value : Number(value);
}

/**
 * Ties a field to the state, so that it shows only what is in force. If `write` refuses a value, the field goes back,
 * and the cause stays under it until the field changes. Gives the function that draws the field.
 */
export function bindField(field: Field, read: () => string, write: (value: unknown) => void): () => void {
  const refusal = Object.assign(document.createElement("small"), { className: "refusal", role: "alert" });
  field.parentElement?.append(refusal);
  let shown: string | undefined;
  function draw(refused = ""): void {
    shown = read();
    field.value = shown;
    refusal.textContent = refused;
  }
  function enter(): void {
    notify();
    try {
      write(valueIn(field));
      draw();
    } catch (error) {
      draw(`Not changed: ${messageOf(error)}.`);
    }
  }
  field.addEventListener("change", enter);
  // Text that is no number has the value "", so in an empty field it fires no change.
  const refuseText = (): unknown => field.validity.badInput && enter();
  field.addEventListener("blur", refuseText);
  field.addEventListener("keydown", (event) => (event as KeyboardEvent).key === "Enter" && refuseText());
  return () => read() !== shown && draw();
}

/** As `bindField`, for a checkbox. A refusal goes to the notice. */
export function bindCheckbox(id: string, read: () => boolean, write: (isChecked: boolean) => void): () => void {
  const box = byId<HTMLInputElement>(id);
  const draw = (): void => {
    box.checked = read();
  };
  listen(id, "change", () => {
    try {
      write(box.checked);
    } finally {
      draw();
    }
  });
  return draw;
}
