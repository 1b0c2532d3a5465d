//! Each language with its real toolchain, the user's own languages, and the judges' profiles.

use crate::kit::{Dir, Run, have, needs};

/// `source` reads a number. It echoes 1, recurses endlessly on 2 and fills the heap on 3.
fn behaves(file: &str, source: &str, flags: &str, verdicts: &[&str]) -> Run {
    let dir = Dir::new();
    dir.file(file, source);
    (1..=verdicts.len()).for_each(|case| _ = dir.case(&case.to_string(), case.to_string(), "1"));
    let run = dir.judge(&format!("'{file}' --json -t 20 -m 200 {flags}"));
    assert_eq!(run.cases("verdict"), verdicts, "{run:?}");
    run
}

fn does_not_compile(file: &str, source: &str, flags: &str, place: &str) {
    let dir = Dir::new();
    dir.file(file, source)
        .case("1", "", "")
        .judge(&format!("{file} {flags}"))
        .exits(1)
        .prints("CE")
        .prints(place)
        .never_says("judge-cache");
}

#[test]
fn rust_uses_the_newest_edition() {
    let source = "fn go(n: u64) -> u64 { std::hint::black_box(go(std::hint::black_box(n))) + 1 }
        fn main() { if let Some(Ok(line)) = std::io::stdin().lines().next() && line == \"2\" { go(0); } println!(\"1\"); }";
    behaves("my sol {1}.é.rs", source, "", &["AC", "RE"]).prints("stack overflow");
    does_not_compile("sol.rs", "fn main() {\n nope }", "", "sol.rs:2");
}

#[test]
fn c_links_the_maths_library_and_cpp_uses_a_recent_standard() {
    needs!("gcc", "g++");
    let c = "#include <math.h>\n#include <stdio.h>\nint main() { double x; scanf(\"%lf\", &x); printf(\"%g\", cbrt(x)); }";
    behaves("sol.c", c, "", &["AC"]);
    behaves(
        "sol.Cc",
        "#include <cstdio>\nconsteval auto one(auto x) { return x; }\nint main() { printf(\"%d\", one(1)); }",
        "",
        &["AC"],
    );
    does_not_compile("sol.cpp", "int main() {\n nope; }", "", "\nsol.cpp:2:");
}

const PYTHON: &str = "def go(): return go() + 1
n = int(open('/dev/stdin').read())
if n == 2: go()
if n == 3: hoard = [bytes([1]) * 10**7 for _ in range(200)]
print(n)";

#[test]
fn cpython_runs_and_a_syntax_error_is_a_compile_error() {
    needs!("python3");
    behaves("sol.py", PYTHON, "", &["AC", "RE", "MLE"])
        .prints("stack overflow")
        .never_says("judge-cache");
    does_not_compile("sol.py", "x = 1\ndef broken(:", "", "sol.py\", line 2");
}

#[test]
fn pypy_runs_when_it_is_preferred() {
    needs!("pypy3");
    behaves(
        "sol.py",
        &format!("import __pypy__\n{PYTHON}"),
        "--language pypy",
        &["AC", "RE", "MLE"],
    );
    does_not_compile("sol.py", "def broken(:", "-l pypy", "SyntaxError");
}

#[test]
fn java_works_whatever_the_file_and_its_class_are_called() {
    needs!("javac");
    let source = "package a.b; // public class Decoy {\nimport java.util.*;
        class Helper { public static class Inner {} static long go(long n) { return go(n) + 1; } }
        public final class Answer { public static void main(String[] args) {
            int n = new Scanner(System.in).nextInt();
            if (n == 2) Helper.go(0);
            if (n == 3) System.out.println(new long[1 << 28].length);
            System.out.println(n); } }";
    behaves("1a-final.java", source, "", &["AC", "RE", "MLE"]).prints("stack overflow");
    behaves(
        "x.java",
        "class Sol { public static void main(String[] a) { System.out.println(1); } }",
        "",
        &["AC"],
    );
    does_not_compile("x.java", "public class Y {\n int x = nope; }", "", "\nx.java:2:");
    does_not_compile("x.java", "class Y {}", "", "no class has a `public static void main");
}

#[test]
fn java_may_use_most_of_the_limit_and_fails_the_same_in_a_thread() {
    needs!("javac");
    let source = "public class Main { static Object kept; public static void main(String[] args) { new Thread(() -> {
        byte[] big = new byte[new java.util.Scanner(System.in).nextInt() * 120 << 20];
        for (int i = 0; i < 300; i++) kept = new byte[1 << 20];
        System.out.println(big[0] + 1); }).start(); } }";
    behaves("Main.java", source, "", &["AC", "MLE"]);
}

