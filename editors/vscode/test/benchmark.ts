// How much later the panel shows the first verdict than the command line prints it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { startEditor } from "./editor.ts";
import { JUDGE } from "./server.ts";

const ROUNDS = 41;
// Its output differs each time, which tells a new verdict from the one before.
const SOLUTION =
  '#include <stdio.h>\n#include <unistd.h>\nint main() { printf("%d", getpid()); }\n';

const editor = await startEditor();
const { home, page, panel } = editor;

async function commandLine(): Promise<number> {
  const start = performance.now();
  const judge = spawn(JUDGE, ["run", "--events", "a.c"], { cwd: home.work, env: home.env });
  let end = NaN;
  createInterface({ input: judge.stdout }).on("line", (line) => {
    if (line.includes('"case_ended"')) end = performance.now();
  });
  await once(judge, "close");
  return end - start;
}

/** Both times are taken in the browser: at the key, and at the frame that shows the verdict. */
async function keyPress(): Promise<number> {
  const pressed = await page.evaluateHandle(() => ({
    at: new Promise<number>((resolve) => {
      addEventListener(
        "keydown",
        ({ code }) => {
          if (code === "KeyJ") resolve(Date.now());
        },
        { capture: true },
      );
    }),
  }));
  const shown = await panel.locator("[data-text=Output] pre").evaluateHandle((output) => ({
    at: new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => requestAnimationFrame(() => resolve(Date.now())));
      observer.observe(output, { characterData: true, childList: true, subtree: true });
    }),
  }));
  await editor.judge();
  const time = (await shown.evaluate(({ at }) => at)) - (await pressed.evaluate(({ at }) => at));
  await editor.tally("1 RAN");
  return time;
}

function summary(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * sorted.length)]?.toFixed(0) ?? "";
  return `median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms`;
}

try {
  await editor.trust();
  await editor.open({ "a.c": SOLUTION, "1.in": "" });
  await editor.judge();
  await editor.tally("1 RAN");
  const rounds: [number, number][] = [];
  while (rounds.length < ROUNDS) {
    // A person does not press the key again at once.
    await page.waitForTimeout(300);
    rounds.push([await commandLine(), await keyPress()]);
  }
  console.log(`command line: ${summary(rounds.map(([time]) => time))}`);
  console.log(`panel:        ${summary(rounds.map(([, time]) => time))}`);
  console.log(`difference:   ${summary(rounds.map(([line, key]) => key - line))}`);
} finally {
  await editor.close();
}
