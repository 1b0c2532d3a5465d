import type { ComponentChildren } from "preact";
import { isFailure } from "../judge/events";
import type { Action, Cause } from "../panel/protocol";
import { useAct } from "./send";

const VERDICTS: Record<string, string> = {
  AC: "Accepted",
  WA: "Wrong answer",
  PE: "Presentation error",
  PC: "Partly correct",
  TLE: "Time limit exceeded",
  MLE: "Memory limit exceeded",
  OLE: "Output limit exceeded",
  RE: "Runtime error",
  CE: "Compile error",
  JE: "The checker or the interactor failed",
  RAN: "Ran, with no answer to check",
  SKIP: "Skipped",
};

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function IconButton({
  icon,
  label,
  action,
}: {
  icon: string;
  label: string;
  action: Action;
}) {
  const act = useAct();
  return (
    <button class="icon" title={label} aria-label={label} onClick={() => act(action)}>
      <Icon name={icon} />
    </button>
  );
}

interface ButtonProps {
  look: "primary" | "secondary" | "link";
  action: Action;
  icon?: string;
  children: ComponentChildren;
}

export function Button({ look, action, icon, children }: ButtonProps) {
  const act = useAct();
  return (
    <button class={look} onClick={() => act(action)}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function CauseLink({ cause }: { cause: Cause }) {
  const place = [cause.file.split(/[\\/]/).at(-1), cause.line].filter(Boolean).join(":");
  return (
    <p class="cause">
      <Button look="link" action={{ do: "openCause", cause }}>
        {place}: {cause.message}
      </Button>
    </p>
  );
}

export function Verdict({ code, children }: { code: string; children?: ComponentChildren }) {
  const tone = code === "AC" ? "passed" : isFailure(code) ? "failed" : "neutral";
  return (
    <span class={`verdict ${tone}`} title={VERDICTS[code]}>
      {children}
      {code}
    </span>
  );
}
