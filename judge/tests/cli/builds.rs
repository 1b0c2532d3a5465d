//! The cache: nothing stale runs, and nothing is built twice.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;

use walkdir::WalkDir;

use crate::kit::{Dir, Run, needs};

/// With a private cache, and a C compiler that counts its builds.
struct Project(Dir);

impl Project {
    fn new() -> Self {
        let dir = Dir::new();
        dir.file(
            "sol.c",
            "#include <stdio.h>\n#include \"my lib/n.h\"\nint main() { printf(\"%d\", N); }",
        );
        dir.file("my lib/n.h", "#define N 1").case("1", "", "1").file("builds", "");
        let project = Self(dir);
        project.compiler("", "");
        project
    }

    fn compiler(&self, own_flags: &str, settings: &str) {
        let dir = &self.0;
        dir.script(
            "bin/cc",
            &format!(
                "case \"$*\" in *sol.c*) echo >> {:?};; esac\nexec gcc {own_flags} \"$@\"",
                dir.path("builds")
            ),
        );
        dir.file(
            "judge.toml",
            format!("{settings}\nlanguages.c.tools = [{:?}]", dir.path("bin/cc")),
        );
    }

    fn judge(&self, arguments: &str) -> Run {
        Run::of(self.0.command(arguments).env("JUDGE_CACHE_DIR", self.0.path("cache")))
    }

    fn gets(&self, verdict: &str, builds: usize) {
        self.judge("sol.c --json").gets(verdict);
        assert_eq!(self.0.read("builds").len(), builds);
    }

    fn cached(&self, name: &str) -> Vec<PathBuf> {
        let files = WalkDir::new(self.0.path("cache")).into_iter().flatten();
        files.filter(|file| file.file_name() == name).map(|file| file.into_path()).collect()
    }
}

#[test]
fn contents_decide_what_is_rebuilt_and_times_do_not() {
    needs!("gcc");
    let project = Project::new();
    project.gets("AC", 1);
    project.0.file("my lib/n.h", "#define N 1");
    project.gets("AC", 1);
    let header = project.0.path("my lib/n.h");
    let before = header.metadata().unwrap().modified().unwrap();
    fs::write(&header, "#define N 2").unwrap();
    File::open(header).unwrap().set_modified(before).unwrap();
    project.gets("WA", 2);
}

#[test]
fn a_header_that_appears_earlier_on_the_search_path_rebuilds() {
    needs!("gcc");
    let project = Project::new();
    project.compiler("", "include = ['shared']");
    fs::remove_file(project.0.path("my lib/n.h")).unwrap();
    project.0.file("shared/my lib/n.h", "#define N 1");
    project.gets("AC", 1);
    project.0.file("my lib/n.h", "#define N 2");
    project.gets("WA", 2);
}

#[test]
fn a_changed_flag_or_compiler_rebuilds() {
    needs!("gcc");
    let project = Project::new();
    project.0.file("my lib/n.h", "#ifndef N\n#define N 1\n#endif");
    project.gets("AC", 1);
    project.0.file("judge.toml", project.0.read("judge.toml") + "\nlanguages.c.flags = '-DN=2'");
    project.gets("WA", 2);
    project.compiler("-DN=3", "");
    project.gets("WA", 3);
}

#[test]
fn odd_paths_hide_no_change() {
    needs!("gcc");
    let dir = Dir::new();
    let judge = |file: String| {
        Run::of(dir.command("--json -d .").arg(file).env("JUDGE_CACHE_DIR", dir.path(".a,b:c")))
    };
    dir.case("1", "", "1");
    for folder in [r"a\ b", "c: #$$d", "e\nf"] {
        let c =
            "#include <stdio.h>\n#define H \"n.h\"\nint main() { putchar('0' +\n#include H\n); }";
        dir.file(&format!("{folder}/a.c"), c);
        dir.file(&format!("{folder}/a.rs"), "fn main() { print!(\"{}\", include!(\"n.h\")) }");
        for (number, verdict) in [("1", "AC"), ("2", "WA")] {
            dir.file(&format!("{folder}/n.h"), number);
            judge(format!("{folder}/a.c")).gets(verdict);
            judge(format!("{folder}/a.rs")).gets(verdict);
        }
    }
}

