//! `judge export`. Each package is read back, and must judge as its problem does.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::icpc::{DOUBLE, MODERN, except, three_cases};
use crate::kit::{Dir, needs};
use crate::polygon;

const FORMATS: [(&str, &str); 5] = [
    ("icpc", "new"),
    ("icpc-legacy", "old"),
    ("domjudge", "dom.zip"),
    ("polygon", "poly"),
    ("cms", "task"),
];

/// The verdict and the score of each solution, by its name.
fn results(dir: &Dir, target: &str) -> BTreeMap<String, (String, Option<f64>)> {
    let run = dir.judge(&format!("verify {target} --json"));
    assert_eq!(run.code, Some(0), "{target}\n{run}");
    let result = |line: &serde_json::Value| {
        let name = line["solution"].as_str()?.rsplit('/').next()?.replace("solution", "main");
        Some((name, (line["verdict"].as_str()?.into(), line["score"].as_f64())))
    };
    run.json().iter().filter_map(result).collect()
}

/// Any number whose square is the input is right.
fn roots() -> Dir {
    let dir = Dir::new();
    dir.user_settings("diagnose = false\nlanguage = 'python'\nlanguages.cpp.precompile = ''");
    dir.file("problems/root/main.py", "print(-round(int(input()) ** .5))");
    dir.file("problems/root/wrong/wa_half.py", "print(int(input()) // 2)");
    dir.file("problems/root/input.spec", "n in 1..100\n")
        .file("problems/root/statement.md", "# Root");
    dir.case("testdata/root/sample 1", "\u{feff}4\r\n", "2\r\n").case(
        "testdata/root/nine",
        "9\n",
        "3\n",
    );
    dir
}

const CHECKER: &str = "import sys\nn, got = (int(open(path).read()) for path in sys.argv[1:3])\n";

#[test]
fn a_checker_is_adapted_to_every_format() {
    needs!("python3");
    let dir = roots();
    dir.file("problems/root/checker.py", format!("{CHECKER}assert got * got == n"));
    for (format, path) in FORMATS {
        dir.judge(&format!("export root --format {format} -o {path}")).exits(0).prints(path);
        let verdicts =
            Vec::from_iter(results(&dir, path).into_iter().map(|(name, it)| (name, it.0)));
        assert_eq!(verdicts, [("main.py".into(), "AC".into()), ("wa_half.py".into(), "WA".into())]);
    }
    assert_eq!(dir.read("new/data/sample/1-sample_1.in"), "4\n");
    assert_eq!(dir.read("new/statement/problem.en.md"), "# Root");

    // As TPS names it.
    dir.file("problems/root/statement/index.md", "# Index");
    dir.judge("export root --format icpc -o again").exits(0).never_says("none was found");
    assert_eq!(dir.read("again/statement/problem.en.md"), "# Index");
}

#[test]
fn subtasks_and_partial_scores_come_back_the_same() {
    needs!("python3");
    let dir = roots();
    let halves =
        "print('points', 1 if got * got == n else .5 * (got == 4), file=sys.stderr)\nexit(7)";
    dir.file("problems/root/checker.py", format!("{CHECKER}{halves}"));
    dir.case("testdata/root/large", "100\n", "10\n").file(
        "problems/root/problem.toml",
        "subtasks = [{ name = 'a', points = 30, cases = ['sample*', 'nine'] },\n\
         { name = 'b', points = 70, cases = ['sample*', 'large'], scoring = 'sum' }]",
    );
    std::fs::rename(
        dir.path("problems/root/wrong/wa_half.py"),
        dir.path("problems/root/wrong/half.py"),
    )
    .unwrap();
    for (format, path) in FORMATS.into_iter().filter(|it| it.0 != "domjudge") {
        dir.judge(&format!("export root --format {format} -o {path}")).exits(0);
        let scores = Vec::from_iter(results(&dir, path).into_values().map(|it| it.1));
        assert_eq!(scores, [Some(50.0), Some(100.0)], "{format}");
    }
}

#[test]
fn an_interactor_in_cpp_is_adapted_in_one_source() {
    needs!("python3", "g++");
    let dir = roots();
    dir.file("problems/root/problem.toml", "protocol = 'kattis'").file(
        "problems/root/interactor.cpp",
        r#"#include <cstdio>
        int main(int, char** paths) {
            int n, got;
            std::fscanf(std::fopen(paths[1], "r"), "%d", &n);
            std::printf("%d\n", n), std::fflush(stdout);
            return std::scanf("%d", &got) == 1 && got * got == n ? 42 : 43;
        }"#,
    );
    for (format, path) in [("polygon", "poly"), ("cms", "task")] {
        dir.judge(&format!("export root --format {format} -o {path}")).exits(0);
        let verdicts = Vec::from_iter(results(&dir, path).into_values().map(|it| it.0));
        assert_eq!(verdicts, ["AC", "WA"], "{format}");
    }
}

