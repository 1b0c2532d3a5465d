// Drives the editor in a browser, as a user would. Every step waits for what it needs.

import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium, type Locator } from "playwright-core";
import { freePort, Home, startServer } from "./server.ts";

/** Only keeps a failure from hanging. */
const DEADLINE_MS = Number(process.env.DEADLINE_MS ?? 90_000);

export type Editor = Awaited<ReturnType<typeof startEditor>>;

export async function eventually(check: () => unknown): Promise<void> {
  for (const deadline = Date.now() + DEADLINE_MS; ;) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await setTimeout(50);
  }
}

export async function startEditor(settings: Record<string, unknown> = {}) {
  const [home, port] = [new Home(), await freePort()];
  const server = await startServer(home, {
    "judge.port": port,
    "workbench.colorTheme": "Dark Modern",
    ...settings,
  });
  const browser = await chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const page = await browser.newPage({
    viewport: { width: 1280, height: 760 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
  });
  page.setDefaultTimeout(DEADLINE_MS);
  await page.goto(`${server.url}/?folder=${encodeURIComponent(home.work)}`);
  await page.getByRole("tab", { name: "Judge" }).click();
  const panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await panel.locator(".welcome").waitFor();

  const pick = async (typed: string, label: string) => {
    await page.locator(".command-center-center").click();
    await page.locator(".quick-input-box input").fill(typed);
    await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: label }).click();
  };
  const edit = async (name: string) => {
    await pick(home.path(name), basename(name));
    const uri = encodeURI(home.path(name));
    await page.locator(`.monaco-editor.focused[data-uri$="${uri}"]`).waitFor();
  };
  return {
    home,
    page,
    panel,
    port,
    configure: server.configure,
    edit,
    async trust() {
      await button(panel, "Manage workspace trust").click();
      await button(page, "Trust").click();
      await page.getByText("You trust this folder").waitFor();
      await page
        .locator(".monaco-modal-editor-block")
        .getByRole("button", { name: /^Close/ })
        .first()
        .click();
    },
    command: (title: string) => pick(`>${title}`, title),
    /** Writes the files, and opens the first, which is a source. */
    async open(files: Record<string, string | Buffer>) {
      home.write(files);
      const [name = ""] = Object.keys(files);
      await edit(name);
      await panel.getByTitle(home.path(name), { exact: true }).waitFor();
    },
    /** Replaces the text of the open file, and does not save. */
    async type(text: string) {
      await page.locator(".editor-instance .view-lines").click();
      await page.keyboard.press("Control+A");
      await page.keyboard.insertText(text);
      await page.locator(".tab.active.dirty").waitFor();
    },
    judge: () => page.keyboard.press("Control+Alt+J"),
    case: (name: string) => panel.getByRole("listitem", { name, exact: true }),
    /** Waits until nothing runs, and the header has these counts of verdicts. */
    async tally(counts: string) {
      const hasText = new RegExp(`cases?${counts.replaceAll(", ", "")}$`);
      await panel.locator('.summary[aria-busy="false"]', { hasText }).waitFor();
    },
    /** With SCREENSHOTS naming a folder, each state is saved there for a person to look at. */
    async shoot(name: string) {
      if (!process.env.SCREENSHOTS) return;
      await page.mouse.move(0, 0);
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
    async close() {
      await browser.close();
      await server.stop();
      home.remove();
    },
  };
}

export function button(within: Pick<Locator, "getByRole">, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}
