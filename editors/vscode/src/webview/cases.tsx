import type { SourceState } from "../panel/protocol";
import { Case } from "./case";
import { Button } from "./controls";
import { count } from "./format";
import { send } from "./send";

export function Cases({ state: { cases, caseCount, cannotAdd } }: { state: SourceState }) {
  if (caseCount === 0) {
    return (
      <div class="welcome">
        <p>This file has no cases yet.</p>
        {cannotAdd ?? (
          <Button look="primary" action={{ do: "add" }}>
            Add a case
          </Button>
        )}
        <p class="muted">
          Competitive Companion can also send a problem from your browser, with its samples.
        </p>
      </div>
    );
  }
  return (
    <>
      <ul onKeyDown={moveWithArrows}>
        {cases.map((state) => (
          <Case key={state.name} state={state} />
        ))}
      </ul>
      <div class="tools more">
        {cannotAdd === undefined && (
          <Button look="link" icon="add" action={{ do: "add" }}>
            Add a case
          </Button>
        )}
        {cases.length < caseCount && (
          <button class="link" onClick={() => send({ panel: "showMore" })}>
            Show more ({count(caseCount - cases.length)} left)
          </button>
        )}
      </div>
    </>
  );
}

/** As in the editor's own trees. */
function moveWithArrows(event: KeyboardEvent): void {
  const headings = [...document.querySelectorAll<HTMLElement>(".heading")];
  const index = headings.findIndex((heading) => heading === event.target);
  const heading = headings[index];
  if (!heading) return;
  const next = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: headings.length - 1 }[
    event.key
  ];
  if (next !== undefined) headings[next]?.focus();
  else if (event.key === (heading.ariaExpanded === "true" ? "ArrowLeft" : "ArrowRight"))
    heading.click();
  else return;
  event.preventDefault();
}
