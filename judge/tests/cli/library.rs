//! Library Checker's problems, and a personal library that is verified on them.

use crate::icpc::by_file;
use crate::kit::{Dir, Run, needs};

const INFO: &str = "timelimit = 5.0
tests = [{ name = 'example.in', number = 1 }, { name = 'edge.cpp', number = 2 }]
params = { MOST = 2 }
[[solutions]]
name = 'wa.py'
expect = 'WA'
[[solutions]]
name = 'function.cpp'
function = true
";
const ECHO: &str =
    "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
/// Of `2\n`.
const SHA256: &str = "53c234e5e8472b6ac51c1ae1cab3fe06fad053beb8ebfd8977b010655bfdd3c3";

/// A clone with one problem, which asks for its input back.
fn clone() -> Dir {
    let dir = Dir::new();
    let file = |name: &str, text: &str| _ = dir.file(&format!("lc/sample/echo/{name}"), text);
    dir.file("lc/common/testlib.h", "#include <cstdio>\n#include <cstdlib>\n");
    file("info.toml", &format!("checker = 'checker.py'\n{INFO}"));
    file("hash.json", &format!(r#"{{"edge_01.in": "{SHA256}", "edge_01.out": "{SHA256}"}}"#));
    file("gen/example_00.in", "1\n");
    let includes = |params: &str| format!("#include \"testlib.h\"\n#include \"{params}\"\n");
    let print = r#"int main(int, char **word) { printf("%lld\n", MOST * atoi(word[1])); }"#;
    file("gen/edge.cpp", &(includes("../params.h") + print));
    let verify = r#"int main() { int n; scanf("%d", &n); return n > MOST; }"#;
    file("verifier.cpp", &(includes("params.h") + verify));
    file(
        "checker.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
    );
    file("sol/correct.cpp", ECHO);
    file("sol/wa.py", "print(1)");
    file("sol/function.cpp", "int solve(int n) { return n; }");
    file("grader/grader.cpp", &format!("int solve(int);\n{}", ECHO.replace(", n)", ", solve(n))")));
    dir
}

#[test]
fn cases_are_generated_and_held_against_their_hashes() {
    needs!("g++", "python3");
    let dir = clone();
    let run = dir.judge("verify lc --json").exits(0);
    let verdicts = serde_json::json!({"correct.cpp": "AC", "wa.py": "WA", "function.cpp": "AC"});
    assert_eq!(by_file(&run, "verdict"), verdicts);
    assert_eq!(run.cases("name"), ["example_00", "edge_00", "edge_01"]);
    assert!(!dir.path("lc/sample/echo/params.h").exists());

    dir.file("lc/sample/echo/hash.json", format!(r#"{{"edge_00.out": "{SHA256}"}}"#));
    dir.judge("verify lc").exits(3).says("case edge_00 of echo came out with another SHA-256");
    // Only the cases that are asked for are made.
    dir.judge("lc/sample/echo --case edge_01").exits(0);
}

#[test]
fn a_library_is_verified_offline_and_unchanged_tests_are_skipped() {
    needs!("g++", "python3");
    let dir = clone();
    let url = "https://judge.yosupo.jp/problem";
    dir.file("lib/.verify-helper/config.yml", "")
        .file("lib/io/echo.hpp", ECHO)
        .file(
            "lib/test/a.test.cpp",
            format!("#define PROBLEM \\\r\n  \"{url}/echo\"\r\n#include \"io/echo.hpp\""),
        )
        .file(
            "lib/test/b.test.py",
            format!("# verification-helper: PROBLEM {url}/echo\nprint(input())"),
        )
        .file("lib/test/c.test.cpp", format!("#define IGNORE\n#define PROBLEM \"{url}/echo\""))
        .file("lib/test/d.test.cpp", "// competitive-verifier: PROBLEM https://example.com/1");
    let judge = |words: &str| {
        let mut command = dir.command(words);
        Run::of(command.current_dir(dir.path("lib")).env("JUDGE_CACHE_DIR", dir.path("cache")))
    };
    judge("verify").exits(2).says("library_checker = ");
    dir.file("lib/judge.toml", "library_checker = '../lc'");
    judge("verify").exits(0).prints("2 of 2 solutions").says("1 test, such as test/d.test.cpp");
    // Saved again, as by a new checkout.
    dir.file("lib/io/echo.hpp", ECHO);
    judge("verify").exits(0).prints("2 reused");

    dir.file("lib/io/echo.hpp", ECHO.replace(", n)", ", 1)"));
    for _ in 0..2 {
        judge("verify test").exits(1).prints("1 of 2 solutions as labelled, 1 reused");
    }
    judge("test/a.test.cpp --json").gets("WA");
    dir.file("lib/test/e.test.cpp", format!("#define PROBLEM \"{url}/new\""));
    judge("verify test/e.test.cpp").exits(2).says("names the problem `new`");
}