#[test]
fn kotlin_runs_on_the_jvm() {
    needs!("kotlinc", "javac");
    let source = "fun main() { val n = readLine()!!.toInt(); if (n == 2) println(LongArray(1 shl 28).size); println(n) }";
    let source =
        format!("{source}\nobject Helper {{ @JvmStatic fun main(a: Array<String>) {{}} }}");
    let run = behaves("1 [a].KT", &source, "", &["AC", "MLE"]);
    assert_eq!(run.json()[0]["diagnostics"][0]["line"], 1);
}

#[test]
fn go_builds_without_a_module() {
    needs!("go");
    let source = "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println([]int{0, 1}[n]) }";
    behaves("[CF] a_test.GO", source, "", &["AC", "RE"]).prints("index out of range");
    does_not_compile("sol.go", "package main\nfunc main() { nope }", "", "sol.go:2:");
}

#[test]
fn javascript_reads_dev_stdin_and_recurses_deeply() {
    needs!("node");
    let source = "const n = +require('fs').readFileSync('/dev/stdin', 'utf8');
        const go = depth => depth ? go(depth - 1) + 1 : 0;
        go(n == 2 ? -1 : 300000);
        for (const hoard = []; n == 3 && hoard.length < 3000; ) hoard.push(new Array(1e5).fill(1));
        console.log(n);";
    behaves("sol.JS", source, "", &["AC", "RE", "MLE"]).prints("stack overflow");
    does_not_compile("sol.js", "let let = ;", "", "sol.js:1");
}

#[test]
fn the_jvm_starts_the_class_that_an_online_judge_would() {
    needs!("javac");
    let class = |name: &str, body: &str| {
        format!("class {name} {{ public static void main(String[] a) {{ {body} }} }}\n")
    };
    let (right, dir) = ("System.out.println(1);", Dir::new());
    dir.case("1", "", "1");
    // The file's name decides nothing, and neither do a byte-order mark and the cache's path.
    dir.file(
        "Sol.java",
        format!("\u{feff}{}class Sol {{ void main() {{}} }}", class("Main", right)),
    );
    Run::of(dir.command("Sol.java -t 20").env("JUDGE_CACHE_DIR", dir.path("a:b")))
        .exits(0)
        .prints("byte-order mark");
    dir.file("A.java", class("A", "") + &class("B", &format!("new A(); {right}")));
    dir.judge("A.java -t 20").exits(0).never_says("note");
    dir.file("B.java", class("A", right) + &class("B", ""));
    dir.judge("B.java -t 20").exits(0).prints("several classes have a `main` (A, B)");
}

