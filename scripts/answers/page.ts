/** The page of answers. Fixed text gives only the method and its limits: the figures choose every finding. */

import { percent } from "../../env/core/format.ts";
import { CONSTANTS, FAIR, KMH } from "../../env/sprint/constants.ts";
import { FLAT_OUT_SHARE, LAST_TURN_M, LEAST_SPRINT_SECONDS } from "../../planning/sprint/tactics.ts";
import { markdownText } from "../../web/leaderboard/formats.ts";
import { contestChart, jumpChart, raceChart } from "./charts.ts";
import { bankingAnswer, claimsOf } from "./claims.ts";
import type { Habits } from "./habits.ts";
import type { Answers, Contest } from "./measure.ts";
import type { Unequal } from "./unequal.ts";
import { unequalSections } from "./unequal-page.ts";
import { byInterval, kmh, lane, metres, points, seconds, share, table } from "./wording.ts";

const PAGE = "sprint-answers.md";
const imagePath = (name: string): string => `images/sprint-answers-${name}.svg`;
const result = ({ margin, wins }: Contest): string => `a margin of ${seconds(margin)} and ${share(wins)} of the wins`;

function method({ name, seeds }: Answers): string[] {
  return [
    "# What the champion's races say",
    `\`npm run answers\` writes this page, and \`-- --help\` lists its options. It races the policy "${markdownText(name)}" against itself under the
[fair rules](sprint.md#the-fair-rules), on seeds ${seeds.first} to ${seeds.first + seeds.count - 1}. The leader and the follower
are named for their places at the start. A changed rider meets the unchanged champion from both starts on each seed,
where no change would give exactly 0 s and 50%. A positive margin is a win.`,
    `Figures are means or shares, with 95% intervals in brackets: Wilson's for a share of single races, and otherwise a
bootstrap over seeds. A finding is stated only where the whole interval supports it. The intervals cover the luck of
the races, and not [that of training](champions.md#the-champion). They describe one trained rider in a
model, and not the best way to race.`,
  ];
}

function leading({ habits }: Answers): string[] {
  const finding = byInterval(habits.leaderWins, 0.5, {
    above: "Yes.",
    below: "No, it is better to follow.",
    unclear: "These races do not show that either start wins more often.",
  });
  return [
    "## Is it better to lead?",
    `${finding} The leader wins ${share(habits.leaderWins)} of the races, and its margin is
${seconds(habits.leaderMargin)}. It is in front at the bell, with one lap to go, in ${share(habits.leaderAheadAtBell)}.
Whoever is in front there wins ${share(habits.frontAtBellWins)}.`,
  ];
}

function firstLap({ habits }: Answers): string[] {
  const startKmh = Math.round(CONSTANTS.startSpeed / KMH);
  const pace = byInterval(habits.firstLapKmh, startKmh, {
    above: "faster than",
    below: "slower than",
    unclear: "not clearly different from",
  });
  const beforeJump = habits.kmhBeforeJump ? ` Until either rider jumps, it averages ${kmh(habits.kmhBeforeJump)}.` : "";
  return [
    "## How slow does the first lap get?",
    `The leader covers it at ${kmh(habits.firstLapKmh)}, which is ${pace} the rolling start of about ${startKmh} km/h. Its
lowest speed on that lap is ${kmh(habits.lowestKmh)}.${beforeJump} The model has no brakes and no track stand.`,
    `![Each rider's speed, lane and effort along the race](${imagePath("race")})`,
  ];
}

function jumpPlace(role: string, { jumps, jumpM, jumpsM }: Habits["leader"]): string {
  const often = `The ${role} jumps in ${share(jumps)} of the races`;
  if (!jumpM) return `${often}.`;
  const sorted = Float64Array.from(jumpsM).sort();
  const tenth = Math.floor(sorted.length / 10);
  const [latest, earliest] = [sorted[tenth], sorted[sorted.length - 1 - tenth]].map(Math.round);
  return `${often}, with ${metres(jumpM)} to go on average. Four jumps in five come between ${earliest} and ${latest} m out.`;
}

