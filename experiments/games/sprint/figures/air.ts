import { CONSTANTS, KMH } from "../../../../env/sprint/constants.ts";
import { draftOn, holdPower, maxPower } from "../../../../env/sprint/formulas.ts";
import { runSolo } from "../../../../env/sprint/solo.ts";
import { type Figure, figure } from "./figure.ts";

/** Over 10 m, so that the legs do not fade. */
function leadingPower(kmh: number): number {
  const { work, metresRidden } = runSolo({ v0: kmh * KMH, distance: 10 });
  return (work / metresRidden) * kmh * KMH;
}

const savedPower = (kmh: number): number => holdPower(kmh * KMH) - holdPower(kmh * KMH, draftOn(0));

export function airFigures(): Figure[] {
  const { cp, wPrime } = CONSTANTS;
  return [
    figure("Leading at 40 km/h", "246", "W", leadingPower(40), 1),
    figure("Leading at 65 km/h", "987", "W", leadingPower(65), 1),
    figure("Below CP at 40 km/h", "94", "W", cp - leadingPower(40)),
    figure("Above CP at 65 km/h", "647", "W", leadingPower(65) - cp),
    figure("Saved on the wheel at 40 km/h", "88", "W", savedPower(40), 1),
    figure("Saved on the wheel at 65 km/h", "378", "W", savedPower(65), 1),
    figure("Ratio of the two savings", "4.29", "", savedPower(65) / savedPower(40)),
    figure("Slipstream lost 1 m back (a fifth)", "0.20", "", 1 - draftOn(1) / draftOn(0)),
    figure("Slipstream lost 0.8 m across (six sevenths)", "0.857", "", 1 - draftOn(0, 0.8) / draftOn(0)),
    figure("Peak power, fresh", "1550", "W", maxPower(wPrime)),
    figure("Peak power, empty", "340", "W", maxPower(0)),
  ];
}
