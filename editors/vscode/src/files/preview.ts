// The start of a file of any size, as text for the panel.

import { open } from "node:fs/promises";
import type { Preview } from "../panel/protocol";

const MOST_BYTES = 16 * 1024;

export async function preview(file: string): Promise<Preview> {
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(MOST_BYTES), 0, MOST_BYTES, 0);
    const isCut = size > bytesRead;
    const text = decode(buffer.subarray(0, bytesRead), isCut);
    return { ...previewText(text), ...(isCut && { wholeSize: size }) };
  } finally {
    await handle.close();
  }
}

/** As `judge` reads a case: with no byte-order mark, and with plain line ends. */
export function decode(bytes: Buffer, isCut = false): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes, { stream: isCut }).replaceAll("\r\n", "\n");
}

/** Leaves out the last line end, which `fileText` puts back. */
export function previewText(text: string): Preview {
  return { text: text.replace(/(?<=[^\n])\n$/, "") };
}

export function fileText(typed: string): string {
  return typed === "" || typed.endsWith("\n") ? typed : `${typed}\n`;
}
