//! `judge locate`.

use serde_json::Value;

use crate::kit::{Dir, Run, needs};

/// Each should count the numbers that are at least the first, and misses those that equal it.
const C: &str = r#"#include <stdio.h>
int main(void) {
    int n, least, count = 0;
    scanf("%d %d", &n, &least);
    for (int i = 0; i < n; i++) {
        int score;
        scanf("%d", &score);
        if (score > least) count++;
    }
    printf("%d\n", count);
}
"#;

const CPP: &str = r#"#include <iostream>
#include <vector>
#include "../lib/loops.h"
#define int long long
#define rep(i, n) for (int i = 0; i < (n); i++)
struct Tally {
    int count;
    Tally() : count{0} {}
};
constexpr int twice(int x) { return 2 * x; }
signed main() {
    int n, least;
    std::cin >> n >> least;
    std::vector<int> scores(n);
    rep(i, n) std::cin >> scores[i];
    Tally tally; Box<1 << 2> box;
    auto passes = [&](int score) -> bool {
        return score > least;
    };
    for (auto &score : scores) tally.count += passes(score);
    std::cout << same(tally.count) << box.gap << std::endl;
}
"#;

const RUST: &str = r#"mod input;
const STEP: usize = 1;
fn main() {
    let numbers = input::numbers();
    let (n, least) = (numbers[0] as usize, numbers[1]);
    let mut count = 0;
    'all: for i in 0..n {
        let score = match numbers.get(i + 2) {
            Some(&score) => score,
            None => break 'all,
        };
        if score > least {
            count += STEP;
        }
    }
    println!("{}", count);
}
"#;

const PYTHON: &str = "from __future__ import annotations
from reading import numbers

def main():
    '''Counts: those who pass.'''
    n, least = numbers()
    count = 0
    for score in numbers():
        if score > least: count += 1
    print(f'{count}')

if __name__ == '__main__':
    main()
";

fn scores() -> Dir {
    let dir = Dir::new();
    dir.case("tests/1", "3 5\n1 9 7\n", "2\n").case("tests/2", "4 4\n4 4 3 8\n", "3\n");
    dir.case("tests/3", "2 6\n5 5\n", "0\n").case("tests/4", "5 2\n2 1 1 3 9\n", "3\n");
    dir
}

fn suspects(run: &Run) -> Vec<Value> {
    let of_line = |line: &Value| line.get("result").unwrap_or(line)["suspects"].as_array().cloned();
    run.json().iter().find_map(of_line).unwrap_or_else(|| panic!("{run}"))
}

#[track_caller]
fn mends(dir: &Dir, arguments: &str, line: u32, mended: &str) -> Value {
    first_edit(&dir.judge(&format!("locate {arguments} --budget 600 --json")), line, mended)
}

/// Builds of their own would have tried only a few edits before the first is confirmed.
#[track_caller]
fn mends_with_shared_build(dir: &Dir, arguments: &str, line: u32, mended: &str) {
    let run = dir.judge(&format!("locate {arguments} --budget 600 --events"));
    first_edit(&run.prints("trying edit 51"), line, mended);
}

#[track_caller]
fn first_edit(run: &Run, line: u32, mended: &str) -> Value {
    let first = suspects(run).first().cloned().unwrap_or_default();
    assert_eq!(first["line"], line, "{run}");
    let mut added = first["edit"].as_str().unwrap_or("").lines().filter(|it| it.starts_with('+'));
    assert!(added.any(|line| line.contains(mended)), "{run}");
    first
}

#[test]
fn edit_is_shown_as_a_diff_and_the_file_stays_as_it_was() {
    needs!("gcc");
    let dir = scores();
    let run = dir.file("a.c", C).judge("locate a.c").exits(1).prints("2 AC, 2 WA");
    run.prints("a.c:8: with this edit it passes 4 cases; there was no stress test")
        .prints("-        if (score > least) count++;\n  +        if (score >= least) count++;");
    assert_eq!(dir.read("a.c"), C);
}