#[test]
fn an_adapter_can_be_adapted_again() {
    needs!("python3", "g++");
    let dir = roots();
    dir.file("problems/root/problem.toml", "protocol = 'kattis'").file(
        "problems/root/checker.cpp",
        r#"#include <cstdio>
        int main(int, char** paths) {
            int n, got;
            std::fscanf(std::fopen(paths[1], "r"), "%d", &n);
            return std::scanf("%d", &got) == 1 && got * got == n ? 42 : 43;
        }"#,
    );
    dir.judge("export root --format polygon -o poly").exits(0);
    dir.judge("export poly --format cms -o task").exits(0);
    let verdicts = Vec::from_iter(results(&dir, "task").into_values().map(|it| it.0));
    assert_eq!(verdicts, ["AC", "WA"]);
}

#[test]
fn a_second_run_comes_back_the_same() {
    needs!("python3");
    // Each run must add one, and the jury multiplies by ten in between.
    let checker = "import sys\nn, got, answer = (int(open(it).read() or 0) for it in sys.argv[1:4])\n\
        print(got * 10)\nexit(n > 9 and answer not in (0, got))  # It gives no points.";
    let interactor = "cat $1; read m; [ $(cat $1) -lt 10 ] && m=${m}0; echo $m > $2";
    let element = |runs: &str| {
        let source = r#"<source path="files/i.sh"/>"#;
        format!("{}<interactor>{source}{runs}</interactor>", polygon::CHECKER)
    };
    let both = element("<runs><run>1</run><run>2</run></runs>");
    for assets in [polygon::CHECKER.replace(".sh", ".py"), element(""), both] {
        // With points, the checker in Python gets an adapter.
        let tests = polygon::TESTS.replace("<test ", "<test points='5' ");
        let wrong = [("wrong-answer", &*except(30, "echo 0").replace("2 * n", "n + 1"))];
        let dir = polygon::package("run-count='2'", &tests, &assets, &wrong);
        dir.file("p/solutions/0.sh", "read n; echo $((n + 1))")
            .file("p/files/check.py", checker)
            .file("p/files/i.sh", interactor);
        dir.judge("export p --format polygon -o poly").exits(0);
        assert_eq!(results(&dir, "poly"), results(&dir, "p"));
        assert_eq!(dir.read("poly/problem.xml").contains("<run>2"), assets.contains("<run>2"));
        dir.judge("export p --format icpc -o new").exits(2).says("exported only as polygon");
    }
}

#[test]
fn a_dependency_on_a_later_group_is_named_as_lost() {
    let tests = "<tests><test cmd='gen 1' group='a' points='1'/><test cmd='gen 2' group='b'/></tests>\
        <groups><group name='a'><dependencies><dependency group='b'/></dependencies></group></groups>";
    let dir = polygon::package("", tests, "", &[]);
    dir.judge("export p --format icpc -o new").exits(0).says("dependency of a on a later subtask");
}

#[test]
fn several_passes_are_refused_where_an_adapter_would_lose_them() {
    let dir = three_cases(&format!("{MODERN}type: [scoring, multi-pass]"));
    dir.file("p/submissions/accepted/a.sh", DOUBLE)
        .file("p/output_validator/v.sh", "exit 42 # score");
    dir.judge("export p --format icpc -o new").exits(0);
    dir.judge("export p --format domjudge -o dom.zip").exits(2).says("cannot ask for another pass");
}

#[test]
fn a_checker_of_a_package_takes_its_modules_along() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("t/task.yaml", "time_limit: 4\ninfile: ''\noutfile: ''")
        .file("t/input/input0.txt", "1\n")
        .file("t/sol/solution.sh", DOUBLE)
        .file("t/testo/italian.tex", "Il doppio")
        .file("t/check/points.py", "ALL = 1")
        .file("t/check/checker.py", "from points import ALL\nprint(ALL)");
    dir.judge("export t --format cms -o task").exits(0).never_says("none was found");
    assert_eq!(results(&dir, "task"), results(&dir, "t"));
}

