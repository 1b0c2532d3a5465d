import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { eventually } from "../editor.ts";
import { editor, home, panel, step, stepUntrusted, SUM } from "./window.ts";

stepUntrusted("nothing runs until the folder is trusted", async () => {
  home.write({ spy: `#!/bin/sh\ntouch "$0.ran"\nexit 2\n`, "trust/a.py": SUM });
  execFileSync("chmod", ["+x", home.path("spy")]);
  editor.configure({ "judge.path": home.path("spy") });
  await editor.edit("trust/a.py");
  await editor.judge();
  await editor.shoot("untrusted");
  assert.ok(!existsSync(home.path("spy.ran")));
  await editor.trust();
  await eventually(() => assert.ok(existsSync(home.path("spy.ran"))));
});

step("a judge that is old or missing is explained", async () => {
  await editor.edit("trust/a.py");
  await panel.getByText("Your judge program is too old").waitFor();
  editor.configure({ "judge.path": home.path("nothing") });
  await panel.getByText("was not found").waitFor();
  await panel.getByText("cargo install").waitFor();
  await editor.shoot("missing");
  editor.configure({ "judge.path": "" });
  await panel.getByText("no cases yet").waitFor();
  assert.ok(!existsSync(home.path("problems")));
});
