//! How `judge stress` chooses its inputs, and what it finds with no reference.

use serde_json::Value;

use crate::kit::{Dir, Run, c_main, needs, repository};

const TESTS: &str = "t in 1..20\nrepeat t:\n    n in 1..20\n    a[n] in 1..99\n";
const ARRAY: &str = "n in 1..2e5\na[n] in 1..1e9\n";
const PATIENT: &str = "--shrink-budget 600 --json";

fn stress(run: &Run) -> Value {
    run.json()[0]["stress"].clone()
}

fn found(run: &Run) -> Value {
    stress(run)["found"].clone()
}

/// A script that runs `body` for each test, with its number in `k` and its array in `a`.
fn each_test(body: &str) -> String {
    format!("read t; k=0; while [ $k -lt $t ]; do k=$((k+1)); read n; read a; {body}; done")
}

#[test]
fn undefined_behaviour_is_found_shrunk_and_placed_with_no_reference() {
    needs!("gcc");
    let dir = Dir::new();
    dir.user_settings("").file("input.spec", "n in 1..1e5");
    dir.file("sol.c", c_main("int n; scanf(\"%d\", &n);\nprintf(\"%d\\n\", n * n);"));
    let run = dir.judge(&format!("stress sol.c --runs 200 {PATIENT}")).gets("RE");
    assert_eq!([&found(&run)["input"], &found(&run)["self_check"]], ["46341\n", "sanitizers"]);
    assert_eq!(run.json()[0]["diagnosis"]["line"], 16);
    dir.judge("stress sol.c --runs 40 --no-diagnose").exits(0);
}

#[test]
fn inputs_that_ran_before_the_checked_build_was_ready_are_checked_too() {
    let dir = Dir::new();
    dir.user_settings("").file("input.spec", "n in 0..0");
    dir.file("sol.rs", "fn main() { println!(\"{}\", std::env::args().count() - 2); }");
    dir.judge("stress sol.rs --runs 1").exits(1).prints("subtract with overflow").prints("1 run");
}

#[test]
fn a_build_with_sanitizers_that_fails_only_earns_a_warning() {
    needs!("gcc");
    let dir = Dir::new();
    dir.user_settings("languages.c.diagnose_flags = '-fsanitize=nothing'");
    dir.file("input.spec", "n in 1..99").file("sol.c", c_main("puts(\"1\");"));
    dir.judge("stress sol.c --runs 30").exits(0).says("sanitizers failed").prints("30 runs");
}

#[test]
fn an_output_that_depends_on_optimisation_is_found() {
    needs!("gcc");
    let dir = Dir::new();
    dir.user_settings("").file("input.spec", "n in 1..99");
    let body =
        "int n, one = 1; scanf(\"%d\", &n); printf(\"%d\\n\", n > 6 && __builtin_constant_p(one));";
    dir.file("sol.c", c_main(body))
        .judge("stress sol.c --runs 60 --shrink-budget 600")
        .exits(1)
        .prints("it prints `1`, but `0` when it is built without optimisation")
        .prints("input: 7\n");
}

#[test]
fn state_that_is_left_from_an_earlier_test_is_found_whatever_the_labels() {
    let dir = Dir::new();
    let largest = "for x in $a; do [ $x -gt ${m:-0} ] && m=$x; done; echo \"Case #$k: $m\"";
    dir.file("input.spec", TESTS).script("right", &each_test(&format!("m=0; {largest}")));
    let run = dir.judge("stress right --runs 40 --json").exits(0).never_says("warning");
    assert_eq!(stress(&run)["self_checks"], serde_json::json!(["runs", "tests"]));
    dir.script("wrong", &each_test(largest))
        .judge("stress wrong --runs 200 --shrink-budget 600 --save found")
        .exits(1)
        .prints("the last test prints `Case #2: 2`, but `Case #2: 1` when it is alone")
        .prints("with no answer");
    assert_eq!(dir.read("found/stress-1.in"), "2\n1\n2\n1\n1\n");
}

