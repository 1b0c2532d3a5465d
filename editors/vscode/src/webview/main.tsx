// The page in the side bar. It draws each state that the extension sends, and keeps none.

import "@vscode/codicons/dist/codicon.css";
import "./controls.css";
import "./layout.css";
import "./case.css";

import { render } from "preact";
import type { State } from "../panel/protocol";
import { send } from "./send";
import { SourcePage } from "./source";
import { Welcome } from "./welcome";

window.addEventListener("message", ({ data: state }: MessageEvent<State>) => {
  const page =
    state.kind === "source" ? <SourcePage state={state} /> : <Welcome obstacle={state.kind} />;
  render(page, document.body);
});
send({ panel: "ready" });
