// A code-server on loopback, with the packaged extension, and a home that is thrown away.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const REPOSITORY = resolve(import.meta.dirname, "../../..");
export const JUDGE = process.env.JUDGE ?? join(REPOSITORY, "target/debug/judge");

const QUIET_EDITOR = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "debug.toolBarLocation": "docked",
  "terminal.integrated.gpuAcceleration": "off",
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "json.schemaDownload.enable": false,
};

/** A folder for the files of a test, and the environment that keeps `judge` inside it. */
export class Home {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "judge-editors-")));
  readonly work = join(this.root, "my contest");
  readonly env = {
    ...process.env,
    JUDGE_CACHE_DIR: join(this.root, "cache"),
    XDG_CONFIG_HOME: join(this.root, "config"),
    XDG_DATA_HOME: join(this.root, "data"),
    PATH: `${dirname(JUDGE)}:${process.env.PATH ?? ""}`,
  };

  constructor() {
    // Behind a link, `judge` and the editor have different names for each file.
    mkdirSync(join(this.root, "linked"));
    symlinkSync("linked", this.work);
    this.write({
      "../config/judge/judge.toml": "isolation = 'off'\nlanguages.cpp.precompile = ''",
    });
  }

  path(name: string): string {
    return join(this.work, name);
  }

  write(files: Record<string, string | Buffer>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}

export async function startServer(home: Home, settings: Record<string, unknown>) {
  const configure = (changes: Record<string, unknown>) => {
    const text = JSON.stringify({ ...QUIET_EDITOR, ...Object.assign(settings, changes) });
    // The path of a program is a setting of the machine.
    for (const scope of ["User", "Machine"]) {
      home.write({ [`../data/code-server/${scope}/draft`]: text });
      const folder = home.path(`../data/code-server/${scope}`);
      renameSync(join(folder, "draft"), join(folder, "settings.json"));
    }
  };
  configure({});
  // No marketplace, and our `PATH` instead of that of a login shell.
  const env = { ...home.env, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
  const vsix = join(import.meta.dirname, "../judge.vsix");
  execFileSync("code-server", ["--install-extension", vsix], { env, stdio: "pipe" });

  const flags = [
    "--bind-addr=127.0.0.1:0",
    "--auth=none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  const server = spawn("code-server", flags, {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const url = await new Promise<string>((resolve, reject) => {
    server.on("exit", () => reject(new Error("code-server did not start")));
    createInterface({ input: server.stdout }).on("line", (line) => {
      const found = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
      if (found) resolve(found[0]);
    });
  });
  // The whole group, with the extension hosts and whatever they started, also if the test dies.
  const kill = () => server.pid !== undefined && process.kill(-server.pid, "SIGKILL");
  process.on("exit", kill).on("SIGTERM", () => process.exit(1));
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await once(server, "exit");
  };
  return { url, configure, stop };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
