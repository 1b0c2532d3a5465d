import type { Storage } from "../files/storage";
import type { Marks } from "../marks";
import type { Source } from "../source";

/** What an action works with. */
export interface Context {
  source: Source;
  marks: Marks;
  storage: Storage;
}
