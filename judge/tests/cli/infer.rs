//! `judge spec`, and `judge stress` with no spec.

use std::fs::File;

use crate::kit::{Dir, Run, c_main, needs};

fn with_samples(samples: &[&str]) -> Dir {
    let dir = Dir::new();
    dir.file("a.py", "");
    samples.iter().zip(1..).for_each(|(text, number)| _ = dir.file(&format!("{number}.in"), text));
    dir
}

/// The lines of a spec, without its comments.
fn code(run: Run) -> String {
    let run = run.exits(0);
    let lines = run.stdout.lines().filter(|line| !line.starts_with('#'));
    Vec::from_iter(lines.map(|line| line.split("  # ").next().unwrap().trim_end())).join("\n")
}

#[test]
fn samples_alone_give_the_layout() {
    let table: &[(&[&str], &str)] = &[
        (&["3\n50 7 20\n", "2\n9 9\n"], "n in 1..10\na[n] in 1..100"),
        (&["2 2 1\n", "2 2 2\n", "2 2 30\n"], "x, y in 1..10, z in 1..100"),
        (&["4\n2 4 1 3\n", "2\n2 1\n"], "n in 1..10\na[n] permutation"),
        (&["4\n1 2\n3 1\n3 4\n", "2\n2 1\n"], "n in 1..10\ntree(n)"),
        (&["7\n1 1 2 2 5 3\n"], "n in 1..100\ntree(n) parents"),
        (&["4 2\n1 2\n4 3\n", "3 3\n2 1\n2 3\n3 1\n"], "x, n in 1..10\ngraph(x, n) simple"),
        (&["2 3\nS.#\n..G\n"], "n, x in 1..10\ns[n][x] of \"#.GS\" once \"SG\""),
        (&["4\n0110\n", "3\n101\n"], "x in 1..10\ns[x] of \"01\""),
        (&["15 3\n20 41\n0 0\n"], "repeat 1..20: x, y in 1..100\n\"0 0\""),
        (&["e2\n", "h8\n", "e8\n"], "s in \"e2\" or \"e8\" or \"h2\" or \"h8\""),
        (
            &["3\n2\n70 5\n1\n8\n3\n1 1 90\n"],
            "t in 1..10\nrepeat t:\n    n in 1..10\n    a[n] in 1..100",
        ),
        (
            &["2\n2 3\n11 2 3\n4 15 6\n2\n30 1\n2 30\n1 1\n7\n1\n11 11\n"],
            "t in 1..10\nrepeat t:\n    n, m in 1..10\n    repeat n: a[m] in 1..100\n    q in 1..10\n    repeat q: x, y in 1..100",
        ),
        (
            &["4\nadd 50\ntop\nadd 17\ntop\n"],
            "n in 1..10\nrepeat n:\n    either \"add\", x in 1..100\n    or \"top\"",
        ),
        (
            &["5 3\n9 80 7 7 9\n1 4\n2 2\n3 5\n"],
            "n, m in 1..10\na[n] in 1..100\nrepeat m: x in 1..n, y in 1..n where y >= x",
        ),
    ];
    for (samples, spec) in table {
        assert_eq!(code(with_samples(samples).judge("spec a.py")), *spec);
    }
}

/// One problem, as each kind of statement puts it.
const STATEMENTS: [(&str, &str); 5] = [
    (
        "statement.md",
        "## Constraints\n* $1 \\le t \\le 10{,}000$\n* $2 \\leq n \\leq 2 \\times 10^5$\n* $|a_i| \\le 10^9$
* The sum of $n$ over all tests is at most $300\\,000$.\n* Some pair has an even sum.
## Input\n```\n$t$\n$\\mathrm{case}_1$\n$\\vdots$\n$\\mathrm{case}_t$\n```\nOne case:\n```\n$n$\n$a_1$ $\\cdots$ $a_n$\n```",
    ),
    (
        "Statement.HTML",
        "<html><head><title>1 &lt; n</title></head><h3>Constraints</h3><ul><li>1 &le; <var>t</var> &le; 10000</li>
<li>2 ≤ n ≤ 2·10<sup>5</sup></li><li>-10<sup>9</sup> ≤ a<sub>i</sub> ≤ 10<sup>9</sup></li>
<li>The sum of n does not exceed 300,000.</li><li>Some pair has an even sum.</li></ul>
<h3>Input</h3><pre>t\ncase<sub>1</sub>\n:\ncase<sub>t</sub></pre><p>One case:</p><pre>n\na<sub>1</sub> ... a<sub>n</sub></pre>",
    ),
    (
        "statement.tex",
        "\\section*{Input}\nRe\u{301}sumé: line one has $t$ ($1 \\le t \\le 10\\,000$), the number of tests. A test starts
with $n$ ($2 \\le n \\le 2\n\\cdot 10^5$). Then come $n$ integers $a_1, \\ldots, a_n$ ($-10^9 \\le a_i \\le 10^9$).
The sum of $n$ over all tests does not exceed $300000$. It is guaranteed that Some pair has an even sum.\n\\section*{Output}",
    ),
    (
        "statement.txt",
        "input\r\nstandard input\r\nInput\r\nLine one has t\r\n (1≤𝑡≤10000\r\n). A test starts with n\r\n (2≤n≤2⋅105\r\n). Then come n\r
 integers a1,a2,…,an\r\n (−109≤ai≤109\r\n).\r\n\r\nThe sum of n\r\n over all tests does not exceed 300000\r
. It is guaranteed that Some pair has an even sum.\r\nOutput\r\n",
    ),
    (
        "statement.txt",
        "\u{feff}Constraints\n1≤t≤10000\n2≤n≤2×10 \n5\n \n−10 \n9\n ≤a \ni\n\u{200b}\n ≤10 \n9\n \nThe sum of n is at most 300000.
Some pair has an even sum.\nInput\nt\ncase \n1\n\u{200b}\n \n⋮\ncase \nt\n\u{200b}\n \nOne case:\n\nn\na \n1\n\u{200b}\n  … a \nn\n\u{200b}\n \nOutput",
    ),
];

