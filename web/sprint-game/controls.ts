import type { Keys } from "../../env/sprint/input.ts";
import { byId } from "../browser/page.ts";

const CONTROLS = ["gas", "ease", "up", "down"] as const;
type Control = (typeof CONTROLS)[number];

const BY_CODE: Record<string, Control> = { Space: "gas", KeyZ: "ease", ArrowUp: "up", ArrowDown: "down" };

/** Z is the key with that letter, wherever the layout has it, or the key in its usual place. */
const controlOf = ({ key, code }: KeyboardEvent): Control | undefined =>
  key.toLowerCase() === "z" ? "ease" : BY_CODE[code];

/** Whether a key press is meant for the game, and not for the browser or a field, link or button with the focus. */
export function isForGame({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return !(ctrlKey || metaKey || altKey || (target as Element).closest("input, select, a, button:not(.pad)"));
}

/** Returns a function that reads the keyboard and the pads. `beforeChange` runs while the old keys still hold. */
export function listenToControls(beforeChange: () => void): () => Keys {
  /** By key code or pointer, so that letting go of one does not release another. */
  const held = new Map<string | number, Control>();
  const change = (source: string | number, control?: Control): void => {
    beforeChange();
    if (control) held.set(source, control);
    else held.delete(source);
  };

  addEventListener("keydown", (event) => {
    const focusedPad = CONTROLS.find((control) => event.target === byId(control));
    const control = event.key === "Enter" ? focusedPad : controlOf(event);
    if (!control || !isForGame(event)) return;
    event.preventDefault();
    change(event.code, control);
  });
  addEventListener("keyup", ({ code }) => change(code));
  addEventListener("blur", () => {
    for (const source of held.keys()) change(source);
  });
  for (const control of CONTROLS) {
    byId(control).addEventListener("pointerdown", ({ pointerId }) => change(pointerId, control));
    byId(control).addEventListener("contextmenu", (event) => event.preventDefault());
  }
  for (const end of ["pointerup", "pointercancel"] as const)
    addEventListener(end, ({ pointerId }) => change(pointerId));

  return () => {
    const down = new Set(held.values());
    return { gas: down.has("gas"), ease: down.has("ease"), lane: Number(down.has("up")) - Number(down.has("down")) };
  };
}

export function lightPads({ gas, ease, lane }: Keys): void {
  const isLit = { gas, ease, up: lane > 0, down: lane < 0 };
  for (const control of CONTROLS) byId(control).classList.toggle("lit", isLit[control]);
}
