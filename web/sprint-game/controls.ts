import type { Keys } from "../../env/sprint/input.ts";
import { byId } from "../browser/page.ts";

const CONTROLS = ["gas", "ease", "up", "down"] as const;
type Control = (typeof CONTROLS)[number];

const BY_CODE: Record<string, Control> = { Space: "gas", KeyZ: "ease", ArrowUp: "up", ArrowDown: "down" };

/** Z is the key with that letter, wherever the layout has it, or the key in its usual place. */
const controlOf = ({ key, code }: KeyboardEvent): Control | undefined =>
  key.toLowerCase() === "z" ? "ease" : BY_CODE[code];

const OWNERS: Record<string, string> = {
  " ": "button:not(.pad), input[type=text], input[type=file]",
  Enter: "input:not([type=range]), select, a, button:not(.pad)",
};

/**
 * Whether a key press is meant for the game, and not for the browser or a field, link or button with the focus.
 * A menu or a slider keeps the focus long after it was used, so it keeps only the keys that work it.
 */
export function isForGame({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const owners = OWNERS[key] ?? (key.startsWith("Arrow") ? "input, select, a, button:not(.pad)" : "#lineup *");
  return !(ctrlKey || metaKey || altKey || (target as Element).closest(owners));
}

/** Sends the keys to the game, and not to the field or button that was used last. */
export const takeKeys = (): void => byId("scene").focus({ preventScroll: true });

const padOf = (element: EventTarget | null): Control | undefined =>
  CONTROLS.find((control) => byId(control).contains(element as Node | null));

/** Returns a function that reads the keyboard and the pads. `beforeChange` runs while the old keys still hold. */
export function listenToControls(beforeChange: () => void): () => Keys {
  /** By key code or pointer, so that letting go of one does not release another. */
  const held = new Map<string | number, Control>();
  /** The pointers that came down on a pad. Each holds whichever pad it is now over. */
  const thumbs = new Set<number>();
  const change = (source: string | number, control?: Control): void => {
    beforeChange();
    if (control) held.set(source, control);
    else held.delete(source);
  };

  addEventListener("keydown", (event) => {
    const focusedPad = padOf(event.target);
    const control = event.key === "Enter" ? focusedPad : controlOf(event);
    if (!control || !isForGame(event)) return;
    event.preventDefault();
    if (!focusedPad) takeKeys();
    change(event.code, control);
  });
  addEventListener("keyup", ({ code }) => change(code));
  addEventListener("blur", () => {
    for (const source of held.keys()) change(source);
    thumbs.clear();
  });

  byId("pads").addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("pointerdown", ({ pointerId, target }) => {
    if (!padOf(target)) return;
    thumbs.add(pointerId);
    change(pointerId, padOf(target));
  });
  addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (thumbs.has(pointerId)) change(pointerId, padOf(document.elementFromPoint(clientX, clientY)));
  });
  for (const end of ["pointerup", "pointercancel"] as const) {
    addEventListener(end, ({ pointerId }) => {
      thumbs.delete(pointerId);
      change(pointerId);
    });
  }

  return () => {
    const down = new Set(held.values());
    return { gas: down.has("gas"), ease: down.has("ease"), lane: Number(down.has("up")) - Number(down.has("down")) };
  };
}

export function lightPads({ gas, ease, lane }: Keys): void {
  const isLit = { gas, ease, up: lane > 0, down: lane < 0 };
  for (const control of CONTROLS) byId(control).classList.toggle("lit", isLit[control]);
}