#[test]
fn every_kind_of_statement_gives_the_same_bounds() {
    for (name, text) in STATEMENTS {
        let dir = with_samples(&["2\n3\n1 -2 7\n2\n4 4\n"]);
        let run = dir.file(name, text).judge("spec a.py").prints("# not understood: ");
        assert_eq!(
            code(run.prints("Some pair has an even sum.")),
            "t in 1..1e4\nrepeat t:\n    n in 2..2*10^5\n    a[n] in -10^9..10^9\nsum n <= 3e5",
            "{text}"
        );
    }
}

#[test]
fn what_a_statement_says_becomes_words_of_the_spec() {
    let table = [
        (
            "Input\nN M\nu_1 v_1 w_1\n:\nu_M v_M w_M\nConstraints\n2 <= N, M <= 50\n1 <= u_i < v_i <= N\n0 < w_i < 8\nThe graph is connected.",
            "3 2\n1 2 1\n2 3 7\n",
            "N, M in 2..50\ngraph(N, M) simple connected sorted, w in 1..7",
        ),
        (
            "Input\nN\nx_1\n:\nx_N\nConstraints\n1 <= N <= 9\n0 <= x_1 < x_2 < ... < x_N <= 99",
            "2\n5\n8\n",
            "N in 1..9\nx[N][1] in 0..99 sorted distinct",
        ),
        (
            "Input\nN p\na_1 ... a_N\nConstraints\n1 <= N <= 6\np <= 6\np is a prime.\n0 <= a_i <= 9\na_1 = 4",
            "2 3\n4 0\n",
            "N in 1..6, p in \"2\" or \"3\" or \"5\"\n4, a[N-1] in 0..9",
        ),
        (
            "- `1 k`: one\n- `2 l r`: two\n- `3`: three\nInput\nN Q\nS\nquery_1\n:\nquery_Q\nConstraints\n1 <= N, Q <= 9\n1 <= k <= N\n1 <= l <= r <= N\nS consists of `a`, `b` and `?`.",
            "3 1\naab\n2 1 3\n",
            "N, Q in 1..9\nS[N] of \"?ab\"\nrepeat Q:\n    either 1, k in 1..N\n    or 2, l in 1..N, r in l..N\n    or 3",
        ),
    ];
    for (statement, sample, spec) in table {
        let dir = with_samples(&[sample]);
        dir.file("pasted", statement);
        let pasted = File::open(dir.path("pasted")).unwrap();
        assert_eq!(code(Run::of(dir.command("spec a.py --statement -").stdin(pasted))), spec);
        dir.judge("gen a.py --statement pasted --size 9 --count 20 --save made").exits(0);
    }
}

#[test]
fn a_bound_that_a_sample_breaks_is_quoted_and_not_used() {
    let dir = with_samples(&["70\n"]);
    let run = dir.file("statement.txt", "Input\nN\nConstraints\nN <= 5").judge("spec a.py");
    run.prints("N in 1..100  # guess: N >= 1, N <= 100\n# not understood: N ≤ 5\n");
}

#[test]
fn a_large_bound_is_read_as_it_is_written() {
    let dir = with_samples(&["5 7\n"]);
    let infer = |bound: &str| {
        let statement = format!("Input\nN K\nConstraints\n1 <= N <= {bound}\n2 <= K <= 50");
        dir.file("statement.txt", statement).judge("spec a.py")
    };
    for (written, read) in [
        ("1e9", "1e9"),
        ("2.5 \\times 10^5", "250000"),
        ("999999999999999999", "1e18-1"),
        ("9223372036854775807", "9223372036854775808-1"),
        // A spec holds no more.
        ("10^{19}", "9e18"),
    ] {
        assert_eq!(code(infer(written)), format!("N in 1..{read}, K in 2..50"));
    }
    infer("2^{63}").prints("# not understood: the bounds in the statement");
}