/// Each prints 1 if it reads 1 or, after a million nested calls, 3. On 2 it fills its memory.
const MORE_LANGUAGES: [(&str, &str, &str); 6] = [
    ("mcs", "cs", "using System; using System.Linq; class Any { static long Go(long n) => n == 0 ? 0 : Go(n - 1) + 1;
        static void Main() { int n = int.Parse(Console.ReadLine()); if (n == 3) Go(1000000);
        if (n == 2) Console.WriteLine(Enumerable.Repeat(1L, 90000000).ToArray().Length);
        Console.WriteLine(System.Numerics.BigInteger.One); } }"),
    ("ghc", "hs", "import Data.Array.Unboxed\nmain = readLn >>= \\n -> print (case n of
        2 -> (listArray (0, 90000000) [1 ..] :: UArray Int Int) ! n
        3 -> foldr (+) 0 (replicate 1000000 1) - 999999
        _ -> n)"),
    ("ruby", "rb", "def go(n)\n n == 0 ? 0 : go(n - 1) + 1\nend\nn = gets.to_i\ngo(1000000) if n == 3
        Array.new(90000000, 1) if n == 2\nputs 1"),
    ("ldmd2", "d", "import std.stdio; long go(long n) { if (n && go(n - 1) < 0) writeln(n); return n; }
        void main() { int n; readf(\" %d\", &n); if (n == 3) go(1000000);
        if (n == 2) { auto all = new long[90000000]; all[] = n; writeln(all); } writeln(1); }"),
    ("fpc", "pas", "var n: longint; all: array of int64;
        function go(n: int64): int64; begin result := 0; if n > 0 then result := go(n - 1) + 1 end;
        begin read(n); if n = 3 then go(1000000); if n = 2 then setlength(all, 90000000); writeln(1) end."),
    ("ocamlopt", "ml", "let rec go n = if n = 0 then 0 else go (n - 1) + 1
        let () = (match read_int () with 2 -> (Array.make 90000000 1).(2) | 3 -> go 1000000 | n -> n)
        |> min 1 |> print_int"),
];

#[test]
fn six_more_languages_run_and_recurse_deeply_under_any_name() {
    for (_, extension, source) in MORE_LANGUAGES.into_iter().filter(|(tool, ..)| have(tool)) {
        let name = format!("1 [a]-b.{}", extension.to_uppercase());
        behaves(&name, source, "", &["AC", "MLE", "AC"]);
    }
}

#[test]
fn dotnet_takes_modern_csharp_even_when_it_is_isolated() {
    needs!("dotnet");
    let dir = Dir::new();
    let source = "var thread = new Thread(() => Console.WriteLine(10 / int.Parse(Console.ReadLine()!)), 1 << 26);
        thread.Start(); new PriorityQueue<int, int>().Clear();";
    dir.file("p/problem.yaml", "name: p").file("p/submissions/accepted/a.cs", source);
    for (input, answer) in [("0", "0"), ("5", "2")] {
        dir.file(&format!("p/data/secret/{input}.in"), input)
            .file(&format!("p/data/secret/{input}.ans"), answer);
    }
    let run = dir.judge("p -l dotnet -t 20 --json");
    assert_eq!(run.cases("verdict"), ["RE", "AC"], "{run}");
    assert_eq!(run.json()[0]["diagnostics"][0]["line"], 1);
}

#[test]
fn the_newer_languages_build_when_they_are_isolated() {
    let dir = Dir::new();
    dir.file("p/problem.yaml", "name: p")
        .file("p/data/secret/1.in", "1\n")
        .file("p/data/secret/1.ans", "1");
    for (_, extension, source) in MORE_LANGUAGES.into_iter().filter(|(tool, ..)| have(tool)) {
        dir.file(&format!("p/submissions/accepted/a.{extension}"), source);
    }
    dir.file("p/submissions/accepted/a.sh", "echo 1").judge("verify p -t 20").exits(0);
}

#[test]
fn a_users_own_definition_of_a_newer_language_stays_whole() {
    let dir = Dir::new();
    dir.file("judge.toml", "[languages.ruby]\nextensions = ['rb']\nrun = 'sh {source}'");
    dir.file("sol.rb", "case 1 in 1) echo 1;; esac")
        .case("1", "", "1")
        .judge("sol.rb --json")
        .gets("AC");
}

#[test]
fn an_unknown_placeholder_is_refused() {
    let dir = Dir::new();
    dir.file("sol.c", "").case("1", "", "");
    for setting in ["run = '{binray}'", "environment = { A = 'x{binray}' }"] {
        dir.file("judge.toml", format!("[languages.c]\n{setting}"));
        dir.judge("sol.c").exits(2).says("judge.toml:2").says("did you mean `binary`");
    }
}

#[test]
fn users_add_and_change_languages() {
    needs!("gcc");
    let dir = Dir::new();
    dir.case("1", "2 3", "5")
        .file("sum.awk", "{ print $1 + $2 }")
        .file("five.c", "#include <stdio.h>\nint main() { printf(\"%d\", N); }");
    dir.file("judge.toml", "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {source}'\n[languages.c]\nflags = '-DN=5'");
    dir.judge("sum.awk --json").gets("AC");
    dir.judge("five.c --json").gets("AC");
    dir.file("judge.toml", "[languages.c]\n\nflag = ''")
        .judge("five.c")
        .exits(2)
        .says("judge.toml:3")
        .says("`flags`");
    dir.file("judge.toml", "[languages.cp]\nflags = ''")
        .judge("five.c")
        .exits(2)
        .says("`cp` needs `extensions` and `run`");
}

#[test]
fn a_missing_compiler_is_named_with_its_remedy() {
    let dir = Dir::new();
    dir.file("sol.cpp", "").case("1", "", "");
    Run::of(dir.command("sol.cpp").env("PATH", "/nowhere"))
        .exits(2)
        .says("C++ needs `g++`")
        .says("install");
    Run::of(dir.command("doctor").env("PATH", "/nowhere"))
        .exits(0)
        .prints("install the pypy3 package")
        .prints("Isolation");
}

#[test]
fn doctor_shows_the_toolchains_that_it_finds() {
    Dir::new().judge("doctor").exits(0).prints("rustc 1.").prints("--edition=2024");
}
