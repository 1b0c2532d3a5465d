//! Errors, warnings and crashes come with their places, in every language.

use serde_json::Value;

use crate::kit::{Dir, have, needs};

/// The tool, the extension, a source with an error on line 2, and one that crashes there.
/// Kotlin is slow to build, so its test of a crash is among those of the languages.
const SOURCES: [(&str, &str, &str, &str); 14] = [
    ("rustc", "rs", "fn main() {\n nope() }", "fn main() {\n None::<u8>.unwrap(); }"),
    ("gcc", "c", "int main() {\n nope; }", "#include <assert.h>\nint main() { assert(0); }"),
    ("g++", "cpp", "int main() {\n nope; }", "int main() { int *volatile p = 0;\n return *p; }"),
    ("python3", "py", "x = 1\n  y = 2", "import json\njson.loads('[')"),
    (
        "javac",
        "java",
        "class A {\n int x = nope; }",
        "class A { public static void main(String[] a) {\n Integer.parseInt(\"\"); } }",
    ),
    ("kotlinc", "kt", "fun main() {\n nope() }", ""),
    ("go", "go", "package main\nfunc main() { nope() }", "package main\nfunc main() { panic(1) }"),
    ("node", "js", "x = 1\nlet let = ;", "x = 1\nthrow 'mine'"),
    (
        "mcs",
        "cs",
        "class A { static void Main() {\n nope(); } }",
        "class A { static void Main() {\n int.Parse(\"\"); } }",
    ),
    ("ghc", "hs", "main =\n  nope", "main =\n  error \"mine\""),
    ("ruby", "rb", "x = 1\ndef (; end", "x = nil\nx + 1"),
    ("ldmd2", "d", "void main() {\n nope(); }", "void main() {\n throw new Exception(\"mine\"); }"),
    ("fpc", "pas", "begin\n nope(); end.", "var n: longint; begin read(n);\n write(1 div n) end."),
    (
        "ocamlopt",
        "ml",
        "let x = 1\nlet () = nope ()",
        "let n = read_int ()\nlet () = print_int [||].(n)",
    ),
];

/// The result's diagnostics, each as `severity file:line`.
fn marks(dir: &Dir, result: &Value) -> Vec<String> {
    let mark = |it: &Value| {
        assert_ne!(it["message"], "");
        let file = it["file"].as_str().unwrap().strip_prefix(dir.path("").to_str().unwrap());
        format!("{} {}:{}", it["severity"].as_str().unwrap(), file.unwrap(), it["line"])
    };
    result["diagnostics"].as_array().into_iter().flatten().map(mark).collect()
}

#[test]
fn every_language_names_the_line_of_an_error_and_of_a_crash() {
    let dir = Dir::new();
    dir.user_settings("").case("1", "0\n", "1");
    for (_, extension, broken, crashing) in SOURCES.into_iter().filter(|(tool, ..)| have(tool)) {
        let name = format!("a (1).{extension}");
        for (source, verdict) in [(broken, "CE"), (crashing, "RE")] {
            if !source.is_empty() {
                let run = dir.file(&name, source).judge(&format!("'{name}' -d . -t 20 --json"));
                let run = run.gets(verdict).never_says("judge-cache");
                assert_eq!(
                    marks(&dir, &run.json()[0]).last(),
                    Some(&format!("error {name}:2")),
                    "{run}"
                );
            }
        }
    }
}

#[test]
fn an_error_in_a_library_is_the_users_line_and_one_in_their_header_is_its_own() {
    needs!("g++");
    let dir = Dir::new();
    let source = "#include <algorithm>\n#include \"mine.h\"\nstruct S {} all[2];\nint main() { std::sort(all, all + 2); }";
    let run = dir
        .file("a.cpp", source)
        .file("mine.h", "int n = nope;")
        .case("1", "", "")
        .judge("a.cpp --json");
    let mut found = marks(&dir, &run.gets("CE").json()[0]);
    found.dedup();
    assert_eq!(found, ["error mine.h:1", "error a.cpp:4"]);
}

#[test]
fn warnings_about_the_users_lines_outlive_the_build() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("a.c", "int main(int n, char **a) {\n if (n = 0) return 1; }").case("1", "", "");
    for _cached in [false, true] {
        let events = dir.judge("a.c --events").exits(0).json();
        let event = |name| events.iter().find(|event| event["event"] == name).unwrap();
        let (build, result) = (event("build_ended"), &event("result")["result"]);
        assert_eq!([marks(&dir, build), marks(&dir, result)], [["warning a.c:2"]; 2]);
        assert_eq!(
            result["diagnostics"][0]["column"].as_u64().map(|column| column > 1),
            Some(true)
        );
        assert!(result["warnings"].as_str().unwrap().contains("if (n = 0)"));
    }
    // They do not bury an error, and ours do not turn into the user's errors.
    dir.file("a.c", "int main(void) { int unused; }");
    dir.file("judge.toml", "languages.c.flags = '-Werror'").judge("a.c --json").gets("AC");
    dir.file("judge.toml", "").file("a.c", "int main(int n, char **a) { if (n = 0) {}\n nope; }");
    dir.judge("a.c").exits(1).prints("nope").never_says("warning:");
}

#[test]
fn a_source_in_another_encoding_is_named_as_such() {
    needs!("gcc", "python3");
    let dir = Dir::new();
    let wide = "\u{feff}int main() {}".encode_utf16().flat_map(u16::to_le_bytes);
    dir.file("a.c", Vec::from_iter(wide)).file("a.py", b"\n# \xc7\xf3\n").case("1", "", "");
    dir.judge("a.c --json").gets("CE").prints("save it as UTF-8");
    let run = dir.judge("a.py --json").gets("CE").prints("save it as UTF-8");
    assert_eq!(marks(&dir, &run.json()[0]), ["error a.py:2"]);
}