#[test]
fn saving_never_replaces_a_spec() {
    let dir = with_samples(&["7\n"]);
    let printed = dir.judge("spec a.py --save").exits(0).stdout;
    assert_eq!(dir.read("input.spec"), printed);
    dir.file("input.spec", "mine in 1..2").judge("spec a.py --save").exits(2).says("input.spec");
    assert_eq!(dir.read("input.spec"), "mine in 1..2");
}

#[test]
fn what_cannot_be_inferred_is_explained() {
    with_samples(&[]).judge("spec a.py").exits(2).says("has no small case");
    let dir = with_samples(&["2 café\n", "2 thé\n"]);
    dir.judge("stress a.py --runs 1").exits(2).says("ASCII").says("x1 in 1..100, x2[1..100] of");
    with_samples(&["7\n", "9 8\n5 6 7\n"]).judge("spec a.py").exits(2).says("no layout was found");
    dir.file("s.pdf", "%PDF-1.4").judge("spec a.py --statement s.pdf").exits(2).says("is a PDF");
    dir.judge("spec a.py --statement -").exits(2).says("it is empty");
    dir.judge("spec a.py --statement gone").exits(2).says("cannot use the statement gone");
}

#[test]
fn no_statement_or_sample_ends_in_a_panic() {
    let pieces = "Input\n|Constraints\n|\n|\n|N|a_|a_{|}|1| |≤|<|(|)|-|^|…|:|,|`|$|\\|<p>|</p>|é|_1|_N|10|0|\\frac{|sum of |\u{200b}";
    let pieces = Vec::from_iter(pieces.split('|'));
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut text = |pieces: &[&str], length| {
            String::from_iter((0..length).map(|_| *rng.choice(pieces).unwrap()))
        };
        let dir = with_samples(&[&text(&["1 ", "2 ", "0\n", "3\n", "\n", "x ", "-1.5 "], 12)]);
        let run = dir.file("statement.md", text(&pieces, 150)).judge("spec a.py --save");
        if run.code == Some(0) {
            dir.judge("gen input.spec --size 4").exits(0);
        } else {
            run.exits(2).says("infer");
        }
    }
}

#[test]
fn a_search_ends_when_every_input_has_been_tried() {
    let dir = Dir::new();
    dir.script("sol", "cat").script("brute", "cat").case("1", "7\n", "7\n");
    let run = dir.judge("stress ./sol --brute brute --budget 3600 --json").gets("AC");
    assert_eq!(run.json()[0]["stress"]["distinct"], 10);
}

#[test]
fn stress_finds_a_bug_from_the_samples_and_names_its_guesses() {
    needs!("gcc");
    let largest = |start: i32| {
        c_main(&format!(
            "int n, x, best = {start}; scanf(\"%d\", &n);
            while (n--) scanf(\"%d\", &x), best = x > best ? x : best; printf(\"%d\\n\", best);"
        ))
    };
    let dir = Dir::new();
    dir.file("a.c", largest(0)).file("brute.c", largest(-999));
    dir.case("1", "3\n5 -20 7\n", "7\n").case("2", "2\n4 4\n", "4\n");
    let run = dir.judge("stress a.c --runs 200 --shrink-budget 600 --json").gets("WA");
    let stress = &run.json()[0]["stress"];
    assert_eq!(stress["inferred"], dir.judge("spec a.c").stdout);
    assert_eq!(stress["found"]["input"], "1\n-1\n");
    assert_eq!(
        stress["found"]["guesses"],
        serde_json::json!(["n >= 1", "which values are on each line"])
    );
    dir.judge("stress a.c --runs 200").prints("rests on guesses:").prints("- n >= 1");

    dir.judge("stress brute.c --max --runs 1").exits(0).says("guessed limits (n <= 10, a <= 100)");

    let run = dir.judge("locate a.c --budget 900").exits(1).never_says("most memory");
    run.prints("rests on guesses:").prints("a.c:");

    // What the problem's own validator rejects is passed over.
    dir.file("validator.c", c_main("int n; scanf(\"%d\", &n); return n < 2;"));
    let run = dir.judge("stress a.c --runs 200 --shrink-budget 600 --json").gets("WA");
    assert_eq!(run.json()[0]["stress"]["found"]["input"], "2\n-1 -1\n");
}

#[test]
fn a_spec_is_not_saved_into_the_copy_of_a_zip() {
    let dir = crate::icpc::three_cases("");
    crate::icpc::zip(&dir, "p", "", "p.zip");
    dir.judge("spec p.zip --save").exits(2).says("unpack it");
}
