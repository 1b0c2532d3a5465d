// One text of a case. A `pre` lies under the text area, to give it its height and to mark a word.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Line } from "../judge/events";
import type { Preview } from "../panel/protocol";
import { size } from "./format";

interface Props {
  label: string;
  preview: Preview | undefined;
  /** Where it first differs from the other text. */
  difference?: Line | null | undefined;
  placeholder?: string;
  onEdit?: ((text: string) => void) | undefined;
  /** The buttons beside the label. */
  children?: ComponentChildren;
}

export function Text({ label, preview, difference, placeholder, onEdit, children }: Props) {
  // While the user types, the file lags behind.
  const [draft, setDraft] = useState<string>();
  const text = draft ?? preview?.text ?? "";
  const wholeSize = draft === undefined ? preview?.wholeSize : undefined;
  // Saving only the start, or bytes that could not be decoded, would damage the file.
  const isWhole = draft !== undefined || (wholeSize === undefined && !text.includes("\ufffd"));
  const parts = difference ? splitAt(text, difference) : undefined;

  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const mark = box.current?.querySelector("mark");
    if (mark) box.current?.scrollTo({ top: mark.offsetTop - box.current.clientHeight / 2 });
  }, [difference?.number, difference?.column]);

  return (
    <div data-text={label}>
      <div class="label">
        <span>{label}</span>
        {wholeSize !== undefined && <span class="muted">the start of {size(wholeSize)}</span>}
        <span class="buttons">{children}</span>
      </div>
      <div class="box" ref={box} tabIndex={-1}>
        <div class="layers">
          <pre aria-hidden="true">
            {parts ? [parts[0], <mark key="mark">{parts[1]}</mark>, parts[2]] : text}
            {"\n"}
          </pre>
          <textarea
            aria-label={label}
            rows={1}
            spellcheck={false}
            value={text}
            placeholder={preview ? "(empty)" : placeholder}
            readOnly={!onEdit || !isWhole}
            onInput={({ currentTarget: { value } }) => {
              setDraft(value);
              onEdit?.(value);
            }}
            onBlur={() => setDraft(undefined)}
          />
        </div>
      </div>
      {difference && !parts && (
        <p class="beyond">
          <span class="muted">Line {difference.number}: </span>
          <mark>{difference.text}</mark>
        </p>
      )}
    </div>
  );
}

/** The text before the word at `place`, the word, and the rest. Nothing if the text ends earlier. */
function splitAt(text: string, { number, column }: Line): [string, string, string] | undefined {
  const lines = text.split("\n");
  const line = lines[number - 1];
  const bytes = new TextEncoder().encode(line);
  if (line === undefined || (column ?? 1) > bytes.length + 1) return undefined;
  const at = new TextDecoder().decode(bytes.subarray(0, (column ?? 1) - 1), {
    stream: true,
  }).length;
  const start = line.slice(0, at).search(/(?<!\S)\S*$/);
  const word = /^\s*\S*/.exec(line.slice(start))?.[0] ?? "";
  const offset = lines.slice(0, number - 1).reduce((sum, { length }) => sum + length + 1, start);
  return [text.slice(0, offset), word, text.slice(offset + word.length)];
}
