//! What a solution cannot do, and what happens where the system cannot stop it.

use std::net::{TcpListener, UdpSocket};
use std::process::Command;

use crate::kit::{Dir, ISOLATES, Run, c_main, needs, needs_isolation};

#[test]
fn what_the_system_lacks_is_said_once() {
    let dir = Dir::new();
    dir.script("sol", "true").case("1", "", "");
    let run = dir.judge("./sol ./sol --isolation auto").exits(0);
    assert_eq!(run.stderr.matches("warning:").count(), usize::from(!*ISOLATES));
    assert_eq!(dir.judge("./sol --isolation off").exits(0).stderr, "");
}

/// `attempt` is a C expression that is negative on failure. It must fail under isolation, and
/// work without, which shows that the test itself is sound.
fn is_forbidden(dir: &Dir, attempt: &str) {
    needs_isolation!();
    let source = format!(
        "#include <netinet/in.h>\n#include <sys/resource.h>\n// main\nputs(({attempt}) < 0 ? \"refused\" : \"done\");"
    );
    dir.file("sol.c", c_main(&source)).case("tests/1", "", "refused");
    dir.judge("sol.c --json").gets("AC");
    dir.judge("sol.c --json --isolation off").gets("WA").prints("got done");
}

#[test]
fn answers_cannot_be_read() {
    needs!("gcc");
    let dir = Dir::new();
    is_forbidden(&dir, &format!("open({:?}, O_RDONLY)", dir.path("tests/1.out")));
}

#[test]
fn answers_stay_hidden_inside_a_toolchains_folder() {
    let dir = Dir::new();
    needs_isolation!();
    dir.script("bin/shell", "exec sh \"$@\"").case("contest/1", "", "secret");
    dir.file("contest/sol.mine", format!("cat {}", dir.path("contest/1.out").display()));
    dir.file(
        "judge.toml",
        format!(
            "[languages.mine]\nextensions = ['mine']\ntools = [{:?}]\nrun = '{{tool}} {{source}}'",
            dir.path("bin/shell")
        ),
    );
    dir.judge("contest/sol.mine --json").gets("RE").prints("Permission denied");
    dir.judge("contest/sol.mine --json --isolation off").gets("AC");

    // Nor does a tool in `~/bin` open the rest of the home folder.
    dir.file("diary", "secret")
        .file("contest/sol.mine", format!("cat {}", dir.path("diary").display()));
    Run::of(dir.command("contest/sol.mine --json").env("HOME", dir.path(""))).gets("RE");
    dir.judge("contest/sol.mine --json").gets("AC");
}

#[test]
fn the_users_files_cannot_be_changed() {
    needs!("gcc");
    for attempt in [
        "open(PATH, O_WRONLY)",
        "truncate(PATH, 0)",
        "chmod(PATH, 0600)",
        "utimensat(AT_FDCWD, PATH, 0, 0)",
        "unlink(PATH)",
    ] {
        let dir = Dir::new();
        is_forbidden(
            dir.file("notes", "mine"),
            &attempt.replace("PATH", &format!("{:?}", dir.path("notes"))),
        );
    }
}

#[test]
fn the_network_cannot_be_reached() {
    needs!("gcc");
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    for (kind, port) in [
        ("SOCK_STREAM", tcp.local_addr().unwrap().port()),
        ("SOCK_DGRAM", udp.local_addr().unwrap().port()),
    ] {
        let address = format!(
            "&(struct sockaddr_in){{.sin_family = AF_INET, .sin_port = htons({port}), .sin_addr = {{htonl(INADDR_LOOPBACK)}}}}"
        );
        is_forbidden(
            &Dir::new(),
            &format!(
                "connect(socket(AF_INET, {kind}, 0), (void *){address}, sizeof(struct sockaddr_in))"
            ),
        );
    }
}

#[test]
fn other_processes_cannot_be_signalled_or_slowed() {
    needs!("gcc");
    let mut other = Command::new("sleep").arg("50").spawn().unwrap();
    is_forbidden(&Dir::new(), &format!("kill({}, SIGCONT)", other.id()));
    is_forbidden(&Dir::new(), &format!("setpriority(PRIO_PROCESS, {}, 19)", other.id()));
    other.kill().unwrap();
    other.wait().unwrap();
}

#[test]
fn a_solution_keeps_its_own_streams_folder_and_children() {
    let dir = Dir::new();
    dir.script("sol", "sleep 50 & kill $!; cat /dev/stdin > copy; mkdir sub; mv copy sub; wc -l < sub/copy > /dev/stdout");
    dir.case("small", "x\n", "1").case("large", "x\n".repeat(1 << 20), "1048576");
    dir.judge("./sol --json --checker tokens").gets("AC");
}
