import { sum } from "../../env/core/math.ts";
import { indent, literal, type PolicyAbout, type PolicySource, policyExpression } from "./source.ts";

export interface Member {
  name: string;
  source: PolicySource;
}

/** Lesser members would only lengthen the file. */
const LEAST_SHARE = 0.005;

/** A sprint policy that picks one member for the whole race, by the race's `coin`. */
export function mixtureSource(
  members: readonly Member[],
  mixture: readonly number[],
  environment: string,
): PolicySource {
  const kept = members
    .map((member, i) => ({ ...member, share: mixture[i] }))
    .filter(({ share }) => share >= LEAST_SHARE);
  const total = sum(kept.map(({ share }) => share));
  const entries = kept.map(({ name, source, share }) =>
    indent(`{ name: ${literal(name)}, share: ${(share / total).toFixed(4)}, policy: ${policyExpression(source)} },`),
  );
  return `const members = [
${entries.join("\n")}
];
function policy(race) {
  let i = 0;
  for (let left = race.coin - members[0].share; left >= 0 && i < members.length - 1; ) left -= members[++i].share;
  return members[i].policy(race);
}
policy.about = ${literal({ environment, champion: true } satisfies PolicyAbout)};`;
}