function jump({ habits }: Answers): string[] {
  const { leader, follower, leaderJumpsFirst, firstJumperWins } = habits;
  const who = byInterval(leaderJumpsFirst, 0.5, {
    above: "The leader goes first more often",
    below: "The follower goes first more often",
    unclear: "Neither clearly goes first more often",
  });
  const outcome = byInterval(firstJumperWins, 0.5, {
    above: "wins more often than not",
    below: "loses more often than not",
    unclear: "has no clear edge",
  });
  const order = leaderJumpsFirst
    ? `\n${who}: where one is first, it is the leader in ${share(leaderJumpsFirst)}. The first to jump ${outcome},
with ${share(firstJumperWins)} of the wins.`
    : "";
  return [
    "## Where is the jump?",
    `${jumpPlace("leader", leader)}\n${jumpPlace("follower", follower)}${order}`,
    `![Where the leader and the follower jump](${imagePath("jumps")})`,
    `An average can fall between two favourite places, which the chart would show.
The champion samples its keys, so no single press marks a jump. A rider is flat out when it uses
${percent(FLAT_OUT_SHARE, 0)} of the power that it has left, whether to attack or to hold a wheel. Its sprint is the stretch in which the time flat out
most exceeds the rest, if by at least ${LEAST_SPRINT_SECONDS} s, and its jump is the start of that stretch.`,
  ];
}

function height({ habits }: Answers): string {
  const sentences = (["leader", "follower"] as const).map((role) => {
    const { highestLane, winsGainedByHeight } = habits[role];
    const link = byInterval(winsGainedByHeight, 0, {
      above: "it wins more when it goes higher",
      below: "it wins less when it goes higher",
      unclear: "its height has no clear link with winning",
    });
    return `The ${role} reaches ${lane(highestLane)}, and ${link}: ${points(winsGainedByHeight)}.`;
  });
  return `**Height.** The measure is a rider's highest lane before the last ${LAST_TURN_M} m, on a track
${CONSTANTS.trackWidth} m wide. The points are its share of wins in the higher half of its races less that in the lower.
${sentences.join("\n")}
This cannot show a cause: the start sets the first lane, and a rider may climb because of how the race is going.`;
}

function ablation({ stayingLow, method }: Answers): string {
  const finding = byInterval(stayingLow.margin, 0, {
    above: "does better",
    below: "does worse",
    unclear: "does neither clearly better nor worse",
  });
  return `**Kept low.** With its up key ignored except to pass, the champion ${finding}: it has ${result(stayingLow)}.
A pass is from within ${method.passingGapM} m of the other rider and ${method.passingRoomM} m of its line.
This shows how far this rider relies on going up. It cannot show that climbing is needed, since the rider has not learnt
to do without it, and it also stops the rider from following a high wheel.`;
}

function retrained({ habits, flatRider }: Answers): string[] {
  if (!flatRider) return ["**Trained without banking.** No such rider was raced for this page."];
  const { name, onBankedTrack, onFlatTrack, bankingEffect } = flatRider;
  const outcome = ({ margin }: Contest): string =>
    byInterval(margin, 0, { above: "beats", below: "loses to", unclear: "is not clearly apart from" });
  const effect = byInterval(bankingEffect, 0, {
    above: "The banking favours the flat-track rider",
    below: "The banking favours the rider who trained on it",
    unclear: "The banking does not clearly favour either",
  });
  const row = (title: string, read: (of: Habits) => string) => [title, read(habits), read(flatRider.habits)];
  return [
    `**Trained without banking.** The policy "${markdownText(name)}" learnt on a flat track. Each rider races itself here:`,
    table([
      ["", "Champion, banked track", "Flat-track rider, flat track"],
      row("Leader's highest lane", ({ leader }) => lane(leader.highestLane)),
      row("Follower's highest lane", ({ follower }) => lane(follower.highestLane)),
      row("Leader's jump", ({ leader }) => metres(leader.jumpM)),
      row("Follower's jump", ({ follower }) => metres(follower.jumpM)),
      row("Leader's wins", ({ leaderWins }) => share(leaderWins)),
    ]),
    `On the banked track it ${outcome(onBankedTrack)} the champion, with ${result(onBankedTrack)}.
On the flat track it ${outcome(onFlatTrack)} the champion, with ${result(onFlatTrack)}.
${effect}: the first margin less the second is ${seconds(bankingEffect)}.`,
    `On a flat track, a higher lane is only a wider one. The two contests cannot
tell the worth of climbing from that of knowing the track, and each rider comes from one training run.`,
  ];
}

