import type { Notice, SourceState } from "../panel/protocol";
import { Reason } from "./case";
import { Cases } from "./cases";
import { Button, CauseLink, Icon, IconButton, Verdict } from "./controls";
import { count, size, time } from "./format";
import { send, SourceFile } from "./send";
import { Text } from "./text";

export function SourcePage({ state }: { state: SourceState }) {
  const { file, limits, notices, counterexample, undoable } = state;
  return (
    <SourceFile.Provider value={file} key={file}>
      <Header state={state} />
      <main>
        <div aria-live="polite">
          {notices.map((notice, index) => (
            <NoticeBox key={index} notice={notice} />
          ))}
        </div>
        {counterexample && <Counterexample found={counterexample} />}
        {limits && (state.caseCount > 0 || !counterexample) && <Cases state={state} />}
      </main>
      <footer>
        {undoable && (
          <div class="undo" role="status">
            <span>{undoable}</span>
            <Button look="link" action={{ do: "undo" }}>
              Undo
            </Button>
            <IconButton icon="close" label="Dismiss" action={{ do: "forgetUndo" }} />
          </div>
        )}
        <div class="pair">
          <Button look="secondary" action={{ do: "stress" }}>
            Find a failing input
          </Button>
          <Button look="secondary" action={{ do: "copy" }}>
            Copy for submission
          </Button>
        </div>
      </footer>
    </SourceFile.Provider>
  );
}

function Header({ state }: { state: SourceState }) {
  const { file, name, limits, work, tally, caseCount, judgesOnSave } = state;
  return (
    <header>
      <div class="line">
        <h1 class="name" title={file}>
          {name}
        </h1>
        {limits && (
          <span class="muted">
            {time(limits.timeMs)}, {size(limits.memoryKib * 1024)}
          </span>
        )}
      </div>
      {state.checkedBy && <div class="name muted">{state.checkedBy}</div>}
      <div class="line">
        <Button
          look={work || caseCount === 0 ? "secondary" : "primary"}
          icon={work ? "debug-stop" : "run-all"}
          action={{ do: work ? "stop" : "run" }}
        >
          {work ? "Stop" : "Judge all"}
        </Button>
        <button
          class="switch"
          role="switch"
          aria-checked={judgesOnSave}
          onClick={() => send({ panel: "toggleOnSave" })}
        >
          <Icon name="check" />
          On save
        </button>
      </div>
      <div class="line summary" role="status" aria-busy={work !== undefined}>
        <span class="name muted">
          {work ?? `${count(caseCount)} ${caseCount === 1 ? "case" : "cases"}`}
        </span>
        {tally.map(([code, number]) => (
          <Verdict key={code} code={code}>
            {count(number)}{" "}
          </Verdict>
        ))}
      </div>
    </header>
  );
}

function NoticeBox({ notice: { kind, text, causes, details, offersCopy } }: { notice: Notice }) {
  return (
    <div class={`notice ${kind}`}>
      <Icon name={kind} />
      <p>
        {text}{" "}
        {offersCopy && (
          <Button look="link" action={{ do: "copy", force: true }}>
            Copy anyway
          </Button>
        )}
      </p>
      {causes?.map((cause, index) => (
        <CauseLink key={index} cause={cause} />
      ))}
      {details && <pre tabIndex={0}>{details}</pre>}
    </div>
  );
}

function Counterexample({ found }: { found: NonNullable<SourceState["counterexample"]> }) {
  const { result, texts, note, guesses } = found;
  const difference = result.evidence?.difference;
  return (
    <section class="counterexample" aria-label="A failing input">
      <div class="line">
        <h2 class="name">A failing input</h2>
        <Verdict code={result.verdict} />
        <IconButton icon="close" label="Dismiss" action={{ do: "dropCounterexample" }} />
      </div>
      <Reason result={result} />
      <Text label="Input" preview={texts.input} />
      {texts.answer && (
        <Text label="Answer" preview={texts.answer} difference={difference?.expected} />
      )}
      {texts.output && <Text label="Output" preview={texts.output} difference={difference?.got} />}
      <p class="muted">{note}</p>
      {guesses.length > 0 && (
        <p>Check that it is valid. It rests on guesses: {guesses.join("; ")}.</p>
      )}
      <Button look="primary" action={{ do: "keepCounterexample" }}>
        Add as a case
      </Button>
    </section>
  );
}
