// What the page says while there is no source to show.

import type { Message, Obstacle } from "../panel/protocol";
import { send } from "./send";

export function Welcome({ obstacle }: { obstacle: Obstacle }) {
  return <div class="welcome">{content(obstacle)}</div>;
}

function content(obstacle: Obstacle) {
  switch (obstacle) {
    case "noSource":
      return (
        <>
          <p>Open a solution to see its cases.</p>
          <p class="muted">
            Competitive Companion can also send a problem from your browser, with its samples.
          </p>
        </>
      );
    case "untrusted":
      return (
        <>
          <p>
            Judging compiles and runs the code in this folder, so nothing runs until you trust it.
          </p>
          {button("primary", "trust", "Manage workspace trust")}
        </>
      );
    case "missing":
      return install("The judge program was not found.");
    case "old":
      return install("Your judge program is too old for this extension.");
    case "new":
      return <p>This extension is too old for your judge program. Build and install it again.</p>;
  }
}

function install(trouble: string) {
  return (
    <>
      <p>{trouble}</p>
      <p>To install it, get Rust from rustup.rs, and run this in the newest checkout of judge:</p>
      <pre>cargo install --locked --path judge</pre>
      {button("primary", "retry", "Try again")}
      {button("secondary", "setPath", "Set the path of judge")}
    </>
  );
}

function button(look: string, panel: Extract<Message, { panel: string }>["panel"], label: string) {
  return (
    <button class={look} onClick={() => send({ panel })}>
      {label}
    </button>
  );
}