#[test]
fn cpp_with_macros_lambdas_and_a_header_above_it() {
    needs!("g++");
    let dir = scores();
    let header = "template <class T> T same(T x) { return x; }
        template <int N> struct Box { char gap = ' '; };";
    dir.file("lib/loops.h", header).file("a/a.cpp", CPP);
    mends_with_shared_build(&dir, "a/a.cpp -d tests", 18, "return score >= least;");
}

#[test]
fn c_that_declares_pointers_and_through_macros() {
    needs!("gcc");
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #define PAIR(...) int __VA_ARGS__; scanf("%d %d", &n, &least)
        #define ZERO(type, name) type name = 0
        int main(void) {
            PAIR(n, least);
            ZERO(int, count);
            int (*cells)[1] = malloc(n * sizeof *cells);
            int **rows = malloc(n * sizeof *rows);
            for (int i = 0; i < n; i++) scanf("%d", rows[i] = cells[i]);
            for (int i = 0; i < n; i++) if (rows[i][0] > least) count++;
            printf("%d\n", count);
        }"#;
    mends_with_shared_build(scores().file("a.c", source), "a.c", 11, "rows[i][0] >= least");
}

#[test]
fn clang_takes_the_probes_too() {
    needs!("clang");
    let dir = scores();
    dir.file("judge.toml", "languages.c.tools = ['clang']").file("a.c", C);
    mends_with_shared_build(&dir, "a.c", 8, "score >= least");
}

#[test]
fn rust_with_a_module() {
    let dir = scores();
    let input = "pub fn numbers() -> Vec<i32> {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        text.split_whitespace().map(|word| word.parse().unwrap()).collect()
    }";
    dir.file("a.rs", RUST).file("input.rs", input);
    mends_with_shared_build(&dir, "a.rs", 12, "if score >= least {");
}

#[test]
fn rust_closure_is_edited_inside() {
    let dir = scores();
    let source = "fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let all: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let passes = |score: i32| score > all[1];
        println!(\"{}\", all[2..].iter().fold(0, |sum, &score| sum + passes(score) as i32));
    }";
    mends_with_shared_build(dir.file("a.rs", source), "a.rs", 4, "|score: i32| score >= all[1];");
}

#[test]
fn rust_whose_edits_would_give_a_counter_another_type() {
    let source = "fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let all: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let (n, least) = (all[0], all[1]);
        let mut count = 0;
        for i in 0..n {
            if all[i + 2] > least { count += 1; }
        }
        println!(\"{}\", i64::abs(count));
    }";
    mends_with_shared_build(scores().file("a.rs", source), "a.rs", 7, "all[i + 2] >= least");
}

#[test]
fn python_with_a_module() {
    needs!("python3");
    let dir = scores();
    dir.file("reading.py", "def numbers(): return list(map(int, input().split()))\n");
    mends(dir.file("a.py", PYTHON), "a.py", 9, "if score >= least: count += 1");
}

#[test]
fn source_may_have_a_byte_order_mark_crlf_and_any_bytes_in_comments() {
    needs!("gcc");
    let text = [b"\xef\xbb\xbf// caf\xe9 isn't\r\n", C.replace('\n', "\r\n").as_bytes()].concat();
    let first = mends(scores().file("a.c", text), "a.c", 9, "score >= least");
    assert!(first["edit"].as_str().unwrap().contains("count++;\r\n"));
}

#[test]
fn narrow_integer_is_widened_with_its_formats() {
    needs!("gcc");
    let dir = Dir::new();
    let source = "#include <stdio.h>\nint main(void) {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", a + b);\n}\n";
    dir.file("a.c", source).case("1", "1 2", "3").case("2", "5000000000 7", "5000000007");
    let first = mends(&dir, "a.c", 3, "long long a, b;");
    assert!(first["edit"].as_str().unwrap().contains("+  scanf(\"%lld %lld\", &a, &b);"));
}

