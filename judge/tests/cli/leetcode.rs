//! Classes as they are pasted from LeetCode.

use std::fs::File;

use crate::kit::{Dir, Run, needs};

/// One design class that passes every kind of value through, so that one build tries them all.
fn takes_every_type(file: &str, source: &str, crash_line: u64) {
    let dir = Dir::new();
    let calls = r#"["Pack","rows","quote","tail","leftOf","skip","half"]"#;
    let arguments = r#"[[9000000000],[[["a","\""],[]]],["é\n\\"],[[1,2,3]],[[1,2,3,null,4,null,null,5]],[],[true]]"#;
    let answer = r#"[null,[["a","\""],[]],["é\n\\"],[2,3],[2,null,4,5],null,4500000000.00001]"#;
    dir.file(file, source).case("1", format!("{calls}\n{arguments}\n"), answer);
    dir.case("2", "[\"Pack\",\"tail\",\"half\"]\n[[3],[[1]],[true]]", "[null,[],2]");
    dir.case("3", "[\"Pack\",\"half\"]\n[[3],[false]]", "[null,0]");
    let run = dir.judge(&format!("{file} --json -t 20"));
    assert_eq!(run.cases("verdict"), ["AC", "WA", "RE"], "{run}");
    assert_eq!(run.cases("message")[1], "call 2, half(true): expected 2.0, got 1.5");
    let stderr = run.cases("evidence")[2]["stderr"].to_string();
    let places = [format!("{file}:{crash_line}"), format!("{file}\\\", line {crash_line}")];
    assert!(stderr.contains("noise") && places.iter().any(|it| stderr.contains(it)), "{run}");
    assert!(!stderr.to_lowercase().contains("driver"), "{run}");
}

#[test]
fn cpp_needs_no_includes_and_takes_every_type() {
    needs!("g++");
    let source = r#"using ll = long long;
        class Pack {
            ll size;
            void helper(int* values) {}
        public:
            Pack(ll size) : size{size} {}
            vector<vector<char>> rows(vector<vector<char>>& grid) { return grid; }
            vector<string> quote(const string& text) { return {text}; }
            ListNode* tail(ListNode *head) { return head->next; }
            TreeNode* leftOf(TreeNode* root) { return root->left; }
            void skip() {}
            double half(bool ok) { cout << "noise\n"; assert(ok); return size / 2.0; }
        };"#;
    takes_every_type("pack.cpp", source, 12);
}

#[test]
fn java_needs_no_imports_and_takes_every_type() {
    needs!("javac");
    let source = r#"class Pack {
            long size;
            public Pack(long size) { this.size = size; }
            public char[][] rows(char[][] grid) { return grid; }
            public List<String> quote(String text) { return Arrays.asList(new Pair<>(text, 1).getKey()); }
            public ListNode tail(ListNode head) { return head.next; }
            public TreeNode leftOf(TreeNode root) { return root.left; }
            public void skip() {}
            public double half(boolean ok) { System.out.println("noise"); return size / 2.0 + 0 / (ok ? 1 : 0); }
        }"#;
    takes_every_type("pack.java", source, 9);
}

#[test]
fn python_needs_no_imports_and_takes_every_type() {
    needs!("python3");
    let source = "class Pack:
    def __init__(self, size: int): self.size = size
    def rows(self, grid: List[List[str]]) -> List[List[str]]: return deque(grid)
    def quote(self, text): return [text]
    def tail(self, head: Optional[ListNode]) -> Optional[ListNode]: return head.next
    def leftOf(self, root: 'TreeNode') -> 'TreeNode': return root.left
    def skip(self) -> None: pass
    def half(self, ok: bool) -> float:
        print('noise')
        return self.size / 2 / ok";
    takes_every_type("pack.py", source, 10);
}

#[test]
fn rust_takes_every_type() {
    needs!("rustc");
    let source = r#"use std::{cell::RefCell, rc::Rc};
        struct Size(i64);
        impl Size { fn get(&self) -> f64 { self.0 as f64 } }
        struct Pack { size: Size }
        impl Pack {
            fn new(size: i64) -> Self { Self { size: Size(size) } }
            fn same<'a>(&self, text: &'a str) -> &'a str { text }
            fn rows(&self, grid: Vec<Vec<char>>) -> Vec<Vec<char>> { grid }
            fn quote(&self, text: String) -> Vec<String> { vec![self.same(&text).into()] }
            fn tail(&self, head: Option<Box<ListNode>>) -> Option<Box<ListNode>> { head?.next }
            fn left_of(&self, root: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>> { root?.borrow().left.clone() }
            fn skip(&mut self) {}
            fn half(&self, ok: bool) -> f64 { println!("noise"); assert!(ok); self.size.get() / 2.0 }
        }"#;
    takes_every_type("pack.rs", source, 13);
}

fn python(method: &str) -> Dir {
    let dir = Dir::new();
    dir.file("sol.py", format!("class Solution:\n def {method}\n"));
    dir
}

fn add(dir: &Dir, text: &str) -> Run {
    dir.file("../typed", text);
    Run::of(dir.command("add sol.py").stdin(File::open(dir.path("../typed")).unwrap()))
}

#[test]
fn the_method_that_no_other_calls_is_the_one_to_call() {
    needs!("python3");
    let dir = python(
        "twice(self, n: int) -> int: return 2 * n\n def solve(self, n: int) -> int: return self.twice(n) + 1",
    );
    dir.case("1", "\u{feff}3\r\n", "7\r\n").judge("sol.py --json").gets("AC");
    dir.file("problem.toml", "signature = 'int Solution.twice(int n)'");
    dir.judge("sol.py").exits(1).prints("expected 7, got 6");
}

