//! Seccomp: the calls that Landlock does not cover. The helper restricts itself, once, and its
//! children inherit that at no cost.

use std::collections::BTreeMap;
use std::ptr;

use anyhow::Result;
use libc::c_long;
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch, apply_filter, sock_filter,
};

use crate::sys::Sandbox;

/// Ways to the network, to other processes, and to state that would outlast a run.
const FORBIDDEN: &[c_long] = &[
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_setpriority,
];

/// These change a file without opening it, which Landlock does not see.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // Too new for `libc`, and numbered alike on all architectures.
    452, // fchmodat2
    463, // setxattrat
    466, // removexattrat
    469, // file_setattr
];

#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

pub fn can_filter() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: this operation only reads the integer that the pointer refers to.
    let known = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, ptr::from_ref(&action))
    };
    known == 0 && architecture().is_some()
}

pub fn restrict(sandbox: &Sandbox) -> Result<()> {
    set_no_new_privs(true)?;
    // Root keeps only the right to pass file modes, which Landlock overrules.
    let mut held = capabilities(None)?;
    held.permitted &= CapabilitySet::DAC_OVERRIDE;
    held.effective &= CapabilitySet::DAC_OVERRIDE;
    held.inheritable = CapabilitySet::empty();
    set_capabilities(None, held)?;

    let Some(architecture) = architecture().filter(|_| can_filter()) else { return Ok(()) };
    let mut forbidden = always(FORBIDDEN);
    // A datagram socket can send to any named one, even if it began as half of a pair.
    let not_stream = SeccompCmpOp::MaskedEq(0b10);
    forbidden.insert(libc::SYS_socketpair, vec![when(1, not_stream, 0b10)?]);
    for call in [libc::SYS_prlimit64, libc::SYS_sched_setaffinity] {
        forbidden.insert(call, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    }
    // Mono and .NET set the priority of their threads, and take a refusal badly.
    let mut ignored =
        Rules::from([(libc::SYS_sched_setscheduler, vec![when(0, SeccompCmpOp::Ne, 0)?])]);
    let metadata = always(&[METADATA, OLD_METADATA].concat());
    if sandbox.building { &mut ignored } else { &mut forbidden }.extend(metadata);
    install(ignored, 0, architecture)?;
    install(forbidden, libc::EPERM, architecture)
}

fn architecture() -> Option<TargetArch> {
    std::env::consts::ARCH.try_into().ok()
}

fn always(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn when(argument: u8, comparison: SeccompCmpOp, value: u64) -> Result<SeccompRule> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?;
    Ok(SeccompRule::new(vec![condition])?)
}

/// Makes the calls that match `rules` return `error` without being carried out.
fn install(rules: Rules, error: i32, architecture: TargetArch) -> Result<()> {
    let refuse = SeccompAction::Errno(error as u32);
    let filter: BpfProgram =
        SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture)?.try_into()?;
    // x86-64 offers every call a second time with this bit set, which the rules would not match.
    const X32_BIT: u32 = 0x4000_0000;
    let step = |code: u32, skip_if_false, k| sock_filter {
        code: code as u16,
        jt: 0,
        jf: skip_if_false,
        k,
    };
    let mut program = vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, X32_BIT),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
    ];
    program.extend(filter);
    Ok(apply_filter(&program)?)
}
