import { Console } from "node:console";
import { InputError } from "../../env/core/errors.ts";
import { createFrameReader, encodeFrame } from "../../experiments/bridge/frames.ts";
import { createSession, GREETING } from "../../experiments/bridge/session.ts";
import type { Command } from "../cli/command.ts";

export const serve: Command = {
  usage: "serve",
  summary: "Serve an environment over stdin and stdout, for the Python package",
  options: {},
  examples: [["derny serve", "What gymnasium.make() starts; it ends when its stdin closes"]],
  async run() {
    const { stdin, stdout, stderr } = process;
    if (stdin.isTTY) throw new InputError("serve talks to a program, not a terminal; see docs/python.md");
    // What a rival's policy prints must not land among the frames.
    globalThis.console = new Console(stderr);
    // The client died before it read its answer.
    stdout.on("error", () => process.exit());
    const framesIn = createFrameReader();
    const answer = createSession();
    stdout.write(encodeFrame(GREETING));
    for await (const chunk of stdin) {
      for (const request of framesIn(chunk)) stdout.write(encodeFrame(await answer(request)));
    }
    await new Promise((flushed) => stdout.write("", flushed));
    // A timer in a rival's file must not outlive the client.
    process.exit();
  },
};
