import { type Html, html } from "../html.ts";
import { COLORS } from "../theme.ts";

export const PALETTE = [COLORS.you, COLORS.rival, "#2f9e6e", "#e19a12", "#8a5cc2", "#1aa3b5", "#b8578f", "#7a8699"];

const LIST = "display:flex;flex-wrap:wrap;gap:2px 18px;list-style:none;margin:8px 0;padding:0;font-size:0.85rem";
/** A border, since browsers print no backgrounds. */
const SWATCH = "display:inline-block;width:16px;margin-right:6px;vertical-align:middle;border-top:3px solid";

/**
 * The names in the palette's colours; nothing for one name, or for more than there are colours. It is HTML, which wraps
 * a long name where a chart's own legend would cut it.
 */
export function legend(names: readonly string[]): Html | false {
  const entry = (name: string, i: number): Html =>
    html`<li style="overflow-wrap:anywhere"><span style="${SWATCH} ${PALETTE[i]}"></span>${name}</li>`;
  return names.length > 1 && names.length <= PALETTE.length && html`<ul style="${LIST}">${names.map(entry)}</ul>`;
}