#[test]
fn endless_loop_is_mended() {
    needs!("gcc");
    let dir = Dir::new();
    let source = "#include <stdio.h>\nint main(void) {\n  unsigned n, sum = 0;\n  scanf(\"%u\", &n);\n  for (volatile unsigned i = n; i != 0; i -= 2) sum += i;\n  printf(\"%u\\n\", sum);\n}\n";
    dir.file("a.c", source).case("1", "3", "6").case("2", "0", "0").case("3", "4", "10");
    mends(&dir, "a.c -t 0.2", 5, "i -= 1");
}

#[test]
fn spelling_is_taken_from_the_answers() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("a.py", "n = int(input())\nif n % 2:\n    print('Odd')\nelse:\n    print('even')\n");
    mends(dir.case("1", "1", "Odd").case("2", "2", "Even"), "a.py", 5, "print('Even')");
}

#[test]
fn with_passing_cases_it_finds_failing_ones_and_stresses_the_edit() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("a.c", C).file("brute.c", C.replace("score > least", "least <= score"));
    dir.file("input.spec", "n in 1..9, least in 1..9\nscores[n] in 1..9\n")
        .case("1", "1 5\n9\n", "1");
    let first = mends(&dir, "a.c", 8, "score >= least");
    assert!(first["passed"]["stress_runs"].as_u64() > Some(0), "{first}");
    dir.judge("locate brute.c --brute brute.c --budget 0.3").exits(0).prints("nothing fails");
}

#[test]
fn edit_that_only_fits_the_stored_cases_is_refuted_by_the_reference() {
    needs!("gcc");
    let dir = Dir::new();
    let program = |value: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{\n  int n;\n  scanf(\"%d\", &n);\n  printf(\"%d\\n\", {value});\n}}\n"
        )
    };
    dir.file("a.c", program("n")).case("1", "1", "2");
    mends(&dir, "a.c", 5, "n + 1");
    dir.file("brute.c", program("n + n")).file("input.spec", "n in 1..100\n");
    mends(&dir, "a.c", 5, "n * 2");
}

#[test]
fn line_is_named_without_an_edit_if_none_mends_everything() {
    needs!("gcc");
    let dir = Dir::new();
    let source = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", &n);\n  if (n < 0)\n    puts(\"negative\");\n  else\n    printf(\"%d\\n\", n);\n}\n";
    dir.file("a.c", source).case("1", "1", "1").case("2", "-4", "minus four");
    let run = dir.case("3", "-5", "less five").judge("locate a.c --json").gets("WA");
    let found = suspects(&run);
    assert_eq!((&found[0]["file"], &found[0]["line"]), (&"a.c".into(), &6.into()), "{run}");
    assert!(found.iter().all(|suspect| suspect.get("edit").is_none()), "{run}");
}

#[test]
fn says_so_when_it_has_no_idea() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("a.c", "#include <stdio.h>\nint main(void) {\n  putchar(getchar());\n}\n");
    dir.case("1", "a", "first letter").case("2", "b", "b");
    dir.judge("locate a.c").exits(1).prints("no idea");
    assert!(suspects(&dir.judge("locate a.c --json")).is_empty());
}

#[test]
fn edit_that_only_ends_a_crash_says_that_nothing_was_checked() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("a.py", "word = input()\nprint(word[len(word)])\n").file("1.in", "abc\n");
    dir.judge("locate a.py --budget 600").exits(1).prints("but no output was checked");
}

#[test]
fn what_cannot_be_searched_is_explained() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("a.c", C).judge("locate a.c").exits(2).says("has no cases");
    dir.file("1.in", "1 1\n1\n").judge("locate a.c").exits(2).says("no case has an answer");
    dir.script("sol", "true").judge("locate ./sol").exits(2).says("C, C++, Rust or Python");
    dir.file("b.c", "int main( {").judge("locate b.c").exits(1).prints("it does not compile");
}

#[test]
fn file_called_locate_is_still_judged() {
    let dir = Dir::new();
    dir.script("locate", "echo 1").case("1", "", "1").judge("locate --json").gets("AC");
}