#[test]
fn queries_that_build_on_each_other_are_not_taken_for_tests() {
    let dir = Dir::new();
    dir.script("sol", "read q; while read x; do s=$((s+x)); echo $s; done");
    dir.file("input.spec", "q in 1..9\nrepeat q: x in 1..99");
    dir.judge("stress sol --runs 40").exits(0);
    dir.file("input.spec", "t in 1..9\nrepeat t: x in 1..99").case(
        "tests/1",
        "2\n1\n2\n",
        "1\n3\n",
    );
    dir.judge("stress sol --runs 40").exits(0);
}

#[test]
fn outputs_that_differ_between_runs_count_only_if_both_cannot_be_right() {
    needs!("gcc", "python3");
    let dir = Dir::new();
    dir.file("input.spec", "n in 1..1e9").file("pid.c", c_main("printf(\"%d\\n\", getpid());"));
    let run = dir.judge(&format!("stress pid.c --runs 9 {PATIENT}")).gets("WA");
    assert_eq!(found(&run)["self_check"], "runs");
    dir.file("any.py", "import random\nprint(random.getrandbits(60))");
    dir.judge("stress any.py --runs 5")
        .exits(0)
        .says("not counted, because the source uses `random`");
    dir.script("lenient", "true").judge("stress pid.c --runs 9 --checker ./lenient").exits(0);
    dir.script("coin", "od -An -N1 -tu1 /dev/urandom | grep -q '[02468]$' && echo YES || echo NO");
    dir.judge("stress coin --runs 400 --shrink-budget 0").exits(1).prints("one run prints");
}

#[test]
fn with_no_reference_the_real_bounds_are_tried() {
    let dir = Dir::new();
    dir.file("input.spec", "n in 1..50000\ns[n] of \"ab\"");
    dir.script("sol", "read n; while [ $n = 50000 ]; do :; done");
    let run = dir.judge("stress sol -t 200ms --runs 100 --shrink-budget 0 --json").gets("TLE");
    assert!(found(&run)["input"].as_str().unwrap().starts_with("50000\n"));
    dir.judge("stress sol -t 200ms --runs 100 --size 999").exits(0);
}

#[test]
fn a_small_domain_is_covered_with_few_repeats() {
    let dir = Dir::new();
    dir.file("input.spec", "a, b in 1..15").script("sol", "true");
    let run = dir.judge("stress sol --brute sol --runs 245 --json").gets("AC");
    assert_eq!(stress(&run)["distinct"], 225);
}

