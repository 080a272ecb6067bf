/** The page's sections on riders who differ. */
import { KINDS } from "../../env/sprint/legs.ts";
import { spreadText, winsText } from "../../planning/sprint/advice.ts";
import { type Kind, legText } from "../../planning/sprint/legs.ts";
import { markdownText } from "../../web/leaderboard/formats.ts";
import type { Unequal } from "./unequal.ts";
import { byInterval, metres, points, seconds, table } from "./wording.ts";

const NAMES: Record<Kind, string> = { kicker: "kicker", usual: "usual rider", long: "long sprinter" };

function whoGoesLong({ name, pairs }: Unequal): string[] {
  const findings = pairs.map(([one, other]) => {
    const [first, second] = [NAMES[one.kind], NAMES[other.kind]];
    const longer = (kind: string, rival: string, { longerBy }: typeof one): string =>
      `The ${kind} goes longer than the ${rival}, by ${metres(longerBy)}.`;
    return byInterval(one.longerBy, 0, {
      above: longer(first, second, one),
      below: longer(second, first, other),
      unclear: `Neither the ${first} nor the ${second} clearly goes longer than the other.`,
    });
  });
  const rows = pairs
    .flat()
    .map(({ kind, rivalKind, starts, gunGain }) => [
      `${NAMES[kind]}, against a ${NAMES[rivalKind]}`,
      ...starts.flatMap(({ jumpM, winRate }) => [spreadText(jumpM, 0, "m"), winsText(winRate)]),
      seconds(gunGain),
    ]);
  const gainers = pairs.flat().filter(({ gunGain }) => gunGain.low > 0);
  const gun =
    gainers.length === 0
      ? "None of them clearly gains by going from the gun."
      : `The policy does not go long enough as ${gainers.map(({ kind, rivalKind }) => `a ${NAMES[kind]} against a ${NAMES[rivalKind]}`).join(", or as ")}: going from the gun gains time.`;
  const kinds = Object.entries(KINDS).map(
    ([kind, { peakPower, wPrime }]) =>
      `a ${NAMES[kind as Kind]} has ${legText("peakPower", peakPower)} and ${legText("wPrime", wPrime)}`,
  );
  return [
    "## Who should go long?",
    [...findings, gun].join("\n"),
    table([["Rider", "Jump, leading", "Wins", "Jump, following", "Wins", "Gain from the gun"], ...rows]),
    `Here the policy "${markdownText(name)}" rides both bikes, with [legs that differ](sprint.md#riders-who-differ):
${kinds.join(", ")}. A jump is the median of the metres to go, with the range of four races in five. The last column is the
change in margin, over both starts, when the rider holds full power from the start and only its steering is the policy's.
\`derny race --rider long --rival-rider kicker\` gives any pair in full.`,
  ];
}

function worthOfSight({ sight }: Unequal): string[] {
  const heading = "## What is it worth to know the other's legs?";
  if (!sight) return [heading, "No rider who is shown them was raced for this page."];
  const finding = byInterval(sight.marginGain, 0, {
    above: "Something, so the open sprint is a game of hidden information.",
    below: "Nothing: the rider who is shown them does worse.",
    unclear: "These races do not show that it is worth anything.",
  });
  return [
    heading,
    `${finding} A rider who is shown them gains ${seconds(sight.marginGain)} on one who is not, and
${points(sight.winsGain)} of wins.`,
    `Both were trained on from the open champion, against a frozen copy of it, on each of ${sight.trainingSeeds} training seeds. They
meet it with drawn legs, both ways round, and take ${seconds(sight.sighted)} and ${seconds(sight.blind)} from it.
These intervals are Student's, and cover the luck of training as well as that of the races. A longer training might find
more use for the knowledge. The first rider's critic is shown the legs too, so part of a gain may be quicker learning.`,
  ];
}

export const unequalSections = (unequal: Unequal): string[] => [...whoGoesLong(unequal), ...worthOfSight(unequal)];
