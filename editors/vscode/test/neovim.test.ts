// The manual's recipes for Neovim and Vim, in a real nvim.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { MISTAKES, recipe } from "./manual.ts";
import { Home } from "./server.ts";

const home = new Home();
after(() => home.remove());
home.write({
  ...MISTAKES,
  "1.in": "",
  "1.out": "1\n",
  "wrong one.py": "print(2)",
  "right.py": "print(1)",
});

const REPORT = `
  vim.wait(120000, function() return vim.fn.getqflist({ title = 0 }).title ~= "" end)
  local places = vim.iter(vim.fn.getqflist()):filter(function(it) return it.valid == 1 end)
  local lines = places:map(function(it)
    return it.lnum > 0 and vim.fs.basename(vim.fn.bufname(it.bufnr)) .. ":" .. it.lnum or it.text
  end)
  vim.fn.writefile(lines:totable(), "quickfix")`;

function quickfix(language: "lua" | "vim", command: string, file: string): string[] {
  home.write({ [`../init.${language}`]: recipe(language), "../report.lua": REPORT });
  const [init, report] = [home.path(`../init.${language}`), home.path("../report.lua")];
  const args = [
    "--headless",
    "--clean",
    "-n",
    "-u",
    init,
    file,
    "-c",
    command,
    "-S",
    report,
    "-c",
    "qa!",
  ];
  execFileSync("nvim", args, { cwd: home.work, env: home.env, stdio: "pipe" });
  return readFileSync(home.path("quickfix"), "utf8").split("\n").slice(0, -1);
}

test(":Judge lists the line of each mistake, and each failed case", () => {
  for (const file of Object.keys(MISTAKES))
    assert.equal(quickfix("lua", "Judge", file)[0], `${file}:2`);
  assert.deepEqual(quickfix("lua", "Judge", "wrong one.py"), [
    "WA 1: line 1, token 1: expected 1, got 2",
  ]);
  assert.deepEqual(quickfix("lua", "Judge", "right.py"), []);
});

test("F5 finds the line of each mistake", () => {
  for (const file of Object.keys(MISTAKES))
    assert.equal(quickfix("vim", String.raw`execute "silent normal \<F5>"`, file)[0], `${file}:2`);
});