#[test]
fn coverage_and_constants_lead_through_nested_conditions_at_any_number_of_jobs() {
    needs!("gcc");
    let dir = Dir::new();
    let body = "int a, b; char s[99]; scanf(\"%d %d %s\", &a, &b, s);
        if (a == 314159) { if (b - 1 == a) { if (strstr(s, \"needle\")) return 1; } }";
    dir.file("input.spec", "a, b in 1..1e9\ns[1..20] of \"a-z\"").file("sol.c", c_main(body));
    dir.file("right.c", c_main(""));
    let find = |jobs| {
        let command = format!("stress sol.c --brute right.c --runs 20000 -j {jobs} {PATIENT}");
        let run = dir.judge(&command).gets("RE");
        (found(&run), stress(&run)["runs"].clone())
    };
    let (first, runs) = find(1);
    assert_eq!(first["input"], "314159 314160\nneedle\n");
    assert!(first["seed"].is_null());
    assert_eq!((first, runs), find(3));
}

#[test]
fn dense_inputs_build_large_components_soon() {
    needs!("g++");
    let bug = repository().join("scripts/bench-bugs.d/kth-after-unions");
    let command = format!("stress '{}' --runs 400 --shrink-budget 0 --json", bug.display());
    Dir::new().judge(&command).gets("WA");
}

#[test]
fn max_makes_keys_collide_in_real_hash_tables() {
    needs!("g++", "python3");
    let dir = Dir::new();
    // Each program counts the work that its table does, so no time is measured.
    let cpp = "#include <cstdio>\n#include <unordered_set>\nint main() { std::unordered_set<int> s; int x; scanf(\"%d\", &x);
        while (scanf(\"%d\", &x) == 1) { s.insert(x); if (s.bucket_size(s.bucket(x)) > 500) return 1; } }";
    dir.file("input.spec", ARRAY.replace("2e5", "5000")).file("sol.cpp", cpp);
    dir.judge("stress sol.cpp --max --runs 15")
        .exits(1)
        .prints("a colliding in ")
        .prints("unordered_map");
    dir.file("input.spec", ARRAY);
    for (table, name) in [("dict.fromkeys", "dict"), ("set", "set")] {
        dir.file("sol.py", format!("input()\n{table}(map(int, input().split()))"));
        let run = dir.judge("stress sol.py --max --runs 7 -t 1");
        run.exits(1).prints(&format!("TLE  a colliding in Python's {name}"));
    }
}

#[test]
fn max_finds_an_order_that_makes_each_quicksort_quadratic() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("input.spec", "n in 1..3000\na[n] permutation");
    let scan = "int p = a[m], i = l, j = r; while (i <= j) { while (a[i] < p) i++; while (a[j] > p) j--; if (i <= j) swap(i++, j--); }";
    let three =
        "if (a[m] < a[l]) swap(l, m); if (a[r] < a[l]) swap(l, r); if (a[r] < a[m]) swap(m, r);";
    let to_end = "swap(m, r); int i = l, j; for (j = l; j < r; j++) if (a[j] < a[r]) swap(i++, j); swap(i, r); j = i++ - 1;";
    for partition in
        [scan, &format!("m += (r - l) % 2; {scan}"), &format!("{three} {scan}"), to_end]
    {
        let sort = format!(
            "int a[3000]; void swap(int i, int j) {{ int t = a[i]; a[i] = a[j]; a[j] = t; }}
            void sort(int l, int r, int depth) {{ if (l >= r) return; if (depth > 1400) exit(1);
                int m = (l + r) / 2; {partition} sort(l, j, depth + 1); sort(i, r, depth + 1); }}
            // main\nint n; scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", a + i); sort(0, n - 1, 0);"
        );
        dir.file("sol.c", c_main(&sort))
            .judge("stress sol.c --max --runs 12")
            .exits(1)
            .prints("RE  a against");
    }
}

#[test]
fn max_climbs_to_an_input_that_no_shape_gives() {
    needs!("gcc");
    let dir = Dir::new();
    // The work doubles with each place that holds its own square.
    let body = "int work = 1, x; for (int i = 0; i < 8; i++) { scanf(\"%d\", &x); work *= 1 + (x == i * i % 7); }
        volatile int done = 0; while (done < work) done++; return work == 256;";
    dir.file("input.spec", "a[8] in 0..6").file("sol.c", c_main(body));
    dir.judge("stress sol.c --max --runs 40").exits(0);
    dir.judge("stress sol.c --max --runs 5000").exits(1).prints("RE  variation");
}

#[test]
fn an_input_from_an_inferred_spec_is_left_out_if_the_reference_fails_on_it() {
    let dir = Dir::new();
    dir.case("tests/1", "4\n", "2\n").case("tests/2", "10\n", "5\n");
    dir.script("right", "read n; [ $((n % 2)) = 0 ] && echo $((n / 2))");
    dir.script("sol", "read n; [ $((n % 2)) = 0 ] && echo $((n / 2)) || echo odd");
    dir.judge("stress sol --brute right --runs 30")
        .exits(0)
        .says("left out because the inferred spec may allow too much");
    dir.file("input.spec", "n in 1..10").judge("stress sol --brute right --runs 30").exits(3);
}