#[test]
fn a_source_in_the_flags_and_its_headers_rebuild() {
    needs!("gcc");
    let dir = Dir::new();
    let grader =
        "#include <stdio.h>\n#include <n.h>\nint f(); int main() { printf(\"%d\", f() + N); }";
    dir.file("judge.toml", "languages.c.flags = '-Ilib grader.c'").case("1", "", "3");
    dir.file("sol.c", "int f() { return 1; }").file("grader.c", grader);
    dir.file("lib/n.h", "#define N 2").judge("sol.c --json").gets("AC");
    dir.file("lib/n.h", "#define N 4").judge("sol.c --json").gets("WA");
    dir.file("grader.c", grader.replace("f() + N", "N - f()")).judge("sol.c --json").gets("AC");
}

#[test]
fn a_changed_rust_module_rebuilds() {
    let dir = Dir::new();
    dir.file("sol.rs", "mod n; fn main() { print!(\"{}\", n::N) }").case("1", "", "1");
    dir.file("n.rs", "pub const N: u8 = 1;").judge("sol.rs --json").gets("AC");
    dir.file("n.rs", "pub const N: u8 = 2;").judge("sol.rs --json").gets("WA");
}

#[test]
fn an_old_binary_never_runs_after_a_failed_build() {
    needs!("gcc");
    let project = Project::new();
    project.gets("AC", 1);
    fs::remove_file(project.0.path("my lib/n.h")).unwrap();
    // Once for each of two standards.
    project.gets("CE", 3);
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    needs!("gcc");
    let project = Project::new();
    project.gets("AC", 1);
    for (name, builds) in [("main", 2), ("entry.json", 3)] {
        project.cached(name).iter().for_each(|path| fs::write(path, "junk").unwrap());
        project.gets("AC", builds);
    }
}

#[test]
fn judges_that_start_together_share_one_build() {
    needs!("gcc");
    let project = Project::new();
    let start = |_| {
        project
            .0
            .command("sol.c --json")
            .env("JUDGE_CACHE_DIR", project.0.path("cache"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for judge in (0..4).map(start).collect::<Vec<_>>() {
        Run::from(judge.wait_with_output().unwrap()).gets("AC");
    }
    project.gets("AC", 1);
}

#[test]
fn clean_removes_builds_and_nothing_of_the_users() {
    needs!("gcc");
    let project = Project::new();
    project.0.file("cache/notes.txt", "mine");
    project.gets("AC", 1);
    project.judge("clean").exits(0).prints("removed");
    assert_eq!((project.cached("main").len(), project.cached("notes.txt").len()), (0, 1));
    project.gets("AC", 2);
}

#[test]
fn the_cache_keeps_to_its_limit() {
    needs!("gcc");
    let project = Project::new();
    project.compiler("", "cache_limit = 3");
    for version in 0..4 {
        project.0.file("sol.c", format!("char big[2 << 20] = {{{version}, 1}};\nint main() {{}}"));
        project.judge("sol.c --json").gets("WA");
        // Entries that were used this very second are spared.
        for lock in project.cached(".lock") {
            File::open(lock).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
    }
    assert_eq!(project.cached("main").len(), 1);
}

#[test]
fn the_cache_is_trimmed_once_several_commands_have_added_enough() {
    needs!("gcc");
    let project = Project::new();
    // A sixteenth of this is sixteen small entries.
    project.compiler("", "cache_limit = 128");
    project.0.file("cache/judge-cache-1/left-over/.lock", "");
    let lock = File::open(project.cached(".lock").remove(0)).unwrap();
    lock.set_modified(std::time::UNIX_EPOCH).unwrap();
    let has_trimmed = |version: &u32| {
        project.0.file("sol.c", format!("int version = {version};\nint main() {{}}"));
        project.judge("sol.c --json").gets("WA");
        project.cached("left-over").is_empty()
    };
    assert!((0..16).find(has_trimmed).unwrap() > 1);
}

#[test]
fn judging_writes_nothing_into_the_users_tree() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("a.py", "open('x', 'w')").file("b.rs", "fn main() {}").case("1", "", "");
    dir.judge("a.py b.rs").exits(0);
    assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 4);
}
