// The packaged extension in a real editor. These are modules of one test, because each further
// editor would take long to start.

import "./panel/setup.ts";
import "./panel/cases.ts";
import "./panel/judging.ts";
import "./panel/debugging.ts";
// Last, because it makes the folder a workspace, whose `testdata/a` every `a.py` would take.
import "./panel/contest.ts";
