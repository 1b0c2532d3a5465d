"""Starts Python and loads a program once, and then forks a copy for each run.

sys/unix/fork_server.rs describes the messages. The modules with `_` load far sooner than their wrappers.
"""

import _ast
import _socket
import atexit
import gc
import os
import sys

SIGKILL = 9


def import_libraries(tree: _ast.Module) -> None:
    """The program's own modules are not on the path yet, so they run in each copy."""
    for statement in tree.body:
        try:
            if isinstance(statement, _ast.Import):
                for module in statement.names:
                    __import__(module.name)
            elif isinstance(statement, _ast.ImportFrom) and statement.module:
                __import__(statement.module)
        except ImportError:
            pass


def fork_for_each_run(judge: _socket.socket) -> None:
    """Returns only in a copy."""
    while copy := os.fork():
        _, status, used = os.wait4(copy, 0)
        try:
            os.killpg(copy, SIGKILL)
        except OSError:
            pass
        judge.send(b"%d %d %d\n" % (status, (used.ru_utime + used.ru_stime) * 1e6, used.ru_maxrss))
    os.setpgid(0, 0)


def receive(judge: _socket.socket) -> None:
    request, control, _, _ = judge.recvmsg(4096, 64)
    for number, stream in enumerate(memoryview(control[0][2]).cast("i")):
        os.dup2(stream, number)
        os.close(stream)
    judge.close()
    sys.argv[1:] = map(os.fsdecode, request.split(b"\0")[1:-1])


def serve() -> None:
    source = sys.argv[0] = sys.argv.pop(1)
    del sys.path[0]
    with open(source, "rb") as file:
        tree = compile(file.read(), source, "exec", _ast.PyCF_ONLY_AST)
    assert isinstance(tree, _ast.Module)
    judge = _socket.socket(fileno=os.dup(1))
    # Python's stdout remembers that it began on a socket, and this one begins on a file.
    os.dup2(0, 1)
    stdout = open(1, "w", encoding=sys.stdout.encoding, errors=sys.stdout.errors, closefd=False)  # noqa: SIM115
    vars(sys).update(stdout=stdout, __stdout__=stdout)
    import_libraries(tree)
    code, program = compile(tree, source, "exec"), type(sys)("__main__")
    program.__file__, sys.modules["__main__"] = source, program
    sys.path.insert(0, os.path.dirname(source))
    own = {name.partition(".")[0] for name in os.listdir(sys.path[0])}
    if own & sys.modules.keys() - {"__main__"}:
        sys.exit("a module of the program has the name of a library that is already loaded")
    # A collection would write to every object, and so copy every page.
    getattr(gc, "freeze", gc.collect)()

    fork_for_each_run(judge)
    receive(judge)
    try:
        exec(code, vars(program))  # noqa: S102
    except SystemExit as end:
        if end.code:
            raise
    # Only those steps of Python's own exit that can print. The rest takes longer than most runs.
    if "threading" in sys.modules:
        vars(sys.modules["threading"])["_shutdown"]()
    atexit._run_exitfuncs()
    for stream in sys.stdout, stdout, sys.stderr:
        stream.flush()
    # The output may still lie in a file object of the program's own, which only a whole exit flushes.
    has_open_files = len(os.listdir("/dev/fd")) > 4
    if not has_open_files and os.fstat(1).st_size > 0:
        vars(program).clear()
        os._exit(0)


serve()