#[test]
fn a_grader_still_finds_the_module_that_it_imports() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("t/task.yaml", "name: twice\ntime_limit: 4\ninfile: ''\noutfile: ''")
        .file("t/input/input0.txt", "1\n")
        .file("t/sol/grader.py", "from twice import f\nprint(f(int(input())))")
        .file("t/sol/solution.py", "def f(n): return 2 * n");
    for (format, path) in [("icpc", "new"), ("cms", "task")] {
        dir.judge(&format!("export t --format {format} -o {path}")).exits(0);
        let verdicts = Vec::from_iter(results(&dir, path).into_values().map(|it| it.0));
        assert_eq!(verdicts, ["AC"], "{format}");
    }
    dir.judge("export t --format polygon -o poly").says("must now import `solution`, not `twice`");
}

#[test]
fn a_comparison_becomes_flags_or_a_checker() {
    needs!("python3", "g++");
    let dir = roots();
    dir.file("problems/root/problem.toml", "checker = 'float:0.01'");
    dir.file("problems/root/main.py", "print(int(input()) ** .5 + .001)");
    for (format, path) in [("icpc", "new"), ("polygon", "poly")] {
        dir.judge(&format!("export root --format {format} -o {path}")).exits(0);
        let verdicts = Vec::from_iter(results(&dir, path).into_values().map(|it| it.0));
        assert_eq!(verdicts, ["AC", "WA"], "{format}");
    }
    assert!(!dir.path("new/output_validator").exists());
}

#[test]
fn what_is_left_behind_is_named_and_nothing_is_overwritten() {
    let dir = roots();
    dir.file("problems/root/gen.py", "")
        .file("problems/root/problem.toml", "output_file = 'r.out'");
    let run =
        dir.file("testdata/root/open.in", "1\n").judge("export root --format icpc-legacy -o old");
    run.exits(0)
        .says("not carried over: gen.py")
        .says("the named input and output files")
        .says("1 case with no answer")
        .says("a statement in LaTeX");
    dir.file("old/mine", "kept")
        .judge("export root --format icpc -o old")
        .exits(2)
        .says("exists already");
    assert_eq!(dir.read("old/mine"), "kept");
    dir.judge("export root --format domjudge -o folder").exits(2).says(".zip");
    dir.file("problems/root/checker.rb", "")
        .judge("export root --format cms -o task")
        .exits(2)
        .says("needs an adapter");
    assert!(!dir.path("task").exists());
}

#[test]
fn the_validator_of_a_spec_agrees_with_the_spec() {
    needs!("python3");
    let spec = "n in 2..4, k in 1..n where n * k != 6\nset S\na[n] in 1..9 sorted distinct added to S\n\
        g[2][n] of \".#\" once \"S\"\ntree(n), w in 0..1 decimals 1\n\
        repeat 1..3 distinct:\n    either \"cut\", x removed from S\n    or \"say\", s[1..2] of \"ab\"\n\
        \x20   or \"pay\", y in 0..10 decimals 2\n\
        \x20   at least one \"cut\"\nsum a <= 20\n";
    let valid = "3 1\n1 2 9\n.S.\n##.\n1 2 0.5\n3 2 1\ncut 2\nsay ab\n";
    let dir = Dir::new();
    dir.file("problems/p/input.spec", spec).file("problems/p/main.py", "").case(
        "testdata/p/0",
        valid,
        "",
    );
    dir.judge("export p --format icpc -o out").exits(0);
    let accepts = |input: &str| {
        let mut command = Command::new("python3");
        command
            .arg(dir.path("out/input_validators/spec.py"))
            .stdin(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let code = child.wait().unwrap().code();
        assert!(matches!(code, Some(42 | 43)), "{input}");
        code == Some(42)
    };
    assert!(accepts(valid) && !accepts(&valid.replace("3 1", "3  1")));
    assert!(accepts(&valid.replace("say ab", "pay 10\npay 1.00")));
    let faults = [
        ("3 1", "3 2"),
        ("3 1", "3 01"),
        ("1 2 9", "2 1 9"),
        ("1 2 9", "2 2 9"),
        ("1 2 9", "2 8 10"),
        (".S.", "..."),
        ("##.", "#."),
        ("3 2 1", "2 1 1"),
        ("0.5", "0.55"),
        ("cut 2", "cut 3"),
        ("cut 2", "say a"),
        ("say ab", "say ac"),
        ("say ab", "pay 1.0\npay 1"),
        ("say ab", "say a\nsay a"),
        ("say ab", "say a\nsay b\nsay ab"),
    ];
    for (number, (from, to)) in faults.iter().enumerate() {
        assert!(!accepts(&valid.replace(from, to)), "{to}");
        dir.case(&format!("testdata/p/bad{number}"), valid.replace(from, to), "");
    }
    dir.judge("verify p").prints(&format!("{} inputs invalid", faults.len()));
}
