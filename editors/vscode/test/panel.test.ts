// The packaged extension in a real editor. These are modules of one test, because each further
// editor would take long to start.

import "./panel/setup.ts";
import "./panel/cases.ts";
import "./panel/judging.ts";
import "./panel/contest.ts";
import "./panel/debugging.ts";
import "./panel/task.ts";
