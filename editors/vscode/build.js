// Bundles the extension and its page into dist/, with the licences of what they contain.

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, outdir: "dist", target: "es2022" };
await build({
  ...common,
  entryPoints: ["src/extension.ts"],
  outExtension: { ".js": ".cjs" },
  platform: "node",
  external: ["vscode"],
});
await build({
  ...common,
  entryPoints: { webview: "src/webview/main.tsx" },
  loader: { ".ttf": "file" },
});

const licences = {
  judge: "../../LICENSE",
  Preact: "node_modules/preact/LICENSE",
  "Codicons, by Microsoft": "node_modules/@vscode/codicons/LICENSE",
};
const texts = Object.entries(licences).map(
  ([name, file]) => `# ${name}\n\n${readFileSync(file, "utf8")}`,
);
writeFileSync("dist/LICENSES.txt", texts.join("\n"));
