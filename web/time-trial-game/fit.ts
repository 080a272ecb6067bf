/** The rider's figures from recorded rides, as `derny fit` finds them. */
import { InputError } from "../../env/core/errors.ts";
import { formatClock, kilojoules, percent } from "../../env/core/format.ts";
import type { Units } from "../../env/core/units.ts";
import type { Rider } from "../../env/pacing/rider.ts";
import { estimated } from "../../planning/figures.ts";
import { type FitOptions, type FittedField, filledFrom, type RiderFit } from "../../planning/fit/fit-rider.ts";
import { setText } from "../browser/page.ts";
import { warningsSection } from "../race-day/warnings.ts";
import { windInWords } from "../review/wording.ts";
import { listOf, reveal, showHtml } from "./dom.ts";
import type { Game } from "./game.ts";
import { labelOf } from "./setup.ts";
import { JobSlot } from "./worker.ts";

function findingsOf(fit: RiderFit, own: Partial<Rider>, kept: FittedField[], units: Units): string[] {
  const { cda, cp, cpAtLeast, wPrime, powerCurve, heldOutError, rides, rider } = fit;
  const wind = windInWords(fit, units);
  return [
    `Fitted to ${rides.map(({ name }) => name).join(", ")} at ${rider.mass} kg`,
    cda === null ? "The drag area is not changed" : `Drag area ${cda.toFixed(3)} m², with Crr ${rider.crr}`,
    cp === null || wPrime === null
      ? `CP and W′ are not changed${cpAtLeast === null ? "" : `; the rides prove a CP of at least ${cpAtLeast} W`}`
      : `CP ${cp} W and W′ ${kilojoules(wPrime)}, if your best efforts were all-out`,
    `Best power: ${powerCurve.map(({ watts, seconds }) => `${watts.toFixed(0)} W for ${formatClock(seconds)}`).join(", ")}`,
    ...kept.map(
      (field) =>
        `Your ${labelOf(field)} of ${own[field]} is kept. To take ${rider[field]}, empty the field and fit again`,
    ),
    ...(wind ? [`The wind that day: ${wind}. It is not carried into the plan`] : []),
    ...(heldOutError === null ? [] : [`Riding that the fit had not seen is predicted within ${percent(heldOutError)}`]),
  ];
}

/** Gives the function that fits the rider to rides' files. */
export function setUpFit(game: Game): (files: File[]) => Promise<void> {
  const fitter = new JobSlot((isBusy) => setText("fit-progress", isBusy ? "Fitting…" : ""));
  game.onAndNow("setup", () => {
    const { findings = [], warnings = [] } = game.setup.fit ?? {};
    showHtml("fit", [listOf(findings), warningsSection(warnings)]);
  });
  function options(): FitOptions {
    // The form's weather is for the race, and says nothing of these rides' days.
    const { mass, crr, eta, crosswind } = estimated(game.setup.fields).fields;
    if (mass !== undefined) return { mass, crr, eta, crosswind };
    document.querySelector<HTMLElement>("[name=mass]")?.focus();
    throw new InputError(`a fit needs ${labelOf("mass")}; enter it, and choose the rides again`);
  }
  return async function fitTo(files): Promise<void> {
    const given = options();
    const fit = await fitter.run("fit", { files, options: given });
    if (!fit) return;
    // The drag area holds only for the mass that it was fitted with, and the user may have typed another meanwhile.
    if (JSON.stringify(options()) !== JSON.stringify(given)) return fitTo(files);
    game.changeRider((rider) => {
      const { fields, kept } = filledFrom(rider.fields, fit.rider);
      const findings = findingsOf(fit, estimated(fields).fields, kept, game.units);
      return { fields, fit: { findings, warnings: fit.warnings } };
    });
    reveal("fit");
  };
}
