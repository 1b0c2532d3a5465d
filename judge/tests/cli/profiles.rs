//! Code that an online judge takes is taken here, and its profile refuses what it refuses.

use crate::kit::{Dir, have, needs};

#[test]
fn a_profile_shows_that_judges_compile_error_first() {
    let dir = Dir::new();
    dir.file("sol.rs", "fn main() { let _ = u8::try_from(1u32); }").case("1", "", "");
    dir.judge("sol.rs --json --profile kattis").gets("AC");
    dir.judge("sol.rs --json --profile domjudge").gets("CE");
}

#[test]
#[cfg(target_os = "linux")]
fn a_profile_shows_that_judges_stack_overflow_first() {
    needs!("gcc");
    let dir = Dir::new();
    let source = "int go(int n) { volatile char pad[4000]; pad[n % 4000] = 0; return n ? go(n - 1) + pad[n % 4000] : 0; }\nint main() { return go(75000); }";
    dir.file("sol.c", source).case("1", "", "");
    dir.judge("sol.c --json -t 20 -m 512 --profile atcoder").gets("AC");
    dir.judge("sol.c --json -t 20 -m 512 --profile codeforces").gets("RE").prints("stack overflow");
}

#[test]
fn rust_may_be_written_in_either_edition_unless_one_is_stated() {
    let dir = Dir::new();
    dir.file("old.rs", "extern \"C\" { fn abs(n: i32) -> i32; }\nfn main() { let gen = 1; }");
    dir.file("new.rs", "fn main() { if let Some(n) = Some(1) && n > 1 {} }").case("1", "", "");
    dir.judge("old.rs").exits(0).prints("note: this code needs --edition=2021");
    dir.judge("new.rs").exits(0).never_says("edition");
    dir.judge("old.rs new.rs --profile codeforces").exits(0);
    dir.judge("old.rs --json --profile atcoder").gets("CE");
    dir.judge("new.rs --json --profile kattis").gets("CE");

    // A mistake is shown as the edition that the code was written in sees it.
    dir.file("old.rs", "fn main() { let gen = 1; nope(); }");
    dir.judge("old.rs").exits(1).prints("`nope`").never_says("reserved");
    dir.file("new.rs", "fn main() { if let Some(n) = Some(1) && n > 1 { nope() } }");
    dir.judge("new.rs").exits(1).prints("`nope`").never_says("2024");

    dir.file("judge.toml", "languages.rust.flags = '--edition 2015'");
    dir.file("old.rs", "fn main() { let async = 1; }").judge("old.rs --json").gets("AC");
}

#[test]
fn a_package_prefers_the_edition_of_kattis() {
    let dir = Dir::new();
    dir.file("p/problem.yaml", "name: p")
        .file("p/data/secret/1.in", "")
        .file("p/data/secret/1.ans", "");
    dir.file("p/submissions/accepted/new.rs", "fn main() { if let Some(n) = Some(1) && n > 1 {} }");
    dir.file("p/submissions/accepted/old.rs", "fn main() { let gen = 1; }");
    let results = dir.judge("verify p --json -t 5").exits(0).json();
    assert!(results[0]["notes"][0].as_str().unwrap().contains("needs --edition=2024"));
    assert!(results[1]["notes"].is_null());
}

#[test]
fn c_that_only_an_older_standard_allows_is_accepted() {
    needs!("gcc");
    let dir = Dir::new();
    // No compiler before 2023 has the new keywords, but all tell which standard they follow.
    dir.file("sol.c", "#if __STDC_VERSION__ > 201710\n#error\n#endif\nint main() {}")
        .case("1", "", "");
    dir.judge("sol.c").exits(0).prints("needs -std=gnu17");
    for profile in ["codeforces", "kattis", "domjudge"] {
        dir.judge(&format!("sol.c --profile {profile}")).exits(0).never_says("needs");
    }
}

#[test]
fn atcoder_allows_long_constant_evaluation_with_either_compiler() {
    let dir = Dir::new();
    let source = "constexpr int count() { int n = 0; while (n < 1100000) n++; return n; }
        static_assert(count()); int main() {}";
    dir.file("sol.cpp", source).case("1", "", "");
    for tool in ["g++", "clang++"].into_iter().filter(|tool| have(tool)) {
        dir.file("judge.toml", format!("languages.cpp.tools = ['{tool}']"));
        dir.judge("sol.cpp --json --profile atcoder").gets("AC");
        dir.judge("sol.cpp --json").gets("CE");
    }
}

#[test]
fn java_gets_each_judges_heap_and_main_class() {
    needs!("javac");
    let dir = Dir::new();
    let source =
        "class Big { public static void main(String[] a) { int[] big = new int[50000000]; } }";
    dir.file("Big.java", source).case("1", "", "");
    dir.judge("Big.java --json -t 20 --profile codeforces").gets("AC");
    dir.judge("Big.java --json -t 20 --profile domjudge -m 300").gets("MLE");
    dir.judge("Big.java --json --profile atcoder").gets("CE").prints("starts the class `Main`");
}
