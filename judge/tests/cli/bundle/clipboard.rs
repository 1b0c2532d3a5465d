//! `judge bundle --copy`.

use std::process::Command;
use std::{env, fs};

use super::{HEADER, MAIN, project};
use crate::kit::{Dir, Run, eventually, needs};

const SESSION: [&str; 5] = ["DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION", "SSH_TTY", "TMUX"];

fn seven() -> (Dir, String) {
    let dir = project(&[MAIN, ("n.h", &format!("{} // 七", HEADER.1))], "7");
    let bundle = dir.judge("bundle main.c").exits(0).stdout;
    (dir, bundle)
}

#[test]
fn each_kind_of_session_gets_its_own_program() {
    let (dir, bundle) = seven();
    let path = format!("{}:{}", dir.path("bin").display(), env::var("PATH").unwrap());
    let received = |program: &str, variables: &[&str]| {
        for name in ["pbcopy", "clip.exe", "wl-copy", "xclip", "xsel"] {
            // Only the wanted one works, unless the session must rule the others out.
            let works = name == program || variables.contains(&"SSH_TTY");
            dir.script(&format!("bin/{name}"), &format!("{works} && cat > got-{name}"));
        }
        let mut command = dir.command("bundle main.c --copy");
        SESSION.iter().for_each(|name| _ = command.env_remove(name));
        let run = Run::of(command.env("PATH", &path).envs(variables.iter().map(|it| (it, "1"))));
        assert_eq!(run.exits(0).says("paste the clipboard").stdout, "");
        fs::read(dir.path(&format!("got-{program}"))).unwrap()
    };
    assert_eq!(received("xclip", &["SSH_TTY", "DISPLAY"]), bundle.as_bytes());
    assert_eq!(received("xsel", &["DISPLAY"]), bundle.as_bytes());
    assert_eq!(received("wl-copy", &["WAYLAND_DISPLAY"]), bundle.as_bytes());
    assert_eq!(received("pbcopy", &[]), bundle.as_bytes());
    let utf16 = Vec::from_iter(bundle.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(received("clip.exe", &[]), utf16);

    dir.file("n.h", b"#define N 7 // \xc6\xdf");
    dir.judge("bundle main.c --copy").exits(2).says("only UTF-8");
    dir.file("n.h", "#define N 8");
    dir.judge("bundle main.c --copy").exits(1).says("the clipboard is unchanged");
}

/// tmux plays the user's terminal: it is a real one, and can be asked what it was given.
#[test]
fn over_ssh_the_terminal_is_asked() {
    needs!("tmux");
    let (dir, bundle) = seven();
    let judge = dir.command("");
    let tmux = |arguments: &[&str]| {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-S", "socket", "-f", "tmux.conf"]).args(arguments);
        tmux.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Run::of(tmux.current_dir(dir.path("")).env("JUDGE", judge.get_program())).stdout
    };
    dir.file("tmux.conf", "set -s set-clipboard on");
    let unset = SESSION.join(" ");
    let script =
        format!("unset {unset}; SSH_TTY=1 \"$JUDGE\" bundle main.c --copy 2>said; sleep 120");
    dir.script("session", &script);
    tmux(&["new-session", "-d", "./session"]);
    eventually("the copy", || tmux(&["show-buffer"]) == bundle);
    eventually("the note", || dir.read("said").contains("the terminal was asked"));
    tmux(&["kill-server"]);
}
