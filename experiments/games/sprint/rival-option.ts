/** A spec may name a policy in a file as a rival. The run stores the file's hash, and each trial loads the file. */
import { InputError } from "../../../env/core/errors.ts";
import type { SprintOptions } from "../../../env/sprint/options.ts";
import type { SprintPolicy } from "../../../env/sprint/view.ts";
import { checkGame, codeFileSchema, loadPolicy, splitReference } from "../../spec/code.ts";
import { findCode } from "../../spec/file-references.ts";
import type { FileOption, OwnGame } from "../game.ts";
import { asRival } from "./races.ts";

export const RIVAL_OPTION: FileOption = {
  async embed(rival, context) {
    if (typeof rival === "function") throw new InputError('a spec is data: name a rival as "file.mjs#name"');
    const stored = codeFileSchema.loose().safeParse(rival);
    if (stored.success) return findCode(stored.data, context);
    const reference = typeof rival === "string" ? splitReference(rival) : undefined;
    if (!reference) return rival;
    const file = findCode(reference.path, context);
    return { ...file, policy: (await loadPolicy(context.code[file.sha256], reference.name)).name };
  },
};

export const RIVAL_CODE: OwnGame["optionCode"] = {
  files: (options) =>
    (options as SprintOptions).rivals.map(({ rival }) => rival).filter((rival) => typeof rival === "object"),

  async load(options, code) {
    const rivals = (options as SprintOptions).rivals.map(async (lineup) => {
      if (typeof lineup.rival !== "object") return lineup;
      const { sha256, policy: wanted } = lineup.rival;
      const { name, policy } = await loadPolicy(code[sha256], wanted, sha256);
      checkGame(name, policy, "Sprint-v1");
      return { ...lineup, rival: asRival({ name, policy: policy as SprintPolicy }) };
    });
    return { ...options, rivals: await Promise.all(rivals) };
  },
};
