import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Action, Message } from "../panel/protocol";

declare function acquireVsCodeApi(): { postMessage(message: Message): void };

const editor = acquireVsCodeApi();

export function send(message: Message): void {
  editor.postMessage(message);
}

/** The source that the page is about. */
export const SourceFile = createContext("");

export function useAct(): (action: Action) => void {
  const file = useContext(SourceFile);
  return (action) => {
    send({ file, action });
  };
}
