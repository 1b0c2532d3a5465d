// The window that the tests share. Each works in a folder of its own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { eventually, startEditor } from "../editor.ts";

export const editor = await startEditor();
export const { home, page, panel } = editor;
after(() => editor.close());

export const SUM = "print(sum(map(int, input().split())))\n";

export const read = (name: string) => readFileSync(home.path(name), "utf8");

export const text = (name: string, label: string) =>
  editor.case(name).getByRole("textbox", { name: label });

export const holds = (name: string, label: string, value: string) =>
  eventually(async () => assert.equal(await text(name, label).inputValue(), value));

export function stepUntrusted(name: string, body: () => Promise<void>): void {
  void test(name, async () => {
    try {
      await body();
    } catch (error) {
      await editor.shoot(`failed: ${name}`);
      throw error;
    }
  });
}

/** Trusts the folder if no test has yet, so that each can be run alone. */
export function step(name: string, body: () => Promise<void>): void {
  stepUntrusted(name, async () => {
    if (await panel.getByText("until you trust it").isVisible()) await editor.trust();
    await body();
  });
}
