//! The big header is precompiled in the background, and changes no program.
#![cfg(not(target_os = "macos"))]

use crate::kit::{Dir, Run, eventually, needs};

/// With a compiler that logs what it reads. Most tests take a header that is quick to build.
struct Project(Dir);

impl Project {
    fn new(header: &str) -> Self {
        let dir = Dir::new();
        let (log, tool) = (dir.path("log"), dir.path("cxx"));
        let logged = format!("exec g++ -H \"$@\" 2> {log:?}");
        dir.script("cxx", &format!("case \"$*\" in *sol.cpp*) {logged};; esac\nexec g++ \"$@\""));
        dir.user_settings(&format!("[languages.cpp]\nprecompile = '{header}'\ntools = [{tool:?}]"));
        dir.case("1", "", "1");
        Self(dir)
    }

    /// Builds anew a program that must print 1, and tells whether the header was read as text.
    fn reads_header(&self, preamble: &str, value: &str) -> bool {
        let (dir, edit) = (&self.0, fastrand::u64(..));
        dir.file(
            "sol.cpp",
            format!("{preamble}\nint main() {{ printf(\"%d\", {value}); }} // {edit}"),
        );
        Run::of(dir.command("sol.cpp --json").env("JUDGE_CACHE_DIR", dir.path("cache"))).gets("AC");
        dir.read("log").contains("stddef.h")
    }

    fn count(&self, extension: &str) -> usize {
        let files = walkdir::WalkDir::new(self.0.path("cache")).into_iter().flatten();
        files.filter(|file| file.path().extension().is_some_and(|it| it == extension)).count()
    }
}

#[test]
fn the_header_serves_the_templates_that_people_use() {
    needs!("g++");
    let project = Project::new("cstdio");
    for (preamble, value, headers) in [
        ("\u{feff}/** mine */ // all\r\n#include <cstdio>", "1", 1),
        ("#include \"cstdio\"\n#include <cstdio>", "1", 1),
        // The library knows neither macro, so the same header will do.
        ("#define ll long long\n#define ONE \\\n 1\n#include <cstdio>", "ONE", 1),
        ("#ifndef LOCAL\n#pragma GCC optimize(\"O3\")\n#endif\n#include <cstdio>", "1", 2),
        ("#define _GLIBCXX_DEBUG\n#include <cstdio>", "_GLIBCXX_ASSERTIONS", 3),
        ("#ifdef LOCAL\n#include \"log\"\n#else\n#include <cstdio>\n#endif", "1", 3),
    ] {
        eventually(preamble, || !project.reads_header(preamble, value));
        assert_eq!(project.count("gch"), headers, "{preamble}");
    }
}

#[test]
fn the_real_header_is_precompiled_after_a_pragma() {
    needs!("g++");
    let project = Project::new("bits/stdc++.h");
    let preamble = "#pragma GCC optimize(\"O3,unroll-loops\")\n#include <bits/stdc++.h>";
    // Each build without it takes long, and would hold up the background.
    assert!(project.reads_header(preamble, "1"));
    eventually("it is being made", || project.count("gch") == 1);
    eventually("it is used", || !project.reads_header(preamble, "1"));
}

#[test]
fn a_preamble_that_would_mean_something_else_is_not_precompiled() {
    needs!("g++");
    let project = Project::new("cstdio");
    let pragma = "#pragma GCC optimize(\"O3\")";
    let guarded =
        format!("#ifndef GUARD\n#define GUARD\n{pragma}\n#include <cstdio>\nint one = 1;\n#endif");
    let own = format!("{pragma}\n#include \"one.h\"\n#include <cstdio>");
    project.0.file("one.h", "int one = 1;");
    for round in 0..2 {
        assert!(project.reads_header(&guarded, "one") && project.reads_header(&own, "one"));
        // A header that was asked for later is ready, so the background has had its chance.
        let later = format!("{pragma}\n#define ROUND {round}\n#include <cstdio>");
        eventually(&later, || !project.reads_header(&later, "1"));
    }
}