function changesOf({ method, morePeakPower, moreWPrime, slowReactions }: Answers): [string, Contest][] {
  const more = `${percent(method.extraLegs, 0)} more`;
  return [
    [`${more} peak power`, morePeakPower],
    [`${more} W′`, moreWPrime],
    ...slowReactions.map((contest): [string, Contest] => [`Reacts in ${contest.delay} s`, contest]),
  ];
}

function worth(answers: Answers): string[] {
  const rows = changesOf(answers).map(([name, { margin, wins }]) => [
    name,
    seconds(margin),
    share(wins),
    byInterval(margin, 0, { above: "Gains time", below: "Costs time", unclear: "No clear effect on time" }),
  ]);
  const larger = byInterval(answers.peakPowerOverWPrime, 0, {
    above: "The peak power is worth more than the W′",
    below: "The W′ is worth more than the peak power",
    unclear: "Neither the peak power nor the W′ is clearly worth more",
  });
  return [
    "## What are stronger legs worth, and what does a slower reaction cost?",
    table([["Change", "Margin", "Wins", "Finding"], ...rows]),
    `${larger}: the first margin less the second is ${seconds(answers.peakPowerOverWPrime)}.`,
    `![The margin and share of wins of each changed rider](${imagePath("changes")})`,
    `The champion has ${CONSTANTS.peakPower} W and ${CONSTANTS.wPrime / 1000} kJ, and reacts in ${FAIR.reactionSeconds} s.
A slower rider both sees the other and follows its wheel that late. Neither the changed rider nor its rival was trained
again, so these are the effects on the same tactics. Riders who knew of the change might gain or lose more.`,
  ];
}

/** The line breaks in this file's paragraphs fall badly once the figures are in. A table needs its own. */
const unwrapped = (block: string): string => (block.startsWith("|") ? block : block.replaceAll("\n", " "));

export const markdownOf = (answers: Answers, unequal?: Unequal): string =>
  `${[
    ...method(answers),
    ...leading(answers),
    ...firstLap(answers),
    ...jump(answers),
    "## Does the banking pay?",
    bankingAnswer(answers),
    height(answers),
    ablation(answers),
    ...retrained(answers),
    ...worth(answers),
    ...(unequal ? unequalSections(unequal) : []),
    "## The source's claims",
    `The [source](sprint.md) made these claims of scripted riders under the original rules. One that fails here may still
be true there. The tests are this page's reading of them, and no rider was trained for an order that a test gives it.`,
    table([["Claim", "It holds if", "Measured", "Verdict"], ...claimsOf(answers)]),
  ]
    .map(unwrapped)
    .join("\n\n")}\n`;

/** The text of the page and of its charts, by their paths within the docs folder. The page comes first. */
export async function answerFiles(answers: Answers, unequal?: Unequal): Promise<Record<string, string>> {
  return {
    [PAGE]: markdownOf(answers, unequal),
    [imagePath("race")]: await raceChart(answers.habits),
    [imagePath("jumps")]: await jumpChart(answers.habits),
    [imagePath("changes")]: await contestChart(changesOf(answers)),
  };
}
