//! C and C++ headers.

use super::{MAIN, bundled, project};

#[test]
fn includes_in_comments_strings_and_inactive_branches_are_not_real() {
    let main = r##"#include <cstdio>
// #include "no.h"
// a joined line \
#include "no.h"
/*
#include "no.h"
*/
const char *raw = R"x(
#include "no.h"
)" )x", *opener = "/*";
int thousand = 1'000; char quote = '"';
#if 0
don't
#include "no.h"
#elif defined(LOCAL) || !defined ONLINE_JUDGE
#include "no.h"
#else
  /* real */ # include \
    "yes.h" /* a comment that
    goes on */
#endif
#ifdef LOCAL
#include "missing.h"
#endif
int main() { std::printf("%d %c\n", yes, raw[1]); }
"##;
    let files = [("main.cpp", main), ("no.h", "unwanted"), ("yes.h", "int yes = 1; // end")];
    bundled(&files, "1 #");
}

#[test]
fn a_guarded_header_is_pasted_once_by_any_path_and_an_unguarded_one_each_time() {
    let main = r#"#include <stdio.h>
#include "lib/once.h"
#include "lib/../lib/once.h"
#include <once.h>
#include "lib/guarded.h"
#define HEADER <guarded.h>
#include HEADER
int all[] = {
#include "one.inc"
#include "one.inc"
};
int main(void) { printf("%d\n", once + guarded + (int)(sizeof all / sizeof *all)); return 0; }
"#;
    let guarded = "// Copyright 2020 Example\n#ifndef _G_H\n#define _G_H\n#include \"once.h\"\nint guarded = 20;\n#endif\n";
    let files = [
        ("main.c", main),
        ("judge.toml", "include = ['lib']"),
        ("lib/once.h", "\u{feff}#pragma once\r\n#include \"guarded.h\"\r\nint once = 100;\r\n"),
        ("lib/guarded.h", guarded),
        ("lib/LICENSE", "Use it as you like."),
        ("one.inc", "1,"),
    ];
    let bundle = bundled(&files, "122");
    for text in ["int once", "Copyright 2020 Example", "Use it as you like."] {
        assert_eq!(bundle.matches(text).count(), 1, "{text} in {bundle}");
    }
    assert!(!bundle.contains("#pragma once"), "{bundle}");
}

#[test]
fn a_header_in_a_branch_that_the_compiler_decides_is_there_either_way() {
    let main = r#"#include <cstdio>
#ifdef _MSC_VER
#include "a.h"
#endif
#if __cplusplus >= 199711L
#include "b.h"
#endif
#include "a.h"
#include "b.h"
#if __has_include("c.h") && !defined(LOCAL)
#include "c.h"
#endif
#ifdef LOCAL
#include "no.h"
#endif
int main() { std::printf("%d\n", a + b + c); }
"#;
    let files = [
        ("main.cpp", main),
        ("a.h", "#pragma once\nint a = 1;"),
        ("b.h", "#pragma once\nint b = 2;"),
        ("c.h", "int c = 4;"),
        ("no.h", "unwanted"),
    ];
    bundled(&files, "7");
}

#[test]
fn unused_headers_are_dropped_unless_they_act_unnamed() {
    let main = r#"#include "all.h"
using namespace spare;
int main() { std::printf("%d %d\n", lib::twice(Pair{1} + Pair{2}), int(std::vector<int>(3).size())); }
"#;
    let all = r#"#include <cstdio>
#include "spare.h"
#include "plus.h"
#include "hello.h"
#include "twice.h"
"#;
    let spare = r#"#pragma once
#include <vector>
#include "pair.h"
namespace spare {
#if __cplusplus >= 201703L
template <auto N> struct unwanted {
#else
template <int N> struct unwanted {
#endif
    friend bool operator<(unwanted, unwanted) { return false; }
};
inline std::pair<int, int> both() { return {}; }
}"#;
    let files = [
        ("main.cpp", main),
        ("all.h", all),
        ("spare.h", spare),
        ("pair.h", "#pragma once\nstruct Pair { int x; };"),
        ("plus.h", "#pragma once\nint operator+(Pair a, Pair b) { return a.x + b.x; }"),
        ("hello.h", "#pragma once\nstruct Hello { Hello() { std::puts(\"hi\"); } } hello;"),
        ("twice.h", "#pragma once\nnamespace lib { int twice(int x) { return 2 * x; } }"),
    ];
    bundled(&files, "hi\n6 3");
}

#[test]
fn a_comment_that_is_not_utf_8_is_copied_as_it_is() {
    let dir = project(&[MAIN], "7");
    dir.file("n.h", b"/* \xcf\xf0\xe8 */\n#define N 7").judge("bundle main.c -o out.c").exits(0);
    let bundle = std::fs::read(dir.path("out.c")).unwrap();
    assert!(bundle.windows(3).any(|bytes| bytes == b"\xcf\xf0\xe8"));
}

#[test]
fn headers_that_include_each_other_without_end_are_a_compile_error() {
    let dir = project(&[MAIN, ("n.h", "#include \"m.h\""), ("m.h", "#include \"n.h\"")], "7");
    dir.judge("bundle main.c").exits(1).says("CE");
}

/// Without any one of these the program still compiles, and cases need not notice the change.
#[test]
fn a_header_stays_for_a_specialisation_a_constructor_or_its_guard() {
    let main = r#"#include <cstdio>
template <class T> int size_of() { return 0; }
#include "special.h"
#include "constant.h"
#include "flag.h"
#include "spare.h"
#ifdef FLAG_H
int main() { std::printf("%d\n", size_of<char>()); }
#endif
"#;
    let files = [
        ("main.cpp", main),
        ("special.h", "#pragma once\nstruct A {};\ntemplate <> int size_of<char>() { return 1; }"),
        ("constant.h", "#pragma once\nstruct B { B() { std::puts(\"b\"); } };\nconst B b;"),
        ("flag.h", "#ifndef FLAG_H\n#define FLAG_H\nstruct C {};\n#endif"),
        ("spare.h", "#pragma once\nconst int unwanted = 1;"),
    ];
    bundled(&files, "b\n1");
}

#[test]
fn conditions_nested_past_the_limit_are_refused() {
    let nested = |depth| "#if 1\n".repeat(depth) + &"#endif\n".repeat(depth) + "int main() {}";
    let dir = project(&[("a.c", &nested(256)), ("b.c", &nested(257))], "");
    dir.judge("bundle a.c -d tests").exits(0);
    dir.judge("bundle b.c -d tests").exits(2).says("b.c: `#if` is nested more than 256 deep");
}
