import { useEffect, useRef } from "preact/hooks";
import type { CaseResult } from "../judge/events";
import type { CaseState, Side, Texts } from "../panel/protocol";
import { Button, CauseLink, Icon, IconButton, Verdict } from "./controls";
import { size, time } from "./format";
import { useAct } from "./send";
import { Text } from "./text";

export function Case({ state }: { state: CaseState }) {
  const { name, result, texts, isRunning, isStale, isFirstFailure } = state;
  const act = useAct();
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isFirstFailure) item.current?.scrollIntoView({ block: "nearest" });
  }, [isFirstFailure]);
  return (
    <li class={`case ${isStale ? "stale" : ""}`} aria-label={name} ref={item}>
      <div class="row">
        <button
          class="heading"
          title={name}
          aria-expanded={texts !== undefined}
          onClick={() => act({ do: "toggle", case: name })}
        >
          <Icon name={texts ? "chevron-down" : "chevron-right"} />
          <span class="name">{name}</span>
          {result?.verdict === "AC" && result.hint && (
            <span class="close-call" role="img" title={result.hint}>
              <Icon name="warning" />
            </span>
          )}
          {result && result.verdict !== "SKIP" && (
            <span class="usage muted">
              <span>{time(result.cpu_ms)}</span> <span>{size(result.memory_kib * 1024)}</span>
            </span>
          )}
          <span class="status">
            {isRunning ? (
              <Icon name="loading codicon-modifier-spin" />
            ) : (
              result && <Verdict code={result.verdict} />
            )}
          </span>
        </button>
        <IconButton icon="play" label="Run this case" action={{ do: "run", case: name }} />
      </div>
      {texts && <Details state={state} texts={texts} />}
    </li>
  );
}

export function Reason({ result: { message, hint } }: { result: CaseResult }) {
  return (
    <>
      {message && <p class="reason">{message}</p>}
      {hint && <p class="muted">{hint}</p>}
    </>
  );
}

function Details({ state, texts }: { state: CaseState; texts: Texts }) {
  const { name, result, cause, isEditable, takesAnswer, isStale, isNew } = state;
  const act = useAct();
  const details = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isNew) return;
    details.current?.querySelector("textarea")?.focus();
    details.current?.scrollIntoView({ block: "nearest" });
    act({ do: "focused" });
  }, [isNew]);

  const { difference, test } = (isStale ? undefined : result?.evidence) ?? {};
  const transcript = result?.evidence?.transcript;
  const write = (side: "input" | "answer") => (text: string) => {
    act({ do: "write", case: name, side, text });
  };
  const open = (side: Side) =>
    texts[side] && (
      <IconButton
        icon="go-to-file"
        label={`Open the ${side}`}
        action={{ do: "open", case: name, side }}
      />
    );
  return (
    <div class="details" ref={details}>
      {result && <Reason result={result} />}
      {cause && <CauseLink cause={cause} />}
      {test && <Text label={`Test ${test.number} of ${test.of}`} preview={{ text: test.input }} />}
      <Text
        label="Input"
        preview={texts.input}
        onEdit={isEditable && texts.input ? write("input") : undefined}
      >
        {open("input")}
      </Text>
      <Text
        label="Answer"
        preview={texts.answer}
        difference={difference?.expected}
        placeholder="(none, so nothing is checked)"
        onEdit={takesAnswer ? write("answer") : undefined}
      >
        {open("answer")}
      </Text>
      {transcript && <Text label="Dialogue" preview={{ text: transcript }} />}
      {texts.output && !transcript && (
        <Text label="Output" preview={texts.output} difference={difference?.got}>
          {takesAnswer && result?.verdict !== "AC" && (
            <IconButton
              icon="arrow-up"
              label="Take the output as the answer"
              action={{ do: "takeOutput", case: name }}
            />
          )}
          {texts.answer && (
            <IconButton
              icon="diff"
              label="Compare with the answer"
              action={{ do: "diff", case: name }}
            />
          )}
          {open("output")}
        </Text>
      )}
      {texts.stderr && (
        <Text label="Stderr" preview={texts.stderr}>
          {open("stderr")}
        </Text>
      )}
      <div class="tools">
        <Button look="link" icon="debug-alt-small" action={{ do: "debug", case: name }}>
          Debug this case
        </Button>
        <span class="buttons">
          {!isEditable && (
            <span class="muted" title="It belongs to a zip, a package or another tool.">
              read-only
            </span>
          )}
          {state.canDuplicate && (
            <IconButton
              icon="copy"
              label="Duplicate this case"
              action={{ do: "duplicate", case: name }}
            />
          )}
          {isEditable && (
            <IconButton
              icon="trash"
              label="Delete this case"
              action={{ do: "delete", case: name }}
            />
          )}
        </span>
      </div>
    </div>
  );
}