#[test]
fn a_program_that_has_such_a_class_stays_a_program() {
    needs!("python3");
    let dir = python("go(self, n: int) -> int: return n\nprint(Solution().go(int(input())), 'x')");
    dir.case("1", "3", "3 x").judge("sol.py --json").gets("AC");
    dir.file("sol.py", "class Unused:\n def go(self): pass\nprint('3 x')");
    dir.judge("sol.py --json").gets("AC");
}

#[test]
fn a_changed_argument_is_the_result() {
    needs!("python3");
    let dir = python("flip(self, k: int, nums: List[int]) -> None: nums.reverse()");
    dir.case("1", "0\n[1,2]", "[2,1]").judge("sol.py --json").gets("AC");
    let dir = python("keep(self, nums: List[int]) -> int:\n  nums.sort()\n  return 2");
    dir.case("1", "[3,1,2]", "2, nums = [1,2,_]").case("2", "[3,1,4]", "2, nums = [1,4,_]");
    let run = dir.judge("sol.py --json");
    assert_eq!(run.cases("verdict"), ["AC", "WA"]);
    assert_eq!(run.cases("message")[1], "nums: element 1: expected 4, got 3");
}

#[test]
fn nodes_are_named_by_their_value_and_cycles_by_their_start() {
    needs!("python3");
    let dir = python("below(self, root: TreeNode, p: TreeNode) -> TreeNode: return p.right");
    dir.case("1", "[1,2,3,null,4]\n2", "4").judge("sol.py --json").gets("AC");
    dir.file("1.in", "[1]\n2").judge("sol.py").exits(2).says("p is not in the tree");
    let dir = python("loops(self, head: ListNode) -> bool: return head.next.next is head");
    dir.case("1", "[1,2]\n0", "true").case("2", "[1,2]\n-1", "false");
    dir.judge("sol.py --json").gets("AC");
    let dir = python("tie(self, head: ListNode) -> ListNode:\n  head.next = head\n  return head");
    dir.case("1", "[1]", "[1]").judge("sol.py").exits(1).prints("nodes that form a cycle");
}

#[test]
fn a_hint_names_the_comparison_that_ignores_the_order() {
    needs!("python3");
    let dir = python("go(self, n: int) -> List[List[int]]: return [[3], [2, 1]]");
    dir.case("1", "0", "[[2,1],[3]]")
        .judge("sol.py")
        .exits(1)
        .prints("`--checker unordered` would");
    dir.judge("sol.py --checker unordered --json").gets("AC");
    dir.file("1.out", "[[1,2],[3]]");
    let run = dir.judge("sol.py --checker unordered").exits(1).prints("[1,2] is missing");
    run.prints("`--checker unordered:deep` would");
    dir.judge("sol.py --checker unordered:deep --json").gets("AC");

    dir.file("sol.py", "print('3\\n2 1')").file("1.out", "1 2\n3\n");
    dir.judge("sol.py --checker unordered").exits(1).prints("the line `1 2` is missing");
    dir.judge("sol.py --checker unordered:deep --json").gets("AC");
}

#[test]
fn add_takes_the_examples_of_a_statement() {
    needs!("python3");
    let dir = python("pick(self, words: List[str], k: int) -> str: return words[k]");
    let page = "Example 1:\n\nInput: words = [\"a, b\", \"=\"], k = 1\nOutput: \"=\"\nExplanation: so.\n\
        Example 2:\nInput:\u{a0}k = 0,\nwords = [\"x\"]\n\nOutput: \"x\"\nConstraints:\n1 <= k";
    add(&dir, page).exits(0);
    assert_eq!(dir.read("tests/test-1.in"), "[\"a, b\",\"=\"]\n1\n");
    assert_eq!(
        [dir.read("tests/test-2.in"), dir.read("tests/test-2.out")],
        ["[\"x\"]\n0\n", "\"x\"\n"]
    );
    dir.judge("sol.py --json").gets("AC");
    dir.judge("exec sol.py --case test-1").exits(0).prints("\"=\"");
    add(&dir, "Input: words = 5, k = 0\nOutput: 1")
        .exits(2)
        .says("expected a value of type String[]");
    assert!(!dir.path("tests/test-3.in").exists());
}

#[test]
fn a_type_that_no_case_can_hold_is_named() {
    needs!("python3");
    let dir = python("copy(self, node: 'Node') -> 'Node': return node");
    dir.case("1", "[]", "[]").judge("sol.py").exits(2).says("because of the type of `node`");
}

#[test]
fn stress_makes_and_shrinks_inputs_from_the_signature() {
    needs!("python3");
    let depth = |body: &str| {
        format!(
            "class Solution:\n def depth(self, root: TreeNode, marks: List[List[int]]) -> int:\n  return {body} if root else 0"
        )
    };
    let dir = Dir::new();
    dir.file("sol.py", depth("1 + self.depth(root.left or root.right, marks)"));
    dir.file("brute.py", depth("1 + max(self.depth(it, marks) for it in [root.left, root.right])"));
    dir.case("1", "[1]\n[[1,2]]", "1").file("input.spec", "n in 1..9\n");
    dir.judge("gen sol.py").exits(2).says("does not fit the signature");
    std::fs::remove_file(dir.path("input.spec")).unwrap();
    dir.judge("spec sol.py").prints("root_depths[len(root)] in 0..len(root)");
    let run = dir.judge("stress sol.py --runs 200 --shrink-budget 300 --json").gets("WA");
    let input = run.json()[0]["stress"]["found"]["input"].as_str().unwrap().to_owned();
    assert_eq!(input.lines().next().unwrap().matches('1').count(), 4, "{input}");
    assert_eq!(input.lines().nth(1), Some("[[1,1]]"));
}
