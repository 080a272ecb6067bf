import { expect, test } from "vitest";
import { draftOn } from "../../env/sprint/formulas.ts";
import { lookUp, modelOf } from "../../env/sprint/model.ts";
import { fairSlipstreamEdge, slipstreamEdge, spotAt } from "../../web/sprint-game/geometry.ts";

test("the drawn slipstream and track are the engine's", () => {
  for (const [gap, across] of slipstreamEdge(0.04)) expect(draftOn(gap, across)).toBeCloseTo(0.04, 9);
  const { draftAlong, cellsPerMetreAlong, draftAcross, cellsPerMetreAcross } = modelOf(undefined, "fair");
  for (const [gap, across] of fairSlipstreamEdge(0.08)) {
    const share =
      lookUp(draftAlong, gap * cellsPerMetreAlong) * lookUp(draftAcross, Math.abs(across) * cellsPerMetreAcross);
    expect(share).toBeCloseTo(0.08, 3);
  }
  for (let position = -2; position < 502; position += 0.25) {
    const [here, next] = [spotAt(position, 0), spotAt(position + 0.25, 0)];
    expect(Math.hypot(next.x - here.x, next.y - here.y)).toBeCloseTo(0.25, 4);
  }
});
